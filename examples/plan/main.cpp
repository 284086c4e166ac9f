#include "common/command_line.hpp"
#include "console.hpp"
#include "engine.hpp"
#include "options.hpp"
#include "scan_request.hpp"
#include "support/error.hpp"
#include "table/table.hpp"

#include <icemetrics/rest.hpp>

#include <cstdio>
#include <exception>
#include <span>
#include <utility>

namespace plan {
namespace {

/// The console, and whatever the properties add. When the context ends it closes them, which
/// sends the reports that are still queued for a catalog.
im::any_reporter make_reporter(const options& chosen) {
    im::reporter_registry registry;
    if (const auto added = im::register_rest_reporter(registry); !added)
        fail("{}", added.error().message());
    im::result<im::any_reporter> configured = registry.build(chosen.properties);
    if (!configured) fail("{}", configured.error().message());
    return im::combine(console_reporter{chosen.json}, std::move(*configured));
}

template <class Context>
im::table<Context> open_table(const Context& metrics, std::span<const std::string> name) {
    if (name.size() == 1) return metrics.table(name.front());
    return metrics.table(name.front(), name.subspan(1, name.size() - 2), name.back());
}

template <class Context>
void run_commits(const im::table<Context>& metrics, const table& source, const options& chosen) {
    const std::span<const snapshot> versions =
        chosen.snapshot_id ? std::span{&source.snapshot_with(*chosen.snapshot_id), 1}
                           : std::span{source.snapshots};
    if (versions.empty()) return print_notice("the table has no snapshot, so there is no report");
    for (const snapshot& version : versions) report_commit(metrics, version);
    if (!Context::counts) print_notice("with --storage noop there is no report");
}

template <class Context>
void run_scan(const im::table<Context>& metrics, const table& source, const options& chosen) {
    const scan_request request = make_scan_request(source, chosen);
    if (!request.version) return print_notice("the table has no snapshot, so there is no report");
    const std::size_t tasks = plan_scan(metrics, request);
    if (!Context::counts)
        print_notice(
            fmt::format("planned {} data files; with --storage noop there is no report", tasks));
}

template <im::storage_policy Storage>
void run_with(const options& chosen) {
    const table source = load_table(chosen.table);
    im::context_options settings = metrics_options();
    if (chosen.java_hashes) settings.masking = im::masking::as_java;
    const im::context<Storage, im::any_reporter> context{make_reporter(chosen), settings};
    const auto metrics = open_table(context, chosen.name);
    if (chosen.commits)
        run_commits(metrics, source, chosen);
    else
        run_scan(metrics, source, chosen);
}

void run(const options& chosen) {
    im::set_error_handler(
        [](const im::error& failure) { print_notice("warning: " + failure.message()); });
    switch (chosen.storage) {
    case storage_choice::per_thread: return run_with<im::per_thread_storage>(chosen);
    case storage_choice::atomic: return run_with<im::atomic_storage>(chosen);
    case storage_choice::noop: return run_with<im::noop_storage>(chosen);
    }
}

} // namespace
} // namespace plan

int main(int argc, char** argv) {
    try {
        if (const auto chosen = plan::parse_options({argv + 1, argv + argc})) plan::run(*chosen);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            plan::fail("cannot write to standard output");
        return 0;
    } catch (const common::bad_usage& error) {
        plan::print_notice(error.what());
        plan::print_notice("--help lists the options");
        return 2;
    } catch (const std::exception& error) {
        plan::print_notice(error.what());
        return 1;
    }
}
