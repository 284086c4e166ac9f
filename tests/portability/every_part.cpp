// Uses each header, so that its templates are instantiated under whatever flags this is given.
#include <icemetrics/core.hpp>
#include <icemetrics/icemetrics.hpp>
#include <icemetrics/json.hpp>
#include <icemetrics/prometheus.hpp>
#include <icemetrics/rest.hpp>

#ifdef WITH_OTEL
#include <icemetrics/otel.hpp>
#endif

namespace im = icemetrics;

namespace {

struct host_transport {
    static im::http_response send(const im::http_request&) { return {}; }
};

void scan_and_commit(const auto& metrics) {
    const auto table = metrics.table("prod", {"sales"}, "orders");
    const auto scan = table.start_scan();
    scan.local().task_planned({.size_in_bytes = 1}, {{.size_in_bytes = 2}});
    scan.time("own").stop();
    scan.finish([] { return im::scan_info{.filter = im::filter::in("id", {1, 2})}; });
    table.start_commit().finish([] { return im::commit_info{.summary = {{"k", "v"}}}; });
    table.start_commit(im::in_memory_reporter{}).fail("no");
    metrics.flush();
}

void trace(const auto& tracer, const im::string_map& headers) {
    tracer.ingest({.table = "t"}, headers).fail("no");
    tracer.commit({.commit_id = "1"}).finish();
}

} // namespace

std::string use_every_part(const im::string_map& properties, prometheus::Registry& series) {
    im::reporter_registry registry;
    if (!im::register_rest_reporter(registry) ||
        !im::register_prometheus_reporter(registry, series))
        return {};
#ifdef WITH_OTEL
    if (!im::register_otel_reporter(registry)) return {};
    trace(im::otel_tracer{}, properties);
#endif
    trace(im::noop_tracer{}, properties);

    im::chain all{im::cached_reporter{registry, properties},
                  im::background_reporter{im::in_memory_reporter{}},
                  *im::basic_rest_reporter<host_transport>::from_properties(properties, {})};
    scan_and_commit(im::context<im::per_thread_storage, decltype(all)>{std::move(all)});
    scan_and_commit(im::context<>{});

    const im::result<im::parsed_report> read = im::parse_report("{}");
    const auto* scan = std::get_if<im::scan_report>(&*read);
    return im::explain(*scan) + fmt::format("{}", scan->filter) +
           boost::json::serialize(boost::json::value_from(*scan));
}
