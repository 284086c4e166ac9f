#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics {

/// What a predicate tests: a column, or a partition transform of one. A string converts to it.
class term {
public:
    term() = default;

    /// A column, with dots between the names of nested fields.
    template <class Name>
        requires std::convertible_to<const Name&, std::string_view>
    term(const Name& column) : column_(std::string_view{column}) {}

    /// A column known only by its field id. The REST specification has this form, but Java
    /// cannot read it, so prefer a name.
    [[nodiscard]] static term field(std::int32_t id) {
        term by_id;
        by_id.field_id_ = id;
        return by_id;
    }

    /// `source`'s column under any transform, spelled as on the wire: `day`, `bucket[16]`.
    [[nodiscard]] static term transformed(std::string_view transform, term source) {
        source.transform_ = transform;
        return source;
    }

    [[nodiscard]] static term identity(term of) { return transformed("identity", std::move(of)); }
    [[nodiscard]] static term year(term of) { return transformed("year", std::move(of)); }
    [[nodiscard]] static term month(term of) { return transformed("month", std::move(of)); }
    [[nodiscard]] static term day(term of) { return transformed("day", std::move(of)); }
    [[nodiscard]] static term hour(term of) { return transformed("hour", std::move(of)); }

    [[nodiscard]] static term bucket(term of, int buckets) {
        return transformed("bucket[" + std::to_string(buckets) + ']', std::move(of));
    }

    [[nodiscard]] static term truncate(term of, int width) {
        return transformed("truncate[" + std::to_string(width) + ']', std::move(of));
    }

    /// Empty for a term made by `field`.
    [[nodiscard]] const std::string& column() const noexcept { return column_; }
    /// Empty for a bare column.
    [[nodiscard]] const std::string& transform() const noexcept { return transform_; }
    [[nodiscard]] std::optional<std::int32_t> field_id() const noexcept { return field_id_; }

    friend bool operator==(const term&, const term&) = default;

private:
    std::string column_;
    std::string transform_;
    std::optional<std::int32_t> field_id_;
};

} // namespace icemetrics
