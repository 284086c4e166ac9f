explain_reading = files(
    'input/java_records.cpp', 'input/json_records.cpp', 'input/log_file.cpp', 'input/log_time.cpp',
    'input/object_outline.cpp', 'input/object_scanner.cpp', 'input/quoted_records.cpp',
    'input/record_reader.cpp', 'input/report_signs.cpp',
    'java/filter_text.cpp', 'java/metadata_text.cpp', 'java/metrics_text.cpp',
    'java/report_text.cpp')

icemetrics_explain = executable(
    'icemetrics-explain',
    explain_reading,
    files('intake.cpp', 'main.cpp', 'options.cpp', 'printer.cpp', 'summary_json.cpp',
          'digest/chart.cpp', 'digest/digest.cpp', 'digest/filter_shapes.cpp',
          'digest/html_view.cpp', 'digest/json_view.cpp', 'digest/operation.cpp',
          'digest/problems.cpp', 'digest/slowdown.cpp', 'digest/table_ledger.cpp',
          'digest/text_view.cpp', 'digest/timeline.cpp', 'digest/waste.cpp'),
    dependencies: [icemetrics_fmt_dep, icemetrics_json_dep, common_dep],
    override_options: ['unity=on', 'unity_size=100'],
    install: true)
