// A planner and a commit loop, compiled with and without their instrumentation.
// With -DPLANT_CLOCK_READ it holds a fault that the comparison must find.
#include <icemetrics/core.hpp>

#include <span>

#ifdef INSTRUMENTED
#define METRICS(...) __VA_ARGS__
#else
#define METRICS(...)
#endif

namespace im = icemetrics;
using metrics_t = im::context<>;

struct data_file {
    long low, high, size, records;
    std::span<const long> delete_sizes;
};

struct manifest {
    long low, high;
    std::span<const data_file> files;
};

struct stray_reporter {
    void report(const im::scan_report&);
};

struct engine {
    long snapshot_id = 0;
    METRICS([[no_unique_address]] metrics_t metrics{};)
    METRICS([[no_unique_address]] im::declared_counter<metrics_t> hits =
                metrics.declare_counter("hits");)
};
static_assert(sizeof(engine) == sizeof(long));

namespace {

constexpr long plan(const engine& self, std::span<const manifest> manifests, long key,
                    const data_file** tasks) {
    METRICS(auto orders = self.metrics.table("prod", {"sales"}, "orders");)
    METRICS(auto scan = orders.start_scan();)
    METRICS(scan.manifests_listed(im::content::data, manifests.size());)
    long bytes = 0;
    for (const manifest& each : manifests) {
        if (key < each.low || key > each.high) {
            METRICS(scan.manifest_skipped(im::content::data);)
            continue;
        }
        METRICS(auto local = scan.local();)
        METRICS(auto reading = local.time(im::scan_metric::manifest_read_duration);)
        METRICS(local.manifest_scanned(im::content::data);)
        for (const data_file& file : each.files) {
            if (key < file.low || key > file.high) {
                METRICS(local.file_skipped(im::content::data);)
                continue;
            }
            *tasks++ = &file;
            bytes += file.size;
            METRICS(local.task_planned({.size_in_bytes = file.size, .record_count = file.records},
                                       file.delete_sizes,
                                       [](long size) { return im::planned_delete{size}; });)
            METRICS(scan.add("cache-hits", 1U);)
            METRICS(scan.add(self.hits, file.size);)
            METRICS(local.deletes_applied(file.delete_sizes,
                                          [](long size) { return im::planned_delete{size}; });)
        }
    }
    METRICS(static_assert(!decltype(scan)::enabled());)
    METRICS(scan.stop_timer();)
    METRICS(scan.finish([&] {
        return im::scan_info{.snapshot_id = self.snapshot_id,
                             .projected_field_names = {"id"},
                             .filter = im::filter::eq("id", key)};
    });)
    METRICS(orders.start_scan(stray_reporter{}).fail("never mind");)
    return bytes + self.snapshot_id;
}

template <class TryCommit>
constexpr int commit_with_retries([[maybe_unused]] const engine& self, TryCommit try_commit) {
    METRICS(auto commit = self.metrics.table("orders").start_commit();)
    int tries = 0;
    do {
        METRICS(commit.attempt();)
        METRICS(commit.set(im::commit_metric::total_records, tries);)
    } while (!try_commit(++tries));
    METRICS(commit.finish([&] {
        return im::commit_info{.operation = "append", .summary = {{"added-records", "1"}}};
    });)
    METRICS(self.metrics.flush();)
    return tries;
}

constexpr data_file sample_files[]{{0, 9, 100, 1, {}}, {10, 19, 200, 1, {}}};
constexpr manifest sample_manifests[]{{0, 19, sample_files}, {20, 29, {}}};
static_assert([] {
    const data_file* tasks[2]{};
    return plan(engine{}, sample_manifests, 12, tasks) == 200 && tasks[0] == &sample_files[1];
}());
static_assert(commit_with_retries(engine{}, [](int tries) { return tries == 3; }) == 3);

} // namespace

bool swap_metadata_pointer(int attempt);

long plan_scan(const engine& self, std::span<const manifest> manifests, long key,
               const data_file** tasks) {
#ifdef PLANT_CLOCK_READ
    static_cast<void>(std::chrono::steady_clock::now());
#endif
    return plan(self, manifests, key, tasks);
}

int commit(const engine& self) {
    return commit_with_retries(self, swap_metadata_pointer);
}
