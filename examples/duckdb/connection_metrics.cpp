#include "connection_metrics.hpp"

#include "curl_client.hpp"

#include <icemetrics/delivery.hpp>

#include <span>

namespace iceberg {

const metrics_t& connection_metrics::metrics_for(duckdb::ClientContext& connection,
                                                 const std::string& catalog_uri) {
    if (metrics_ && catalog_uri == catalog_uri_) return *metrics_;
    auto catalog = im::basic_rest_reporter<curl_client>::from_properties(
        {{"uri", catalog_uri},
         {"rest-metrics-reporting-enabled", catalog_uri.empty() ? "false" : "true"}},
        {&connection});
    if (!catalog)
        throw duckdb::InvalidInputException("%s: %s", catalog_setting, catalog.error().message());
    catalog_uri_ = catalog_uri;
    // The context that this replaces delivers what it still holds.
    return metrics_.emplace(im::combine(always_, std::move(*catalog)));
}

std::shared_ptr<file_list>
connection_metrics::start_scan(duckdb::ClientContext& context, const std::vector<std::string>& name,
                               std::shared_ptr<const plan::scan_request> request) {
    duckdb::Value uri;
    context.TryGetCurrentSetting(catalog_setting, uri);

    const std::lock_guard lock{mutex_};
    const auto table = metrics_for(context, uri.IsNull() ? "" : uri.ToString())
                           .table("", std::span{name}.first(name.size() - 1), name.back());
    query_id_ = std::to_string(context.transaction.GetActiveQuery());
    return running_.emplace_back(std::make_shared<file_list>(table, std::move(request)));
}

void connection_metrics::QueryEnd(duckdb::ClientContext&,
                                  duckdb::optional_ptr<duckdb::ErrorData> error) {
    // The kind of error only, since DuckDB's messages quote users' data.
    std::optional<std::string> reason;
    if (error && error->HasError())
        reason = duckdb::Exception::ExceptionTypeToString(error->Type()) + " Error";

    const std::lock_guard lock{mutex_};
    for (const auto& list : std::exchange(running_, {})) list->end(query_id_, reason);
}

} // namespace iceberg
