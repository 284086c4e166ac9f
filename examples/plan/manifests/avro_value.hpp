#pragma once

#include "table/value.hpp"

#include <avro.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace plan {

/// For each Iceberg field id in a file's schema, the field's position in its record.
using field_positions = std::unordered_map<int, std::size_t>;

/// A view of one part of the record that was read last, with unions already resolved.
/// Reading it as a type that it does not have throws.
class avro_value {
public:
    avro_value(avro_value_t raw, const field_positions& positions);

    /// A record's field by its Iceberg id, since writers differ in the names.
    /// Empty if it is null, or the file has no such field.
    [[nodiscard]] std::optional<avro_value> find(int field_id) const;
    [[nodiscard]] avro_value field(int field_id) const;

    /// The fields of a record or the items of an array.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] avro_value operator[](std::size_t position) const;

    [[nodiscard]] bool to_bool() const;
    [[nodiscard]] int to_int() const;
    [[nodiscard]] std::int64_t to_long() const;
    [[nodiscard]] std::string_view to_bytes() const;
    [[nodiscard]] value to_value(const data_type& type) const;

private:
    avro_value_t raw_;
    avro_type_t type_;
    const field_positions* positions_;
};

} // namespace plan
