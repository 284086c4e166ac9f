#pragma once

#include "harness/heard_errors.hpp"

#include <icemetrics/icemetrics.hpp>

#include <doctest/doctest.h>

#include <atomic>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace im = icemetrics;
using strings = std::vector<std::string>;

constexpr const char* impl = "metrics-reporter-impl";
constexpr const char* rest_enabled = "rest-metrics-reporting-enabled";

/// What became of the reporters of one registered name.
struct tally {
    std::atomic<int> built{0};
    std::atomic<int> reports{0};
    std::atomic<int> closed{0};
    im::string_map properties;
};

struct tallying_reporter {
    tally* seen;

    void report(const im::scan_report&) const { ++seen->reports; }
    void close() const { ++seen->closed; }
};

inline void add_tallying(im::reporter_registry& registry, const char* name, tally& seen) {
    REQUIRE(registry.add(name, [&seen](const im::string_map& properties) {
        ++seen.built;
        seen.properties = properties;
        return tallying_reporter{&seen};
    }));
}

inline im::scan_report scan_of(std::string table) {
    return {.table_name = std::move(table)};
}

template <class Work>
void on_four_threads(Work work) {
    std::vector<std::thread> threads(4);
    for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::thread{work, i};
    for (std::thread& thread : threads) thread.join();
}
