#pragma once

#include <icemetrics/c/detail/c_call.hpp>
#include <icemetrics/c/detail/c_error_handler.hpp>
#include <icemetrics/c/detail/handles.hpp>
#include <icemetrics/icemetrics.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

// The start and end that scans and commits share.
namespace icemetrics::detail {

/// Null for one that is inert, so that its events cost a branch.
template <class Handle>
Handle* handle_for(const char* function, decltype(Handle::held) started) noexcept {
    if (!started.enabled()) return nullptr;
    const auto allocate = [&] {
        return std::make_unique<Handle>(Handle{std::move(started)}).release();
    };
    return c_call{function}.guard(allocate);
}

inline scan_info info_from(c_call& call, const icemetrics_scan_info& given) {
    const auto ids =
        call.array("projected_field_ids", given.projected_field_ids, given.projected_field_count);
    scan_info info{.snapshot_id = given.snapshot_id,
                   .schema_id = given.schema_id,
                   .projected_field_ids = {ids.begin(), ids.end()},
                   .filter = given.filter ? given.filter->held : filter{},
                   .metadata = call.pairs("metadata", given.metadata, given.metadata_count)};
    for (const icemetrics_text name :
         call.array("projected_field_names", given.projected_field_names, ids.size()))
        info.projected_field_names.emplace_back(call.text("projected_field_names", name));
    return info;
}

inline commit_info info_from(c_call& call, const icemetrics_commit_info& given) {
    return {.snapshot_id = given.snapshot_id,
            .sequence_number = given.sequence_number,
            .operation = std::string{call.text("operation", given.operation)},
            .summary = call.pairs("summary", given.summary, given.summary_count),
            .metadata = call.pairs("metadata", given.metadata, given.metadata_count)};
}

/// Empty if `call` refuses any of it.
template <class Given>
auto checked_info(c_call& call, const Given* given) {
    std::optional<decltype(info_from(call, *given))> info;
    if (call.whole("info", given)) info = info_from(call, *given);
    if (!call.ok()) info.reset();
    return info;
}

template <class Given>
void finish_with(const char* function, auto* handle, const Given* given) noexcept {
    c_call call{function};
    if (!handle) return;
    const auto alive = operation_access::keep_alive(handle->held); // a callback may free it
    handle->held.finish([&] { return checked_info(call, given); });
    tell_waiting_errors();
}

/// The counts are reported even if the other arguments are wrong.
template <class Given>
void fail_with(const char* function, auto* handle, icemetrics_text reason,
               const Given* given) noexcept {
    if (!handle) return;
    c_call call{function};
    const auto alive = operation_access::keep_alive(handle->held);
    handle->held.fail(call.text("reason", reason),
                      [&] { return given ? checked_info(call, given) : std::nullopt; });
    tell_waiting_errors();
}

} // namespace icemetrics::detail
