#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace icemetrics::detail {

enum class json_kind : std::uint8_t {
    null,
    boolean,
    integer, ///< Within 64 signed bits.
    number,  ///< Any other, kept as it was spelled.
    string,
    array,
    object,
};

/// `==` for a constant `word`, which compiles to a few integer comparisons instead of a call.
inline bool equals(std::string_view text, std::string_view word) noexcept {
    return text.size() == word.size() && std::memcmp(text.data(), word.data(), word.size()) == 0;
}

/// One value of a JSON text. Tokens lie in one array in reading order, each container directly
/// before its contents, so that there is no tree to allocate, or to recurse on.
struct json_token {
    std::string_view key; ///< Empty outside an object.
    union {
        std::int64_t integer;   ///< Also a boolean's value.
        const char* characters; ///< Of a string or number.
    };
    std::uint32_t size; ///< The characters, or all the tokens within a container.
    json_kind kind;

    [[nodiscard]] bool is(json_kind wanted) const noexcept { return kind == wanted; }
    [[nodiscard]] bool is_container() const noexcept { return kind >= json_kind::array; }
    [[nodiscard]] std::string_view text() const noexcept { return {characters, size}; }

    struct iterator {
        const json_token* at;

        const json_token& operator*() const noexcept { return *at; }
        void operator++() noexcept { at = at->end().at; }
        friend bool operator==(iterator, iterator) = default;
    };

    /// A container's direct members or elements; nothing for any other value.
    [[nodiscard]] iterator begin() const noexcept { return {this + 1}; }
    [[nodiscard]] iterator end() const noexcept { return {this + 1 + (is_container() ? size : 0)}; }

    /// The last member of that name, as in Java; null if there is none.
    [[nodiscard]] const json_token* find(std::string_view name) const noexcept {
        const json_token* found = nullptr;
        for (const json_token& member : *this)
            if (equals(member.key, name)) found = &member;
        return found;
    }
};

} // namespace icemetrics::detail
