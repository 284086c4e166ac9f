#pragma once

#include "support/error.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

/// Reads members of JSON objects, with errors that name the member.
namespace plan::json {

using boost::json::array;
using boost::json::value;

inline value parse(std::string_view text) {
    boost::json::parse_options options;
    options.max_depth = 256; // also bounds the recursion over nested types
    boost::system::error_code error;
    value document = boost::json::parse(text, error, {}, options);
    if (error) fail("invalid JSON: {}", error.message());
    return document;
}

/// Null if the member is absent or null.
inline const value* find(const value& object, std::string_view key) {
    if (!object.is_object()) fail("expected an object with \"{}\"", key);
    const value* member = object.get_object().if_contains(key);
    return member != nullptr && !member->is_null() ? member : nullptr;
}

inline const value& member(const value& object, std::string_view key) {
    const value* found = find(object, key);
    if (found == nullptr) fail("\"{}\" is missing", key);
    return *found;
}

inline std::string string(const value& object, std::string_view key) {
    const auto* text = member(object, key).if_string();
    if (text == nullptr) fail("\"{}\" is not a string", key);
    return {text->begin(), text->end()};
}

inline bool boolean(const value& object, std::string_view key) {
    const bool* flag = member(object, key).if_bool();
    if (flag == nullptr) fail("\"{}\" is not true or false", key);
    return *flag;
}

inline const array& list(const value& object, std::string_view key) {
    const array* items = member(object, key).if_array();
    if (items == nullptr) fail("\"{}\" is not an array", key);
    return *items;
}

template <std::integral Integer = int>
Integer integer(const value& object, std::string_view key) {
    const auto* number = member(object, key).if_int64();
    if (number == nullptr || !std::in_range<Integer>(*number))
        fail("\"{}\" is not a {}-bit integer", key, 8 * sizeof(Integer));
    return static_cast<Integer>(*number);
}

template <std::integral Integer = int>
std::optional<Integer> optional_integer(const value& object, std::string_view key) {
    if (find(object, key) == nullptr) return std::nullopt;
    return integer<Integer>(object, key);
}

} // namespace plan::json
