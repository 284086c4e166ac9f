#pragma once

#include <icemetrics/delivery.hpp>

#include <duckdb.hpp>

#include <string>

namespace iceberg {

/// The setting that holds a connection's bearer token for the catalog.
inline constexpr const char* token_setting = "iceberg_metrics_token";

/// Stands for the HTTP client with which an engine already talks to its catalog.
struct curl_client {
    /// On the query's thread. By the time that a worker sends, the connection may be gone.
    [[nodiscard]] std::string capture(const icemetrics::table_identifier&) const;

    /// Sends once. A client that retries by itself would have the catalog count a report again.
    static icemetrics::http_response send(const icemetrics::http_request& request,
                                          const std::string& token);

    duckdb::ClientContext* connection;
};

} // namespace iceberg
