#pragma once

#include <icemetrics/fwd.hpp>

namespace duckdb {
class DuckDB; // NOLINT(readability-identifier-naming)
} // namespace duckdb

namespace iceberg {

/// Adds `iceberg_files('TABLE', filter := 'JSON', snapshot := ID, name := 'NAMESPACE.TABLE')`,
/// which has a row for each planned data file, and the setting `iceberg_metrics_catalog`. Every
/// report also goes to `always`. Scans are counted, and so have a profile, only if one of the two
/// wants reports.
void load_extension(duckdb::DuckDB& database, const icemetrics::any_reporter& always);

} // namespace iceberg
