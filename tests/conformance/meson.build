test('conformance',
     executable('conformance_tests', 'java_answers_test.cpp',
                dependencies: [suite_dep, icemetrics_json_dep]),
     env: suite_env)

if not get_option('examples').disabled()
  test('masking_with_java', python, args: [files('test_masking_with_java.py'), icemetrics_explain],
       suite: 'once', timeout: 300)
endif
