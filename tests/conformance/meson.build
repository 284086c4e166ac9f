test('conformance',
     executable('conformance_tests', 'java_answers_test.cpp',
                dependencies: [suite_dep, icemetrics_json_dep]),
     env: suite_env)

if not get_option('examples').disabled()
  test('java_text', python, args: [files('test_java_text.py'), icemetrics_explain], env: suite_env)
  test('go_reports', python, args: [files('test_go_reports.py'), icemetrics_explain],
       env: suite_env)
  test('masking_with_java', python, args: [files('test_masking_with_java.py'), icemetrics_explain],
       env: oracle_env, suite: 'matrix', timeout: 300)
endif

test('series_with_go', python,
     args: [files('test_series_with_go.py'),
            executable('series_like_go', 'series_like_go.cpp', build_by_default: false,
                       dependencies: [suite_dep, icemetrics_json_dep, icemetrics_otel_dep,
                                      otel_sdk_dep])],
     env: suite_env + oracle_env, suite: 'matrix', timeout: 300)
