#pragma once

#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/prometheus/detail/prometheus_families.hpp>
#include <icemetrics/reporters/series/series_options.hpp>
#include <icemetrics/support/detail/growing_index.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace icemetrics::detail {

/// Which label set a report goes to, by its attributes as it spells them. Thread-safe with no lock,
/// so that the usual report takes none but prometheus-cpp's own.
class known_routes {
public:
    /// It borrows from the report.
    struct key {
        template <builtin_report Report>
        key(const Report& report, const series_attributes& chosen) noexcept {
            if (chosen.table_name) table = report.table_name;
            if constexpr (std::same_as<Report, scan_report>)
                if (chosen.schema_id) number = report.schema_id;
            if constexpr (std::same_as<Report, commit_report>)
                if (chosen.operation) {
                    number = by_operation;
                    operation = report.operation;
                }
        }

        std::string_view table{};
        std::int64_t number = by_table; // a schema id, or one of the constants
        std::string_view operation{};
    };

    /// Null if it has not been added.
    [[nodiscard]] labelled_series* find(const key& wanted) const noexcept {
        const route* found = routes_.find(hash_of(wanted), matching(wanted));
        return found ? found->to : nullptr;
    }

    void add(const key& from, labelled_series& to) {
        routes_.find_or_add(hash_of(from), matching(from), [&] {
            return route{std::string{from.table}, from.number, std::string{from.operation}, &to};
        });
    }

private:
    static constexpr std::int64_t by_table = INT64_MIN, by_operation = INT64_MIN + 1;

    struct route {
        std::string table;
        std::int64_t number;
        std::string operation;
        labelled_series* to;
    };

    struct matching {
        explicit matching(const key& of) noexcept : wanted(of) {}

        bool operator()(const route& each) const noexcept {
            return each.table == wanted.table && each.number == wanted.number &&
                   each.operation == wanted.operation;
        }

        const key& wanted;
    };

    static std::size_t hash_of(const key& of) noexcept {
        return std::hash<std::string_view>{}(of.table) + static_cast<std::size_t>(of.number) +
               of.operation.size();
    }

    growing_index<route> routes_;
};

} // namespace icemetrics::detail
