// Serves /metrics on loopback while it plans scans of Iceberg tables, until it is interrupted.
#include "common/command_line.hpp"
#include "engine.hpp"
#include "support/text.hpp"
#include "workload.hpp"

#include <icemetrics/icemetrics.hpp>
#include <icemetrics/prometheus.hpp>

#include <fmt/format.h>
#include <prometheus/exposer.h>

#include <algorithm>
#include <chrono>
#include <concepts>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <list>
#include <optional>
#include <span>
#include <thread>

namespace server {
namespace {

namespace im = icemetrics;

struct arguments {
    std::uint16_t port = 9464;
    std::uint64_t rounds = UINT64_MAX;
    std::vector<std::string> tables;
};

template <std::integral Number>
void number_option(common::command_line& line, const char* name, Number& number, const char* help) {
    line.option(name, "N", help, [name, &number](std::string_view text) {
        const auto given = plan::parse_integer<Number>(text);
        if (!given) common::refuse_value(name, fmt::format("a number up to {}", Number(-1)), text);
        number = *given;
    });
}

/// Throws `common::bad_usage`, also after the help: a run that serves nothing is no success.
arguments parse_arguments(std::span<char* const> words) {
    arguments parsed;
    common::command_line line{
        "usage: metrics-server [--port N] [--rounds N] TABLE_DIR...\n\n"
        "Plans the tables' scans once a second, and serves their metrics on 127.0.0.1."};
    number_option(line, "--port", parsed.port,
                  "listen on this port (default: 9464; 0 takes any free one)");
    number_option(line, "--rounds", parsed.rounds,
                  "stop planning after N rounds, but go on serving");
    parsed.tables = line.parse(words).value_or(parsed.tables);
    if (parsed.tables.empty()) throw common::bad_usage{"TABLE_DIR is missing"};
    return parsed;
}

volatile std::sig_atomic_t interrupted = 0;

void serve(const arguments& chosen) {
    std::list<workload> workloads;
    for (const std::string& directory : chosen.tables) workloads.emplace_back(directory);

    // The host owns the registry and the server; the library only adds series.
    const auto registry = std::make_shared<prometheus::Registry>();
    prometheus::Exposer exposer{fmt::format("127.0.0.1:{}", chosen.port)};
    exposer.RegisterCollectable(registry);
    const im::context<im::per_thread_storage, im::prometheus_reporter> metrics{
        im::prometheus_reporter{*registry, {.all_series = true}}, plan::metrics_options()};
    fmt::print("serving http://127.0.0.1:{}/metrics\n", exposer.GetListeningPorts().front());

    for (const workload& each : workloads)
        for (const plan::snapshot& version : each.table.snapshots)
            plan::report_commit(metrics.table(each.name), version);

    std::size_t scans = 0, files = 0;
    for (std::uint64_t round = 1; !interrupted; ++round) {
        if (round <= chosen.rounds) {
            for (const workload& each : workloads) {
                scans += each.scans.size();
                for (const plan::scan_request& scan : each.scans)
                    files += plan::plan_scan(metrics.table(each.name), scan);
            }
            fmt::print("after round {}: {} scans, {} data files\n", round, scans, files);
        }
        std::fflush(stdout);
        std::this_thread::sleep_for(std::chrono::seconds{1});
    }
}

} // namespace
} // namespace server

int main(int argc, char** argv) {
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { server::interrupted = 1; });
    try {
        server::serve(server::parse_arguments({argv + 1, argv + argc}));
        return 0;
    } catch (const common::bad_usage& failure) {
        fmt::print(stderr, "metrics-server: {}; --help lists the options\n",
                   icemetrics::printable(failure.what()));
        return 2;
    } catch (const std::exception& failure) {
        fmt::print(stderr, "metrics-server: {}\n", icemetrics::printable(failure.what()));
        return 1;
    }
}
