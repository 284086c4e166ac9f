#include "manifests/avro_file.hpp"

#include "manifests/avro_container.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

#include <boost/json/serialize.hpp>

#include <concepts>
#include <cstdio>
#include <memory>

namespace plan {
namespace {

/// Notes where each field id lies, which Avro C forgets, and renames the fields after their
/// positions, because it refuses names that are not ASCII.
void index_fields(json::value& type, field_positions& positions) {
    if (json::array* branches = type.if_array())
        for (auto& branch : *branches) index_fields(branch, positions);
    if (!type.is_object()) return;
    if (json::value* items = type.get_object().if_contains("items"))
        index_fields(*items, positions);
    json::value* fields = type.get_object().if_contains("fields");
    if (fields == nullptr || !fields->is_array()) return;
    std::size_t position = 0;
    for (auto& field : fields->get_array()) {
        if (const auto id = json::optional_integer(field, "field-id")) positions[*id] = position;
        field.get_object()["name"] = fmt::format("f{}", position++);
        index_fields(field.get_object()["type"], positions);
    }
}

template <class Object, std::invocable<Object*> Release>
std::unique_ptr<Object, Release> owned(Object* object, Release release) {
    return {object, release};
}

} // namespace

// Avro C may be built with one error message for all threads. So this never reads that message,
// and stops by count rather than at the end of the file, which would write it.
void for_each_avro_record(std::string_view bytes, const std::function<void(avro_value)>& visit) {
    avro_container container{bytes};
    if (container.codec != "null" && container.codec != "deflate" && container.codec != "snappy")
        fail("the Avro codec \"{}\" is not supported, only deflate, snappy, zstandard and null",
             container.codec);
    if (container.records == 0) return;

    field_positions positions;
    json::value schema_json = json::parse(container.schema);
    index_fields(schema_json, positions);
    container.schema = boost::json::serialize(schema_json);

    std::string file = container.to_bytes();
    const auto stream = owned(fmemopen(file.data(), file.size(), "rb"), &std::fclose);
    avro_file_reader_t opened = nullptr;
    if (!stream || avro_file_reader_fp(stream.get(), "", 0, &opened) != 0)
        fail("the Avro schema or the first block is damaged");
    const auto reader = owned(opened, avro_file_reader_close);
    const auto layout = owned(avro_file_reader_get_writer_schema(opened), avro_schema_decref);
    const auto record_class = owned(avro_generic_class_from_schema(layout.get()),
                                    [](auto* held) { avro_value_iface_decref(held); });
    avro_value_t record{};
    if (!record_class || avro_generic_value_new(record_class.get(), &record) != 0)
        fail("the Avro schema is damaged");
    const auto record_owner = owned(&record, avro_value_decref);

    for (std::int64_t i = 1; i <= container.records; ++i) {
        if (avro_file_reader_read_value(opened, &record) != 0) fail("record {} is damaged", i);
        visit({record, positions});
    }
}

} // namespace plan
