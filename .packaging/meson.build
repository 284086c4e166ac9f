# What `meson install` puts beside the programs. Nothing here depends on the architecture or on
# which libraries this machine has, and the prefix may be moved.
install_subdir('..' / headers / 'icemetrics', install_dir: get_option('includedir'))

pkgconfig = import('pkgconfig')
foreach name, part : {
  'icemetrics': {'libraries': '-pthread'},
  'icemetrics-fmt': {'requires': ['icemetrics', 'fmt >= 7.1'],
                     'extra_cflags': '-DICEMETRICS_WITH_FMT'},
  'icemetrics-json': {'requires': 'icemetrics', 'libraries': '-lboost_json'},
  'icemetrics-rest': {'requires': ['icemetrics-fmt', 'icemetrics-json', 'libcurl >= 7.66'],
                      'extra_cflags': '-DICEMETRICS_WITH_REST'},
  'icemetrics-otel': {'requires': ['icemetrics', 'opentelemetry_api']},
  'icemetrics-prometheus': {'requires': ['icemetrics', 'prometheus-cpp-core']},
}
  pkgconfig.generate(name: name, description: 'Apache Iceberg metrics reporting for C++20',
                     install_dir: get_option('datadir') / 'pkgconfig', kwargs: part)
endforeach

# Written without meson's cmake module, so that installing needs no CMake.
cmake_dir = get_option('datadir') / 'cmake' / 'icemetrics'
up_to_prefix = []
foreach _ : cmake_dir.split('/')
  up_to_prefix += '..'
endforeach
cmake_values = {
  'includedir': '/'.join(up_to_prefix) / get_option('includedir'),
  'version': meson.project_version(),
}
foreach name : ['icemetrics-config.cmake', 'icemetrics-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values,
                 format: 'cmake@', install_dir: cmake_dir)
endforeach
install_data('icemetrics-targets.cmake', install_dir: cmake_dir)
