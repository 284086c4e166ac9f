# What all the programs need, each over the library that does the work. CLI11 is slow to compile,
# so only one file includes it.
program_library = optional + {'required': get_option('examples').enabled() or get_option('tools').enabled()}
text_needs = [dependency('libarchive', kwargs: program_library),
              dependency('RapidJSON', kwargs: program_library)]
common_dep = declare_dependency(
    link_with: static_library(
        'common', files('command_line.cpp', 'text_file.cpp', 'unpacker.cpp'),
        dependencies: [text_needs, dependency('CLI11', kwargs: program_library)],
        override_options: 'unity=on'),
    include_directories: '..')
