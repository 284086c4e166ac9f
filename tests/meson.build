cpp.has_header('doctest/doctest.h', required: true)

doctest_args = ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-DDOCTEST_CONFIG_USE_STD_HEADERS']
suite_dep = declare_dependency(
    compile_args: doctest_args,
    include_directories: '.',
    link_with: static_library('doctest_main', 'harness/main.cpp', cpp_args: doctest_args))

# A suite is compiled as one file, which parses the headers once instead of once a topic.
as_one_file = ['unity=on', 'unity_size=100']
suite_env = {'ICEMETRICS_FIXTURES': meson.current_source_dir() / 'fixtures'}
oracle_env = {'PYTHONPATH': meson.current_source_dir() / 'oracle'}

harness_env = {'PYTHONPATH': meson.current_source_dir() / 'harness'}

python = find_program('python3')
allocations_source = files('harness/allocations.cpp')

# The folders of the library. They add to `core_tests` the topics that need only core.hpp.
core_tests = []
subdir('support')
subdir('report')
subdir('wire')
subdir('explain')
subdir('reporters')
subdir('record')
subdir('tracing')
subdir('c')

# These need only the standard library, so they also run cross-compiled and without exceptions.
test('core',
     executable('core_tests', core_tests, dependencies: [suite_dep, icemetrics_dep],
                override_options: as_one_file),
     suite: 'threads', timeout: 300)

# The programs.
subdir('tools')
subdir('collect')
subdir('plan')
subdir('duckdb')
subdir('pyiceberg')
subdir('lab')

# The library as a whole.
subdir('conformance')
subdir('plugins')
subdir('docs')
subdir('packaging')
subdir('portability')
