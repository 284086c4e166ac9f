# All but `main` is a library, which icemetrics-collect uses too. It is compiled as one file, so that
# the headers are parsed once and not once for each topic.
explain_sources = files(
    'rows/log_time.cpp', 'rows/operations.cpp', 'rows/row.cpp', 'rows/table_name.cpp',
    'java/filter_text.cpp', 'java/metadata_text.cpp', 'java/metrics_text.cpp',
    'java/report_text.cpp',
    'spark/event_log.cpp', 'spark/scan_description.cpp',
    'input/commit_messages.cpp', 'input/java_frame.cpp', 'input/line_sieve.cpp',
    'input/log_file.cpp', 'input/log_reader.cpp', 'input/many_logs.cpp', 'input/object_frame.cpp',
    'input/quoted_text.cpp', 'input/record_reader.cpp', 'input/report_signs.cpp',
    'ledger/filter_shape.cpp', 'ledger/ledger.cpp', 'ledger/operation.cpp',
    'ledger/table_ledger.cpp', 'ledger/timeline.cpp',
    'digest/baseline.cpp', 'digest/chart.cpp', 'digest/cures.cpp', 'digest/diagnosis.cpp',
    'digest/digest.cpp', 'digest/html_view.cpp', 'digest/json_view.cpp', 'digest/problem.cpp',
    'digest/slowdown.cpp', 'digest/statements.cpp', 'digest/text_view.cpp',
    'program/modes.cpp', 'program/options.cpp', 'program/output.cpp', 'program/program.cpp',
    'program/summary_json.cpp')
explain_needs = [
    icemetrics_fmt_dep, icemetrics_json_dep, common_dep,
    cpp.find_library('cctz', has_headers: 'cctz/time_zone.h', kwargs: without_pkg_config)]
as_one = ['unity=on', 'unity_size=100']
explain_dep = declare_dependency(
    link_with: static_library('explain', explain_sources, dependencies: explain_needs,
                              override_options: as_one),
    dependencies: explain_needs)

icemetrics_explain = executable('icemetrics-explain', 'program/main.cpp',
                                dependencies: explain_dep, install: true)
