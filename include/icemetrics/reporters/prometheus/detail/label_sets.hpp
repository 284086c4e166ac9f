#pragma once

#include <icemetrics/reporters/prometheus/detail/prometheus_families.hpp>
#include <icemetrics/reporters/series/detail/measurements.hpp>
#include <icemetrics/reporters/series/detail/prometheus_names.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

/// The label sets of one table: its own, and one for each schema id and operation.
class table_label_sets {
public:
    /// Of schema ids, and of operations. Further ones share the table's overflow series.
    static constexpr std::size_t most = 64;

    explicit table_label_sets(const ::prometheus::Labels& labels)
        : own_{labels}, overflow_{labels} {
        overflow_.labels.emplace(overflow_label, "true");
    }

    [[nodiscard]] labelled_series& own() noexcept { return own_; }

    [[nodiscard]] bool is_overflow(const labelled_series& set) const noexcept {
        return &set == &overflow_;
    }

    labelled_series& find(const report_attributes& attributes) {
        if (attributes.schema_id) return find(schemas_, schema_id_key, *attributes.schema_id);
        if (attributes.operation)
            return find(operations_, operation_key, attributes.operation->view());
        return own_;
    }

private:
    static std::string as_label(std::int64_t value) { return std::to_string(value); }
    static std::string as_label(std::string_view value) { return std::string{value}; }

    labelled_series& find(auto& sets, std::string_view key, auto value) {
        if (const auto found = sets.find(value); found != sets.end()) return found->second;
        if (sets.size() >= most) return overflow_;
        ::prometheus::Labels labels = own_.labels;
        labels.emplace(prometheus_name(key), as_label(value));
        return sets.emplace(value, std::move(labels)).first->second;
    }

    labelled_series own_;
    labelled_series overflow_;
    std::map<std::int64_t, labelled_series> schemas_;
    std::map<std::string, labelled_series, std::less<>> operations_;
};

/// The label sets of a bounded number of tables. Not thread-safe.
class label_sets {
public:
    explicit label_sets(std::size_t max_tables) : max_tables_(max_tables) {}

    /// Null for a table beyond the limit.
    table_label_sets* table_of(const report_attributes& attributes) {
        if (!attributes.table_name) return &unnamed_;
        const std::string_view name = attributes.table_name->view();
        if (const auto found = tables_.find(name); found != tables_.end()) return &found->second;
        if (tables_.size() >= max_tables_) return nullptr;
        const ::prometheus::Labels labels{{prometheus_name(table_name_key), std::string{name}}};
        return &tables_.emplace(name, labels).first->second;
    }

    /// What all tables beyond the limit share.
    [[nodiscard]] labelled_series& overflow() noexcept { return overflow_; }

private:
    std::map<std::string, table_label_sets, std::less<>> tables_;
    table_label_sets unnamed_{::prometheus::Labels{}};
    labelled_series overflow_{::prometheus::Labels{{std::string{overflow_label}, "true"}}};
    std::size_t max_tables_;
};

} // namespace icemetrics::detail
