#pragma once

#include <icemetrics/c/detail/c_identifier.hpp>
#include <icemetrics/delivery.hpp>
#include <icemetrics/icemetrics.h>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace icemetrics::detail {

/// The host's `send`, `capture` and `release` as a transport.
class c_transport {
    struct releasing {
        icemetrics_release_callback* release;
        void* user_data;

        void operator()(void* captured) const noexcept {
            if (release) guarded("release", [&] { release(user_data, captured); });
        }
    };

public:
    using captured = std::unique_ptr<void, releasing>;

    explicit c_transport(const icemetrics_options& options) noexcept
        : send_(options.send), capture_(options.capture),
          releasing_{options.release, options.user_data} {}

    [[nodiscard]] captured capture(const table_identifier& table) const {
        return {capture_ ? capture_(releasing_.user_data, c_identifier{table}.get()) : nullptr,
                releasing_};
    }

    [[nodiscard]] http_response send(const http_request& request, const captured& with) const {
        const std::string origin{request.origin()}, path{request.path()};
        const c_identifier table{*request.table};
        std::vector<icemetrics_pair> headers;
        for (const auto& [name, value] : request.headers)
            headers.push_back({text_of(name), text_of(value)});
        const icemetrics_request asked{.struct_size = sizeof asked,
                                       .method = text_of(request.method),
                                       .url = text_of(request.url),
                                       .origin = text_of(origin),
                                       .path = text_of(path),
                                       .headers = headers.data(),
                                       .header_count = headers.size(),
                                       .body = text_of(request.body),
                                       .timeout_ms = request.timeout.count(),
                                       .table = table.get(),
                                       .captured = with.get()};
        icemetrics_response answer{};
        answer.struct_size = sizeof answer;
        send_(releasing_.user_data, &asked, &answer);
        return response_from(answer);
    }

private:
    /// The host may have filled it to the brim, with no zero.
    static std::string text_in(std::span<const char> buffer) {
        return {buffer.begin(), std::find(buffer.begin(), buffer.end(), '\0')};
    }

    static http_response response_from(const icemetrics_response& answer) {
        http_response response{.status = answer.status,
                               .failure_text = text_in(answer.failure_text)};
        if (answer.retry_after[0] != '\0') response.retry_after = text_in(answer.retry_after);
        if (answer.status == 0)
            response.failure = answer.failure == ICEMETRICS_UNREACHABLE ? http_failure::unreachable
                               : answer.failure == ICEMETRICS_UNTRUSTED ? http_failure::untrusted
                                                                        : http_failure::interrupted;
        return response;
    }

    icemetrics_send_callback* send_;
    icemetrics_capture_callback* capture_;
    releasing releasing_;
};

template <>
inline constexpr host_needs needs_of<c_transport> = host_needs::runtime;

} // namespace icemetrics::detail
