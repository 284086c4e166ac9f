core_tests += files('to_json_test.cpp')

reading_deps = [suite_dep, icemetrics_fmt_dep, icemetrics_json_dep]
test('reading',
     executable('reading_tests',
                files('boost_values.cpp', 'filter_forms.cpp', 'limits.cpp', 'open_metrics.cpp',
                      'partial_scans.cpp', 'properties.cpp', 'syntax.cpp', 'usual_metrics.cpp',
                      'wire_cases.cpp'),
                dependencies: reading_deps, override_options: as_one_file),
     env: suite_env, timeout: 180)

# Boost's headers alone, with no Boost library.
test('reading_without_linking',
     executable('reading_without_linking', files('boost_source.cpp', 'without_linking.cpp'),
                dependencies: [icemetrics_dep, boost_json_dep.partial_dependency(
                                                   compile_args: true, includes: true)],
                override_options: ['optimization=0'], build_by_default: false),
     suite: ['once'])
