-- The files that a filter leaves of a sample table; then the pruning, in DuckDB's own profile.
SELECT count(*) AS files, sum(size_in_bytes) AS bytes, sum(delete_files) AS delete_files
FROM iceberg_files('tests/fixtures/tables/events',
                   filter := '{"type": "gt-eq", "term": "ts", "value": "2024-03-05T00:00:00+00:00"}');

EXPLAIN ANALYZE
FROM iceberg_files('tests/fixtures/tables/events',
                   filter := '{"type": "gt-eq", "term": "ts", "value": "2024-03-05T00:00:00+00:00"}');
