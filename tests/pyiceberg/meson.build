foreach name, file : {'pyiceberg': 'test_pyiceberg.py', 'pyiceberg_and_java': 'test_against_java.py'}
  test(name, find_program('../../examples/pyiceberg/run'), args: files(file),
       env: suite_env + harness_env + {'ICEMETRICS_LIBRARY': c_library.full_path()},
       depends: c_library, suite: 'matrix', timeout: 600, priority: 10)
endforeach
