// Stands for an engine that is built as C++11. It prints the report of one scan.
#include <icemetrics/icemetrics.h>

#include <cstdio>
#include <memory>

static_assert(__cplusplus == 201103L, "this file shows that C++11 is enough");

namespace {

template <class Handle>
std::unique_ptr<Handle, void (*)(Handle*)> own(Handle* handle, void (*release)(Handle*)) {
    return {handle, release};
}

void plan(icemetrics_table* table) {
    const auto scan = own(icemetrics_scan_start(table), icemetrics_scan_free);
    icemetrics_scan_manifests_listed(scan.get(), ICEMETRICS_DATA, 2);
    icemetrics_scan_manifest_skipped(scan.get(), ICEMETRICS_DATA);
    icemetrics_scan_manifest_scanned(scan.get(), ICEMETRICS_DATA);
    icemetrics_scan_file_skipped(scan.get(), ICEMETRICS_DATA);
    const icemetrics_file file = {sizeof file, 4096, 0, 0};
    icemetrics_scan_task_planned(scan.get(), &file, nullptr, 0);

    icemetrics_scan_info info = {};
    info.struct_size = sizeof info;
    info.snapshot_id = 42;
    icemetrics_scan_finish(scan.get(), &info);
}

} // namespace

int main() {
    icemetrics_options options = {};
    options.struct_size = sizeof options;
    options.on_report = [](void*, const char* json, size_t, icemetrics_report*) {
        std::puts(json);
    };
    icemetrics_error error;
    const auto metrics = own(icemetrics_context_open(&options, &error), icemetrics_context_free);
    if (!metrics) std::fprintf(stderr, "no metrics: %s\n", error.message); // planning goes on

    const icemetrics_text level = icemetrics_str("sales");
    const auto orders = own(icemetrics_table_open(metrics.get(), icemetrics_str("prod"), &level, 1,
                                                  icemetrics_str("orders"), nullptr),
                            icemetrics_table_free);
    plan(orders.get());
}
