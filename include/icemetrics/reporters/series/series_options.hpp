#pragma once

#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/error_handler.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/support/string_map.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace icemetrics {

/// What tells one series from another. There is no snapshot id: each commit would add a series.
struct series_attributes {
    bool table_name = true;
    bool schema_id = true; ///< On scans.
    bool operation = true; ///< On commits.

    friend bool operator==(const series_attributes&, const series_attributes&) = default;
};

/// What `otel_reporter` and `prometheus_reporter` export.
struct series_options {
    /// Every metric of the table, and failed operations, instead of the 12 curated series.
    bool all_series = false;
    series_attributes attributes{};
    /// How many tables the reporter keeps state for. The first ones to be reported stay.
    std::size_t max_tables = 1000;
    /// For `otel_reporter`: the SDK's limit on the attribute sets of one instrument. Raise it only
    /// as far as a view has raised the SDK's.
    std::size_t cardinality_limit = 2000;
};

namespace detail {

/// Java's rules: the list replaces the defaults, and an unknown name is only warned about.
inline series_attributes listed_attributes(std::string_view key, std::string_view list) {
    series_attributes chosen{.table_name = false, .schema_id = false, .operation = false};
    if (in_lower_case(without_blanks(list)) == "none") return chosen;
    while (!list.empty()) {
        const std::string_view name = take_item(list);
        if (name == "table-name")
            chosen.table_name = true;
        else if (name == "schema-id")
            chosen.schema_id = true;
        else if (name == "operation")
            chosen.operation = true;
        else if (!name.empty())
            raise_error(key, "ignoring " + in_quotes(name) +
                                 "; the attributes are table-name, schema-id and operation");
    }
    return chosen;
}

/// Reads `attributes`, `all-series`, `max-tables` and `cardinality-limit`, each behind `prefix`.
inline result<series_options> read_series_options(const string_map& properties,
                                                  const std::string& prefix) {
    property_reader in{properties};
    series_options options;
    options.all_series = in.flag(prefix + "all-series").value_or(options.all_series);
    if (const auto most = in.number(prefix + "max-tables", 0, INT32_MAX))
        options.max_tables = static_cast<std::size_t>(*most);
    if (const auto most = in.number(prefix + "cardinality-limit", 1, INT32_MAX))
        options.cardinality_limit = static_cast<std::size_t>(*most);
    if (in.failure()) return *in.failure();
    const std::string key = prefix + "attributes";
    if (const auto list = properties.get(key)) options.attributes = listed_attributes(key, *list);
    return options;
}

} // namespace detail
} // namespace icemetrics
