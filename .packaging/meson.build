# What `meson install` puts beside the programs. Nothing here depends on the architecture or on
# which libraries this machine has, and the prefix may be moved.
install_subdir('..' / headers / 'icemetrics', install_dir: get_option('includedir'))

pkgconfig = import('pkgconfig')
described = {'description': 'Apache Iceberg metrics reporting for C++20',
             'install_dir': get_option('datadir') / 'pkgconfig'}
pkgconfig.generate(name: 'icemetrics', libraries: '-pthread', kwargs: described)
foreach name, part : components
  requires = ['icemetrics']
  foreach base : part['bases']
    requires += f'icemetrics-@base@'
  endforeach
  library = [part['pkg-config']]
  has_package = not library[0].startswith('-l')
  pkgconfig.generate(name: f'icemetrics-@name@', requires: requires + (has_package ? library : []),
                     libraries: has_package ? [] : library, extra_cflags: part['cflags'],
                     kwargs: described)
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
install_data('icemetrics-targets.cmake', 'components.txt', install_dir: cmake_dir)
