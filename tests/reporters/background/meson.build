test('delivery',
     executable('delivery_tests',
                files('background_test.cpp', 'basic_rest_test.cpp', 'closing_test.cpp',
                      'executor_test.cpp', 'process_test.cpp'),
                dependencies: [suite_dep, icemetrics_fmt_dep], override_options: as_one_file),
     suite: ['threads'], timeout: 120)
