#pragma once

#include <icemetrics/reporters/rest/detail/http_text.hpp>
#include <icemetrics/reporters/rest/http.hpp>
#include <icemetrics/support/printable.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace icemetrics::detail {

/// How one try at sending a report ended.
struct attempt {
    enum verdict_type : std::uint8_t {
        delivered,
        unwanted, ///< The catalog takes no reports at all.
        failed,   ///< For good, or in a way that may have counted.
        again,    ///< The report has certainly not counted, and a later try may succeed.
    };

    verdict_type verdict = delivered;
    std::string cause{};
    std::optional<std::chrono::seconds> asked_wait{};
};

inline attempt unsuccessful(const http_response& response, bool try_again) {
    const bool answered = response.status != 0 && response.failure == http_failure::none;
    return {try_again ? attempt::again : attempt::failed,
            answered || response.status >= 300 ? "HTTP " + std::to_string(response.status)
            : response.failure_text.empty()    ? "no response"
                                               : printable(clipped(response.failure_text, 200)),
            retry_after(response.retry_after.value_or(""))};
}

/// Reports have no id, so one is sent again only if the catalog cannot have counted it. A status
/// is the catalog's answer even if the body after it broke off.
inline attempt judge_post(const http_response& response) {
    const int status = response.status;
    if (status / 100 == 2) return {};
    return unsuccessful(response,
                        status == 429 || (status == 503 && response.retry_after) ||
                            (status == 0 && response.failure == http_failure::unreachable));
}

} // namespace icemetrics::detail
