-- The extension's functions, and the statistics of one Iceberg table: 40 manifests of 50 files,
-- each with 100,000 consecutive values of `id`.

CREATE FUNCTION iceberg_plan(table_name text, low bigint, high bigint) RETURNS SETOF text
  AS 'iceberg_plan' LANGUAGE C STRICT;
CREATE FUNCTION iceberg_last_report() RETURNS text AS 'iceberg_plan' LANGUAGE C;

CREATE TABLE iceberg_tables (name text PRIMARY KEY, snapshot_id bigint);
CREATE TABLE manifests (id bigint PRIMARY KEY, table_name text, min_id bigint, max_id bigint);
CREATE TABLE data_files (manifest bigint, path text, size_in_bytes bigint, record_count bigint,
                         min_id bigint, max_id bigint, PRIMARY KEY (manifest, path));

INSERT INTO iceberg_tables VALUES ('orders', 7215874332952641285);
INSERT INTO data_files
  SELECT n / 50, format('data/%s.parquet', to_char(n, 'FM0000')), 128 << 20, 100000,
         n * 100000, n * 100000 + 99999
  FROM generate_series(0, 1999::bigint) AS n;
INSERT INTO manifests
  SELECT manifest, 'orders', min(min_id), max(max_id) FROM data_files GROUP BY manifest;
