#include "harness/core.hpp"
#include "plugin.hpp"

#include <dlfcn.h>

#include <array>
#include <barrier>
#include <cstdlib>

TEST_CASE("one scan is counted from two plugins, which are unloaded before its threads exit") {
    const std::array paths{std::getenv("FIRST_PLUGIN"), std::getenv("SECOND_PLUGIN")};
    std::vector<void*> plugins;
    std::vector<decltype(&count_in_plugin)> entries;
    for (const char* path : paths) {
        plugins.push_back(dlopen(path, RTLD_NOW | RTLD_LOCAL));
        REQUIRE(plugins.back() != nullptr);
        entries.push_back(
            reinterpret_cast<decltype(&count_in_plugin)>(dlsym(plugins.back(), "count_in_plugin")));
    }
    REQUIRE(plugins[0] != plugins[1]);

    const host_metrics metrics;
    const auto scan = metrics.table("t").start_scan();
    std::barrier turn{4};
    on_threads(4, [&](int index) {
        for (int round = 0; round < 10; ++round)
            entries[static_cast<std::size_t>(index + round) % 2](scan, 1000);
        turn.arrive_and_wait();
        if (index == 0)
            for (void* plugin : plugins) dlclose(plugin);
        turn.arrive_and_wait();
        scan.file_skipped(im::content::data);
    });
    for (const char* path : paths) CHECK(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr);

    scan.finish(any_scan);
    const auto report = only_report<im::scan_report>(metrics.reporter());
    CHECK(report.metrics[scan_metric::skipped_data_files] == 40'004);
    CHECK(report.metrics[scan_metric::skipped_delete_files] == 40'000);
    CHECK(report.metrics["from-plugins"] == 40'000);
}

TEST_CASE("a scan ends with a local and a timing open, after a plugin that had its own is gone") {
    const host_metrics metrics;
    const auto scan = metrics.table("t").start_scan();
    const auto local = scan.local();
    void* plugin = dlopen(std::getenv("FIRST_PLUGIN"), RTLD_NOW | RTLD_LOCAL);
    REQUIRE(plugin != nullptr);
    reinterpret_cast<decltype(&time_in_plugin)>(dlsym(plugin, "time_in_plugin"))(scan);
    dlclose(plugin);
    REQUIRE(dlopen(std::getenv("FIRST_PLUGIN"), RTLD_NOW | RTLD_NOLOAD) == nullptr);

    const auto step = scan.time("in-host");
    scan.finish(any_scan);
    const auto report = only_report<im::scan_report>(metrics.reporter());
    CHECK(report.metrics.timer("in-plugin")->count == 1);
    CHECK(report.metrics.timer("in-host")->count == 1);
    CHECK(report.metadata.contains("incomplete"));
}

TEST_CASE("the host reads a report that a library with hidden visibility made") {
    const host_metrics metrics;
    scan_in_plugin(metrics);
    CHECK(only_report<im::scan_report>(metrics.reporter()).table_name == "from a plugin");
    CHECK(metrics.reporter().reports<im::commit_report>().empty());
}
