test('config',
     executable('config_tests', files('cached_test.cpp', 'registry_test.cpp', 'table_filter_test.cpp'),
                dependencies: [suite_dep, icemetrics_fmt_dep], override_options: as_one_file),
     suite: ['threads'])
