duckdb_prefix = get_option('duckdb_prefix')
if duckdb_prefix == ''
  subdir_done()
endif

# An extension's include path, on which <fmt/format.h> is DuckDB's renamed copy.
duckdb_dep = declare_dependency(
    compile_args: ['-isystem' + duckdb_prefix / 'duckdb/src/include',
                   '-isystem' + duckdb_prefix / 'duckdb/third_party/fmt/include'],
    # -L also selects the prefix's own libstdc++, which DuckDB needs.
    link_args: ['-L' + duckdb_prefix / 'lib', '-Wl,-rpath,' + duckdb_prefix / 'lib', '-lduckdb'])

iceberg_files_dep = declare_dependency(
    link_with: static_library(
        'iceberg_files',
        'connection_metrics.cpp', 'curl_client.cpp', 'file_list.cpp', 'iceberg_files.cpp',
        dependencies: [planner_dep, duckdb_dep], override_options: ['unity=on', 'unity_size=100']),
    include_directories: '.',
    dependencies: [planner_dep, duckdb_dep])

icemetrics_duckdb = executable('icemetrics-duckdb', 'main.cpp', dependencies: iceberg_files_dep)
