#include "text_file.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace common {

// NOLINTBEGIN(readability-identifier-naming): these two are streams as RapidJSON spells them
struct byte_stream {
    using Ch = char;

    unpacker* source;
    std::string start{};
    std::string_view arrived{};
    bool ended = false;

    const char* Peek4() {
        for (std::string_view more; start.size() < 4 && !(more = source->next()).empty();)
            start += more;
        arrived = start;
        return start.size() < 4 ? nullptr : start.data();
    }

    char Take() {
        if (arrived.empty()) arrived = source->next();
        ended = arrived.empty();
        return ended ? '\0' : std::exchange(arrived, arrived.substr(1))[0];
    }
};

struct string_stream {
    using Ch = char;

    std::string* text;

    void Put(char c) const { *text += c; }
};
// NOLINTEND(readability-identifier-naming)

class text_file::decoder {
public:
    explicit decoder(unpacker& source) : bytes_{&source}, units_{bytes_} {}

    /// `units_` holds one unit that it has read ahead. A live log's line break must not wait there.
    bool read_more(std::string& out) {
        if (units_.GetType() == rapidjson::kUTF8) return pass_on(out);
        if (std::exchange(gave_unit_, false)) units_.Take();
        if (bytes_.ended) return false;
        string_stream text{&out};
        using transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
        // A block may end within a unit, and then the next is read before this loop can stop.
        for (std::size_t left = 1 << 16; !bytes_.ended && left > 0; --left) {
            if (bytes_.arrived.empty() && units_.Peek() < 0x80) {
                give_unit(out);
                break;
            }
            if (!transcoder::Transcode(units_, text)) out += '\xFF';
        }
        return true;
    }

private:
    void give_unit(std::string& out) {
        out += static_cast<char>(units_.Peek());
        gave_unit_ = true;
    }

    bool pass_on(std::string& out) {
        if (bytes_.ended) return false;
        if (!gave_unit_)
            give_unit(out);
        else if (bytes_.arrived.empty())
            bytes_.ended = (bytes_.arrived = bytes_.source->next()).empty();
        out += std::exchange(bytes_.arrived, {});
        return true;
    }

    byte_stream bytes_;
    rapidjson::AutoUTFInputStream<unsigned, byte_stream> units_;
    bool gave_unit_ = false;
};

text_file::text_file(const std::string& path)
    : own_bytes_(std::make_unique<unpacker>(unpacker::of_file(path))) {
    own_bytes_->next_member();
    decoder_ = std::make_unique<decoder>(*own_bytes_);
}

text_file::text_file(unpacker& bytes) : decoder_(std::make_unique<decoder>(bytes)) {}

text_file::~text_file() = default;

bool text_file::read_more(std::string& out) {
    const std::size_t before = out.size();
    while (out.size() == before && decoder_->read_more(out)) {
        std::size_t kept = before;
        for (std::size_t at = before; at < out.size();) {
            if (std::exchange(after_carriage_return_, false) && out[at] == '\n') ++at;
            const std::size_t end = std::min(out.find('\r', at), out.size());
            if (kept < at) std::memmove(&out[kept], &out[at], end - at);
            kept += end - at;
            after_carriage_return_ = end < out.size();
            if (after_carriage_return_) out[kept++] = '\n';
            at = end + 1;
        }
        out.resize(kept);
    }
    return out.size() > before;
}

bool is_utf8(std::string_view text) noexcept {
    for (std::uint64_t eight = 0; text.size() >= sizeof eight; text.remove_prefix(sizeof eight)) {
        std::memcpy(&eight, std::to_address(text.begin()), sizeof eight);
        if ((eight & 0x8080'8080'8080'8080) != 0) break; // the rest is not all ASCII
    }
    struct {
        void Put(char) const {} // NOLINT(readability-identifier-naming)
    } nowhere;
    for (rapidjson::MemoryStream in{text.data(), text.size()}; in.Tell() < text.size();)
        if (!rapidjson::UTF8<>::Validate(in, nowhere)) return false;
    return true;
}

} // namespace common
