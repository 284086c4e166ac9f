test('prometheus', executable('prometheus_tests', files('limits.cpp', 'series.cpp'),
                              dependencies: [suite_dep, icemetrics_prometheus_dep],
                              override_options: as_one_file),
     env: suite_env, suite: ['threads'])
