test('prometheus', executable('prometheus_tests', files('limits.cpp', 'series.cpp'),
                              dependencies: [suite_dep, icemetrics_prometheus_dep],
                              override_options: as_one_file),
     env: suite_env, suite: ['threads'])

if is_variable('metrics_server') and not is_disabler(metrics_server)
  test('prometheus_scrape', python,
       args: [files('test_scrape.py'), metrics_server, meson.project_source_root()],
       env: suite_env, suite: 'once', timeout: 120)
endif
