#pragma once

#include <icemetrics/c/detail/c_call.hpp>
#include <icemetrics/c/detail/c_identifier.hpp>
#include <icemetrics/c/detail/c_parts.hpp>
#include <icemetrics/c/detail/c_transport.hpp>
#include <icemetrics/c/detail/handles.hpp>
#include <icemetrics/delivery.hpp>
#include <icemetrics/icemetrics.h>

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>

// The reporters of a context made in C.
namespace icemetrics::detail {

struct callback_reporter {
    icemetrics_report_callback* callback;
    void* user_data;

    template <builtin_report Report>
    void report(const Report& report) const {
        const std::string json = to_json(report);
        const c_identifier table{*report.identifier};
        icemetrics_report handle{&report, &explained<Report>, table.get()};
        callback(user_data, json.c_str(), json.size(), &handle);
    }
};

struct c_reporters {
    any_reporter all;
    const delivery_owner* rest = nullptr; ///< Among them, if it is there.
};

/// Empty if `call` refuses.
inline c_reporters reporters_for(c_call& call, const icemetrics_options& options,
                                 const string_map& properties) {
    const reporter_choice chosen{properties};
    const bool logs = std::count(chosen.names.begin(), chosen.names.end(), logging_name) > 0;
    reporter_registry registry = registry_with_logging(call, options, logs);

    c_reporters made;
    const auto add_rest = [&](auto make) {
        const auto make_and_note = [&made, make](const string_map& from) -> result<any_reporter> {
            auto rest = make(from);
            if (!rest) return rest.error();
            any_reporter erased{*std::move(rest)};
            made.rest = erased.target<std::remove_cvref_t<decltype(*make(from))>>();
            return erased;
        };
        call.accept(registry.add(rest_name, make_and_note), ICEMETRICS_BAD_ARGUMENT);
    };
    if (options.send)
        add_rest([&](const string_map& from) {
            return basic_rest_reporter<c_transport>::from_properties(from, c_transport{options});
        });
    else
        offer_curl(call, chosen.rest, add_rest);
    if (!call.ok()) return {};

    result<any_reporter> configured = registry.build(properties);
    if (!call.accept(configured, ICEMETRICS_BAD_PROPERTY)) return {};
    made.all = *std::move(configured);
    if (options.on_report)
        made.all =
            combine(callback_reporter{options.on_report, options.user_data}, std::move(made.all));
    return made;
}

} // namespace icemetrics::detail
