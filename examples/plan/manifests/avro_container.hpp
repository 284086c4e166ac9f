#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace plan {

/// The outline of an Avro file. Avro C gives no access to the header, and cannot tell the end of
/// a file from some kinds of damage, so the outline is read here and the records are left to it.
/// It has no zstd either, so such blocks are unpacked here, and the codec becomes "null".
struct avro_container {
    std::string schema;
    std::string codec = "null";
    std::string sync_marker;
    std::string blocks; ///< those that hold records, still compressed
    std::int64_t records = 0;

    /// Throws unless `bytes` are a header followed by whole blocks.
    explicit avro_container(std::string_view bytes);

    /// A file of these members.
    [[nodiscard]] std::string to_bytes() const;
};

} // namespace plan
