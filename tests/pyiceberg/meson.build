test('pyiceberg', find_program('../../examples/pyiceberg/run'), args: files('test_pyiceberg.py'),
     env: suite_env + harness_env + {'ICEMETRICS_LIBRARY': c_library.full_path()},
     depends: c_library, suite: 'matrix', timeout: 600, priority: 10)
