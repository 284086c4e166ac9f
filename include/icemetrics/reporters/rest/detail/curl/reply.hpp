#pragma once

#include <icemetrics/support/string_map.hpp>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <string>
#include <string_view>

// Reading what a catalog or an OAuth2 server answers, none of which may be as specified.
namespace icemetrics::detail {

/// Null if the body is not JSON.
inline boost::json::value reply_in(std::string_view body) {
    if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
    boost::system::error_code ignored;
    return boost::json::parse({body.data(), body.size()}, ignored);
}

/// Null if there is no such object or member.
inline const boost::json::value* reply_member(const boost::json::value* of, const char* key) {
    return of && of->is_object() ? of->get_object().if_contains(key) : nullptr;
}

/// A string's text, a number's or boolean's spelling, or else nothing.
inline std::string reply_text(const boost::json::value* value) {
    if (!value || value->is_null() || value->is_structured()) return {};
    if (const auto* text = value->if_string()) return {text->data(), text->size()};
    return boost::json::serialize(*value);
}

/// A null value becomes an empty one, which unsets the property that it is laid over.
inline string_map reply_properties(const boost::json::value* object) {
    string_map properties;
    if (object && object->is_object())
        for (const auto& member : object->get_object())
            properties.set({member.key().data(), member.key().size()}, reply_text(&member.value()));
    return properties;
}

/// From Iceberg's error shape, OAuth2's or AWS's. Empty for any other body, such as a proxy's page.
inline std::string reply_complaint(std::string_view body) {
    const boost::json::value reply = reply_in(body);
    const boost::json::value* failure = reply_member(&reply, "error");
    const std::string kind = reply_text(failure) + reply_text(reply_member(failure, "type"));
    std::string message = reply_text(reply_member(failure, "message"));
    for (const char* key : {"error_description", "message", "Message"})
        if (message.empty()) message = reply_text(reply_member(&reply, key));
    return kind + (kind.empty() || message.empty() ? "" : ": ") + message;
}

} // namespace icemetrics::detail
