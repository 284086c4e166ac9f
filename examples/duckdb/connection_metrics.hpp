#pragma once

#include "file_list.hpp"

#include <duckdb.hpp>
#include <duckdb/main/client_context_state.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace iceberg {

/// The setting that names a REST catalog, by its URI.
inline constexpr const char* catalog_setting = "iceberg_metrics_catalog";

/// The metrics of one connection. Its scans end with their query, which is the first moment at
/// which a LIMIT can be told from an interrupt, and no thread counts any more.
class connection_metrics : public duckdb::ClientContextState {
public:
    explicit connection_metrics(im::any_reporter always) : always_(std::move(always)) {}

    /// `name` is the table's, split at its dots.
    std::shared_ptr<file_list> start_scan(duckdb::ClientContext& context,
                                          const std::vector<std::string>& name,
                                          std::shared_ptr<const plan::scan_request> request);

    using ClientContextState::QueryEnd;
    void QueryEnd(duckdb::ClientContext& context,
                  duckdb::optional_ptr<duckdb::ErrorData> error) override;

private:
    const metrics_t& metrics_for(duckdb::ClientContext& connection, const std::string& catalog_uri);

    std::mutex mutex_;
    im::any_reporter always_;
    std::string catalog_uri_;
    std::optional<metrics_t> metrics_;
    std::string query_id_;
    std::vector<std::shared_ptr<file_list>> running_;
};

} // namespace iceberg
