#include "manifests/avro_container.hpp"

#include "common/unpacker.hpp"
#include "support/error.hpp"

#include <limits>
#include <stdexcept>

namespace plan {
namespace {

constexpr std::string_view avro_magic = "Obj\x01";
constexpr std::int64_t sync_marker_size = 16;

std::string_view take_bytes(std::string_view& input, std::int64_t size) {
    if (size < 0 || size > std::ssize(input)) fail("the file is cut short or damaged");
    const std::string_view taken = input.substr(0, static_cast<std::size_t>(size));
    input.remove_prefix(taken.size());
    return taken;
}

std::int64_t take_long(std::string_view& input) {
    std::uint64_t zigzag = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const auto byte = static_cast<unsigned char>(take_bytes(input, 1)[0]);
        zigzag |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return static_cast<std::int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
    }
    fail("the file is damaged: a number has no end");
}

std::string_view take_string(std::string_view& input) {
    return take_bytes(input, take_long(input));
}

void put_length(std::string& output, std::size_t length) {
    for (length *= 2; length >= 0x80; length >>= 7) output += static_cast<char>(length | 0x80);
    output += static_cast<char>(length);
}

/// A few bytes of zstd can stand for gigabytes, which no writer's block holds.
std::string unpacked(std::string_view block, std::int64_t records_before) try {
    constexpr std::size_t largest_block = 256 << 20;
    std::string records;
    auto packed = common::unpacker::of_bytes(block);
    for (std::string_view more = packed.next(); !more.empty(); more = packed.next()) {
        records += more;
        if (records.size() > largest_block) fail("it holds over 256 MiB");
    }
    if (!packed.is_compressed()) fail("it is not compressed");
    return records;
} catch (const std::runtime_error& error) {
    fail("the block after record {} is damaged: {}", records_before, error.what());
}

} // namespace

avro_container::avro_container(std::string_view bytes) {
    if (take_bytes(bytes, std::ssize(avro_magic)) != avro_magic)
        fail("not an Avro file, or an encrypted one");
    while (std::int64_t count = take_long(bytes)) {
        if (count < 0) take_long(bytes); // a negative count is followed by a size in bytes
        for (; count != 0; count += count < 0 ? 1 : -1) {
            const std::string_view key = take_string(bytes);
            const std::string_view text = take_string(bytes);
            if (key == "avro.schema") schema = text;
            if (key == "avro.codec") codec = text;
        }
    }
    sync_marker = take_bytes(bytes, sync_marker_size);
    const bool is_zstd = codec == "zstandard" || codec == "zstd";
    if (is_zstd) codec = "null";

    while (!bytes.empty()) {
        const std::int64_t count = take_long(bytes);
        const std::string_view block = take_string(bytes);
        if (take_bytes(bytes, sync_marker_size) != sync_marker || count < 0 ||
            count > std::numeric_limits<std::int32_t>::max())
            fail("the block after record {} is damaged", records);
        if (count == 0) continue;
        const std::string plain = is_zstd ? unpacked(block, records) : std::string{};
        const std::string_view data = is_zstd ? plain : block;
        put_length(blocks, static_cast<std::size_t>(count));
        put_length(blocks, data.size());
        (blocks += data) += sync_marker;
        records += count;
    }
}

std::string avro_container::to_bytes() const {
    std::string bytes{avro_magic};
    put_length(bytes, 2);
    for (const auto text :
         std::initializer_list<std::string_view>{"avro.schema", schema, "avro.codec", codec}) {
        put_length(bytes, text.size());
        bytes += text;
    }
    put_length(bytes, 0);
    return bytes + sync_marker + blocks;
}

} // namespace plan
