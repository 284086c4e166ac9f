# libicemetrics has each part that is asked for, or under `auto` whose libraries are found.
c_parts = [icemetrics_dep]
c_included = []
foreach name : ['fmt', 'json', 'rest']
  part = get_variable(f'icemetrics_@name@_dep')
  usable = not is_disabler(part)
  foreach base : components[name]['bases']
    usable = usable and base in c_included
  endforeach
  if get_option(f'libicemetrics_@name@').require(
      usable, error_message: 'its library is missing, or a part that it builds on is off').allowed()
    c_parts += part
    c_included += name
  endif
endforeach

# Hidden visibility alone would leave the standard library's templates exported. It is never
# unloaded, since a worker may outlast `close`.
c_link_args = cpp.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete')

c_library = library('icemetrics', 'library.cpp', dependencies: c_parts,
                    gnu_symbol_visibility: 'inlineshidden', link_args: c_link_args,
                    link_depends: 'exports.map', soversion: 0, install: get_option('libicemetrics'))
icemetrics_c_dep = declare_dependency(include_directories: '../..' / headers, link_with: c_library)
meson.override_dependency('icemetrics-c', icemetrics_c_dep)

if get_option('libicemetrics')
  # What a C compiler has to be told for the static library, as with `pkg-config --static`.
  c_runtime = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') == '' ? '-lstdc++' : '-lc++'
  c_static_needs = [c_parts, c_runtime, '-lm']
  only_static = get_option('default_library') == 'static'
  import('pkgconfig').generate(
      name: 'icemetrics-c', description: 'Apache Iceberg metrics reporting for C',
      libraries: ['-L${libdir}', '-licemetrics', only_static ? c_static_needs : []],
      libraries_private: only_static ? [] : c_static_needs)
endif
