#pragma once

#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/support/concepts.hpp>

#include <opentelemetry/trace/span_context.h>
#include <opentelemetry/trace/trace_state.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <string_view>
#include <type_traits>

// W3C Trace Context in a record's headers. The API's own propagator allocates for every record,
// and takes upper-case digits, which the standard forbids.
namespace icemetrics::detail {

/// A header's key or value: text, contiguous bytes, or an optional of either. Null is empty.
template <class Bytes>
std::string_view header_text(const Bytes& bytes) noexcept {
    if constexpr (std::is_pointer_v<Bytes>) {
        return bytes ? std::string_view{bytes} : std::string_view{};
    } else if constexpr (std::convertible_to<const Bytes&, std::string_view>) {
        return bytes;
    } else if constexpr (requires { bytes.has_value(); }) {
        return bytes.has_value() ? header_text(*bytes) : std::string_view{};
    } else {
        static_assert(sizeof(*std::data(bytes)) == 1, "a header is made of bytes");
        return {reinterpret_cast<const char*>(std::data(bytes)), std::size(bytes)};
    }
}

/// The last `traceparent` and `tracestate` of some headers. They are copied as they go by, since a
/// range may make each header on the fly, and decoded only for a record that gets a span.
class trace_headers {
public:
    template <iterable Headers>
    explicit trace_headers(Headers& headers) {
        for (const auto& [key, value] : headers) {
            const std::string_view name = header_text(key);
            if (is_named(name, "traceparent"))
                take_parent(header_text(value));
            else if (is_named(name, "tracestate"))
                take_state(header_text(value));
        }
    }

    [[nodiscard]] bool valid() const noexcept { return valid_; }

    // These two need `valid()`.

    [[nodiscard]] bool sampled() const noexcept { return (decoded<1>(flags_at)[0] & 1) != 0; }

    [[nodiscard]] otel::trace::SpanContext parent() const {
        using otel::trace::TraceState;
        const auto trace_id = decoded<16>(trace_id_at);
        const auto span_id = decoded<8>(span_id_at);
        return {otel::trace::TraceId{trace_id}, otel::trace::SpanId{span_id},
                otel::trace::TraceFlags{decoded<1>(flags_at)[0]}, true,
                state_size_ == 0 ? TraceState::GetDefault()
                                 : TraceState::FromHeader({state_.data(), state_size_})};
    }

private:
    // 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01
    static constexpr std::size_t trace_id_at = 3, span_id_at = 36, flags_at = 53, length = 55;

    /// In any case. `lower` holds only letters, each of which is one bit from its capital.
    static bool is_named(std::string_view name, std::string_view lower) noexcept {
        return name == lower ||
               std::equal(name.begin(), name.end(), lower.begin(), lower.end(),
                          [](char given, char letter) { return (given | 0x20) == letter; });
    }

    /// Without a branch, so that the compiler checks sixteen digits at once.
    template <std::size_t Digits>
    static bool is_hex(std::string_view text, std::size_t at, bool may_be_zero) noexcept {
        std::uint8_t bad = 0, not_zero = 0;
        for (std::size_t i = 0; i < Digits; ++i) {
            const auto digit = static_cast<std::uint8_t>(text[at + i] - '0');
            const auto letter = static_cast<std::uint8_t>(text[at + i] - 'a');
            bad |= static_cast<std::uint8_t>(int{digit > 9} & int{letter > 5});
            not_zero |= digit;
        }
        return bad == 0 && (may_be_zero || not_zero != 0);
    }

    static bool is_traceparent(std::string_view text) noexcept {
        if (text.size() < length || text.starts_with("ff")) return false;
        // A later version may add fields.
        if (text.size() > length && (text.starts_with("00") || text[length] != '-')) return false;
        return text[trace_id_at - 1] == '-' && text[span_id_at - 1] == '-' &&
               text[flags_at - 1] == '-' && is_hex<2>(text, 0, true) &&
               is_hex<32>(text, trace_id_at, false) && is_hex<16>(text, span_id_at, false) &&
               is_hex<2>(text, flags_at, true);
    }

    void take_parent(std::string_view text) noexcept {
        while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
        while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
        valid_ = is_traceparent(text);
        if (valid_) std::memcpy(parent_.data(), text.data(), length);
    }

    /// Beyond the length that the standard asks to be kept, whole members are dropped from the end.
    void take_state(std::string_view text) noexcept {
        if (text.size() > state_.size()) {
            const std::size_t comma = text.rfind(',', state_.size());
            text = text.substr(0, comma == std::string_view::npos ? 0 : comma);
        }
        state_size_ = text.copy(state_.data(), text.size());
    }

    template <std::size_t Bytes>
    [[nodiscard]] std::array<std::uint8_t, Bytes> decoded(std::size_t at) const noexcept {
        const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
        std::array<std::uint8_t, Bytes> bytes{};
        for (std::uint8_t& byte : bytes) {
            byte = static_cast<std::uint8_t>(value(parent_[at]) * 16 + value(parent_[at + 1]));
            at += 2;
        }
        return bytes;
    }

    bool valid_ = false;
    std::size_t state_size_ = 0;
    std::array<char, length> parent_{};
    std::array<char, 512> state_; // not zeroed: most records have none
};

} // namespace icemetrics::detail
