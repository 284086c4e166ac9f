if not get_option('examples').disabled()
  test('packaging', python,
       args: [files('test_packaging.py'), meson.project_source_root(), meson.project_build_root(),
              meson.project_version(), cxx11_engine],
       depends: [icemetrics_plan, icemetrics_explain], suite: 'matrix', timeout: 600, priority: 10)
endif

test('c_library', python, args: [files('test_c_library.py'), meson.project_source_root()],
     suite: 'matrix', timeout: 600, priority: 10)
