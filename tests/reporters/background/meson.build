test('delivery',
     executable('delivery_tests',
                files('background_test.cpp', 'basic_rest_test.cpp', 'closing_test.cpp',
                      'executor_test.cpp', 'exit_test.cpp', 'interleaving_test.cpp',
                      'process_test.cpp'),
                cpp_args: get_option('b_sanitize') == 'none' ? [] : '-DSANITIZED',
                dependencies: [suite_dep, icemetrics_fmt_dep], override_options: as_one_file),
     suite: ['threads'], timeout: 120)

# Slow to compile.
test('wrapping',
     executable('wrapping_tests', 'wrapping_test.cpp', build_by_default: false,
                dependencies: [suite_dep, icemetrics_fmt_dep]),
     suite: 'matrix')
