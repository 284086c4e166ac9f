#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/wire/detail/reading/exact_double.hpp>
#include <icemetrics/wire/detail/reading/json_document.hpp>
#include <icemetrics/wire/detail/reading/json_token.hpp>
#include <icemetrics/wire/parse.hpp>
#include <icemetrics/wire/read_limits.hpp>
#include <icemetrics/wire/to_json.hpp>

#include <boost/json/error.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>
#include <boost/system/result.hpp>
#include <boost/system/system_error.hpp>
#include <boost/throw_exception.hpp>
#include <boost/version.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// `boost::json::value_from`, `value_to` and `try_value_to` for reports and filters. They go
// through the wire text, so there is one writer and one reader. They fail as Boost's own
// conversions do, by `boost::throw_exception`; `from_value` gives the error as a value instead.
namespace icemetrics {

/// What `from_value` gives.
template <class T>
concept readable_value = wire_value<T> || std::same_as<T, parsed_report>;

namespace detail {

[[noreturn]] inline void fail_conversion(const error& failure) {
    const boost::system::error_code code = boost::json::error::syntax;
    boost::throw_exception(boost::system::system_error{code, failure.message()});
}

/// Not `boost::json::parse`, which recurses, and may change a double's last digit.
inline void build_value(const json_token& root, boost::json::value& out) {
    std::vector<std::pair<const json_token*, boost::json::value*>> pending{{&root, &out}};
    while (!pending.empty()) {
        const auto [token, value] = pending.back();
        pending.pop_back();
        switch (token->kind) {
        case json_kind::null: *value = nullptr; break;
        case json_kind::boolean: *value = token->integer != 0; break;
        case json_kind::integer: *value = token->integer; break;
        case json_kind::number: *value = exact_double(token->text()); break;
        case json_kind::string: value->emplace_string() = token->text(); break;
        case json_kind::array: {
            boost::json::array& array = value->emplace_array();
            for ([[maybe_unused]] const json_token& element : *token) array.emplace_back(nullptr);
            auto* slot = array.begin();
            for (const json_token& element : *token) pending.emplace_back(&element, slot++);
            break;
        }
        case json_kind::object: {
            // Every member is in place before any is pointed to.
            boost::json::object& object = value->emplace_object();
            for (const json_token& member : *token) object.emplace(member.key, nullptr);
            for (const json_token& member : *token)
                pending.emplace_back(&member, &object[member.key]);
        }
        }
    }
}

} // namespace detail

/// Reads a report of one type, a `parsed_report`, metrics or a filter from a Boost.JSON value.
template <readable_value T>
result<T> from_value(const boost::json::value& value, const read_limits& limits = {}) {
    const std::string json = boost::json::serialize(value);
    if constexpr (std::same_as<T, filter>) {
        return parse_filter(json, limits);
    } else if constexpr (std::same_as<T, parsed_report>) {
        return parse_report(json, limits);
    } else if constexpr (std::same_as<T, metric_map<scan_metric>>) {
        return parse_metrics<scan_metric>(json, limits);
    } else if constexpr (std::same_as<T, metric_map<commit_metric>>) {
        return parse_metrics<commit_metric>(json, limits);
    } else {
        auto report = parse_report(json, limits);
        if (!report) return report.error();
        if (T* wanted = std::get_if<T>(&*report)) return std::move(*wanted);
        return error{"report-type", "is not the type that was asked for"};
    }
}

/// Boost destroys a value by recursion, so the default nesting limit applies here too.
template <wire_value T>
void tag_invoke(boost::json::value_from_tag, boost::json::value& out, const T& value) {
    const std::string json = to_json(value);
    detail::json_document document{json, {.max_bytes = UINT32_MAX, .max_values = UINT32_MAX}};
    if (const auto failure = document.parse()) detail::fail_conversion(*failure);
    detail::build_value(document.root(), out);
}

template <readable_value T>
T tag_invoke(boost::json::value_to_tag<T>, const boost::json::value& value) {
    result<T> read = from_value<T>(value);
    if (!read) detail::fail_conversion(read.error());
    return *std::move(read);
}

#if BOOST_VERSION >= 108100 // which brought `try_value_to`
template <readable_value T>
boost::system::result<T> tag_invoke(boost::json::try_value_to_tag<T>,
                                    const boost::json::value& value) {
    result<T> read = from_value<T>(value);
    if (!read) return boost::system::error_code{boost::json::error::syntax};
    return *std::move(read);
}
#endif

} // namespace icemetrics
