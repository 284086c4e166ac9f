icemetrics_explain = executable(
    'icemetrics-explain',
    files('main.cpp', 'options.cpp', 'printer.cpp', 'summary_json.cpp',
          'input/object_scanner.cpp', 'input/record_reader.cpp'),
    dependencies: [icemetrics_fmt_dep, icemetrics_json_dep, common_dep],
    override_options: ['unity=on', 'unity_size=100'],
    install: true)
