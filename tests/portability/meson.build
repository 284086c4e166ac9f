foreach group : ['Headers', 'Flags', 'Hosts', 'Aarch64', 'Mingw', 'Libcxx']
  test('portability_' + group.to_lower(), python,
       args: [files('test_portability.py'), meson.project_source_root(), get_option('otel_prefix'),
              group, core_tests],
       suite: 'matrix', timeout: 600, priority: 10)
endforeach
