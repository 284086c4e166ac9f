# libicemetrics has logging and REST as far as their libraries are found.
c_parts = icemetrics_dep
foreach part : [icemetrics_fmt_dep, icemetrics_rest_dep]
  if not is_disabler(part)
    c_parts = part
  endif
endforeach

# Hidden visibility alone would leave the standard library's templates exported. It is never
# unloaded, since a worker may outlast `close`.
c_link_args = cpp.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete')

c_library = shared_library('icemetrics', 'library.cpp', dependencies: c_parts,
                           gnu_symbol_visibility: 'inlineshidden', link_args: c_link_args,
                           link_depends: 'exports.map', soversion: 0,
                           install: get_option('libicemetrics'))
icemetrics_c_dep = declare_dependency(include_directories: '../..' / headers, link_with: c_library)
meson.override_dependency('icemetrics-c', icemetrics_c_dep)

if get_option('libicemetrics')
  import('pkgconfig').generate(name: 'icemetrics-c', libraries: '-L${libdir} -licemetrics'.split(),
                               description: 'Apache Iceberg metrics reporting for C')
endif
