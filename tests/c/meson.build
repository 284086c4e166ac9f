# C sets to zero the members that an initialiser leaves out, and so do these tests.
test('c', executable('c_tests', files('arguments_test.cpp', 'reports_test.cpp',
                                      'sending_test.cpp'),
                     cpp_args: '-Wno-missing-field-initializers', override_options: as_one_file,
                     dependencies: [suite_dep, icemetrics_c_dep, dependency('threads')]),
     suite: 'threads')

if get_option('examples').disabled()
  subdir_done()
endif

test('c_hosts', python,
     args: [files('test_hosts.py'), meson.project_source_root(), c_library, cxx11_functions],
     suite: 'matrix', timeout: 120)

test('c_postgres', python,
     args: [files('test_postgres.py'), meson.project_source_root(), c_library],
     suite: 'matrix', timeout: 300)

test('c_python_exit', python, args: [files('test_python_exit.py'), c_library], env: harness_env,
     suite: 'matrix', timeout: 300)
