#include "manifests/avro_value.hpp"

#include "support/error.hpp"

namespace plan {
namespace {

/// Calls one of Avro C's getters, which is null for a value of another type.
template <class Result>
Result avro_get(const avro_value_t& raw,
                int (*getter)(const avro_value_iface_t*, const void*, Result*)) {
    Result result{};
    if (getter == nullptr || getter(raw.iface, raw.self, &result) != 0)
        fail("a field does not have the type that Iceberg gives it");
    return result;
}

} // namespace

avro_value::avro_value(avro_value_t raw, const field_positions& positions)
    : raw_{raw}, type_{avro_value_get_type(&raw)}, positions_{&positions} {
    if (type_ == AVRO_UNION) {
        raw_ = avro_get(raw, raw.iface->get_current_branch);
        type_ = avro_value_get_type(&raw_);
    }
}

std::optional<avro_value> avro_value::find(int field_id) const {
    const auto position = positions_->find(field_id);
    if (position == positions_->end()) return std::nullopt;
    const avro_value found = (*this)[position->second];
    if (found.type_ == AVRO_NULL) return std::nullopt;
    return found;
}

avro_value avro_value::field(int field_id) const {
    const auto found = find(field_id);
    if (!found) fail("the required field with id {} is missing", field_id);
    return *found;
}

std::size_t avro_value::size() const {
    return avro_get(raw_, raw_.iface->get_size);
}

avro_value avro_value::operator[](std::size_t position) const {
    avro_value_t child{};
    if (avro_value_get_by_index(&raw_, position, &child, nullptr) != 0)
        fail("a record does not have the fields that Iceberg gives it");
    return {child, *positions_};
}

bool avro_value::to_bool() const {
    return avro_get(raw_, raw_.iface->get_boolean) != 0;
}

int avro_value::to_int() const {
    return static_cast<int>(to_long());
}

std::int64_t avro_value::to_long() const {
    if (type_ == AVRO_INT32) return avro_get(raw_, raw_.iface->get_int);
    return avro_get(raw_, raw_.iface->get_long);
}

std::string_view avro_value::to_bytes() const {
    std::size_t size = 0;
    if (const char* text = nullptr; avro_value_get_string(&raw_, &text, &size) == 0)
        return {text, size - 1}; // Avro C counts the terminator
    const void* bytes = nullptr;
    if (avro_value_get_bytes(&raw_, &bytes, &size) != 0 &&
        avro_value_get_fixed(&raw_, &bytes, &size) != 0)
        fail("a field does not have the type that Iceberg gives it");
    return {static_cast<const char*>(bytes), size};
}

value avro_value::to_value(const data_type& type) const {
    switch (type_) {
    case AVRO_NULL: return {};
    case AVRO_BOOLEAN: return integer{to_bool()};
    case AVRO_INT32:
    case AVRO_INT64: return integer{to_long()};
    case AVRO_FLOAT: return real{avro_get(raw_, raw_.iface->get_float)};
    case AVRO_DOUBLE: return real{avro_get(raw_, raw_.iface->get_double)};
    default: return decode_value(type, to_bytes());
    }
}

} // namespace plan
