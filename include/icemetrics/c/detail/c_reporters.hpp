#pragma once

#include <icemetrics/c/detail/handles.hpp>
#include <icemetrics/delivery.hpp>
#include <icemetrics/icemetrics.h>

#if defined(ICEMETRICS_WITH_REST)
#include <icemetrics/rest.hpp> // only if asked for
#elif defined(ICEMETRICS_WITH_FMT)
#include <icemetrics/icemetrics.hpp> // only if asked for
#endif

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

// The reporters of a context made in C, and all that depends on which libraries the host links.
namespace icemetrics::detail {

inline error left_out(std::string_view what, const char* macro) {
    return {std::string{what}, std::string{"needs icemetrics/src.hpp to be built with "} + macro};
}

#if defined(ICEMETRICS_WITH_FMT) || defined(ICEMETRICS_WITH_REST)

template <builtin_report Report>
result<std::string> explained(const void* report) {
    return explain(*static_cast<const Report*>(report));
}

inline result<reporter_registry> registry_with_logging(const icemetrics_options& options,
                                                       const reporter_choice&) {
    if (!options.on_log) return reporter_registry{};
    return reporter_registry{logging_reporter{
        [log = options.on_log, user_data = options.user_data](const std::string& line) {
            log(user_data, line.c_str(), line.size());
        }}};
}

#else

template <builtin_report Report>
result<std::string> explained(const void*) {
    return left_out("explaining", "ICEMETRICS_WITH_FMT");
}

inline result<reporter_registry> registry_with_logging(const icemetrics_options&,
                                                       const reporter_choice& chosen) {
    if (std::count(chosen.names.begin(), chosen.names.end(), logging_name) > 0)
        return left_out(logging_name, "ICEMETRICS_WITH_FMT");
    return reporter_registry{noop_reporter{}};
}

#endif

inline result<void> add_rest([[maybe_unused]] reporter_registry& registry) {
#ifdef ICEMETRICS_WITH_REST
    return register_rest_reporter(registry);
#else
    return left_out(rest_name, "ICEMETRICS_WITH_REST");
#endif
}

struct callback_reporter {
    icemetrics_report_callback* callback;
    void* user_data;

    template <builtin_report Report>
    void report(const Report& report) const {
        const std::string json = to_json(report);
        icemetrics_report handle{&report, &explained<Report>};
        callback(user_data, json.c_str(), json.size(), &handle);
    }
};

inline result<any_reporter> reporters_for(const icemetrics_options& options,
                                          const string_map& properties) {
    const reporter_choice chosen{properties};
    result<reporter_registry> registry = registry_with_logging(options, chosen);
    if (!registry) return registry.error();
    if (chosen.rest)
        if (const result<void> added = add_rest(*registry); !added) return added.error();
    result<any_reporter> configured = registry->build(properties);
    if (!configured || !options.on_report) return configured;
    return combine(callback_reporter{options.on_report, options.user_data}, *std::move(configured));
}

} // namespace icemetrics::detail
