if not is_variable('icemetrics_duckdb')
  test('duckdb', python, suite: 'matrix', args: ['-c', '''import sys
print("SKIPPED: no DuckDB; give its prefix with -Dduckdb_prefix")
sys.exit(77)'''])
  subdir_done()
endif

test('duckdb',
     executable('duckdb_tests', 'duckdb_test.cpp',
                dependencies: [suite_dep, iceberg_files_dep,
                               dependency('cpp-httplib', include_type: 'system')]),
     env: suite_env, suite: 'matrix', timeout: 120)

test('duckdb_program', python,
     args: [files('test_program.py'), icemetrics_duckdb, meson.project_source_root()],
     env: harness_env, suite: 'matrix', timeout: 120)
