// Serves /metrics on loopback while it plans scans of Iceberg tables, until it is interrupted.
#include "engine.hpp"
#include "workload.hpp"

#include <icemetrics/icemetrics.hpp>
#include <icemetrics/prometheus.hpp>

#include <fmt/format.h>
#include <prometheus/exposer.h>

#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <list>
#include <optional>
#include <thread>

namespace server {
namespace {

namespace im = icemetrics;

constexpr const char* usage = R"(usage: metrics-server [--port N] [--rounds N] TABLE_DIR...

Plans the tables' scans once a second, and serves their metrics on 127.0.0.1.

  --port N    listen on this port (default: 9464; 0 takes any free one)
  --rounds N  stop planning after N rounds, but go on serving
)";

struct arguments {
    std::uint16_t port = 9464;
    std::uint64_t rounds = UINT64_MAX;
    std::vector<std::string_view> tables;
};

bool read_number(std::string_view text, auto& number) {
    const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc{} && stop == text.data() + text.size();
}

std::optional<arguments> parse_arguments(const std::vector<std::string_view>& words) {
    arguments parsed;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        if (!word.starts_with('-')) {
            parsed.tables.push_back(word);
            continue;
        }
        const std::string_view value = ++i < words.size() ? words[i] : "";
        const bool understood = (word == "--port" && read_number(value, parsed.port)) ||
                                (word == "--rounds" && read_number(value, parsed.rounds));
        if (!understood) return std::nullopt;
    }
    if (parsed.tables.empty()) return std::nullopt;
    return parsed;
}

volatile std::sig_atomic_t interrupted = 0;

void serve(const arguments& chosen) {
    std::list<workload> workloads;
    for (const std::string_view directory : chosen.tables) workloads.emplace_back(directory);

    // The host owns the registry and the server; the library only adds series.
    const auto registry = std::make_shared<prometheus::Registry>();
    prometheus::Exposer exposer{fmt::format("127.0.0.1:{}", chosen.port)};
    exposer.RegisterCollectable(registry);
    const im::context<im::per_thread_storage, im::prometheus_reporter> metrics{
        im::prometheus_reporter{*registry, {.all_series = true}},
        // Deletion vectors belong to format version 3, and a past commit cannot be timed.
        {.unsupported = {im::scan_metric::dvs, im::commit_metric::total_duration}}};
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
    const auto chosen = server::parse_arguments({argv + 1, argv + argc});
    if (!chosen) {
        std::fputs(server::usage, stderr);
        return 2;
    }
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { server::interrupted = 1; });
    try {
        server::serve(*chosen);
        return 0;
    } catch (const std::exception& failure) {
        fmt::print(stderr, "metrics-server: {}\n", icemetrics::printable(failure.what()));
        return 1;
    }
}
