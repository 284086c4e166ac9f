cpp.has_header('doctest/doctest.h', required: true)

doctest_args = ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-DDOCTEST_CONFIG_USE_STD_HEADERS']
suite_dep = declare_dependency(
    compile_args: doctest_args,
    include_directories: '.',
    link_with: static_library('doctest_main', 'support/main.cpp', cpp_args: doctest_args))

# A suite is compiled as one file, which parses the headers once instead of once a topic.
as_one_file = ['unity=on', 'unity_size=100']
suite_env = {'ICEMETRICS_FIXTURES': meson.current_source_dir() / 'fixtures'}

python = find_program('python3')
allocations_source = files('support/allocations.cpp')

subdir('core')
subdir('codegen')
subdir('conformance')
subdir('memory')
subdir('plugins')
subdir('config')
subdir('delivery')
subdir('rest')
subdir('plan')
subdir('text')
subdir('reading')
subdir('explain')
subdir('otel')
subdir('prometheus')
subdir('docs')
subdir('packaging')
subdir('portability')
