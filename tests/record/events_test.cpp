#include "harness/core.hpp"

#include <map>

namespace {

using moved_counters = std::map<std::string_view, std::int64_t>;

/// The counters that `events` leaves above zero; a scan and a local must agree on them.
template <class Events>
moved_counters moved_by(Events events) {
    const kept<> metrics;
    const auto direct = metrics.table("t").start_scan();
    const auto through_local = metrics.table("t").start_scan();
    events(direct);
    events(through_local.local());
    const im::scan_report report = finished(direct, metrics);
    CHECK(report == finished(through_local, metrics));

    moved_counters moved;
    for (const scan_metric metric : im::all_metrics<scan_metric>)
        if (report.metrics[metric].value_or(0) != 0)
            moved[im::wire_name(metric)] = *report.metrics[metric];
    return moved;
}

} // namespace

TEST_CASE("manifest and skip events count by content") {
    const auto events = [](im::content of) {
        return moved_by([of](const auto& scan) {
            scan.manifests_listed(of, std::size_t{9});
            scan.manifest_scanned(of);
            for (int i = 0; i < 2; ++i) scan.manifest_skipped(of);
            for (int i = 0; i < 3; ++i) scan.file_skipped(of);
        });
    };
    CHECK(events(im::content::data) == moved_counters{{"total-data-manifests", 9},
                                                      {"scanned-data-manifests", 1},
                                                      {"skipped-data-manifests", 2},
                                                      {"skipped-data-files", 3}});
    CHECK(events(im::content::deletes) == moved_counters{{"total-delete-manifests", 9},
                                                         {"scanned-delete-manifests", 1},
                                                         {"skipped-delete-manifests", 2},
                                                         {"skipped-delete-files", 3}});
}

TEST_CASE("a deletion vector is indexed, but is no positional delete file") {
    const moved_counters moved = moved_by([](const auto& scan) {
        scan.delete_file_indexed(im::delete_kind::position);
        for (int i = 0; i < 2; ++i) scan.delete_file_indexed(im::delete_kind::equality);
        for (int i = 0; i < 4; ++i) scan.delete_file_indexed(im::delete_kind::deletion_vector);
    });
    CHECK(moved == moved_counters{{"indexed-delete-files", 7},
                                  {"positional-delete-files", 1},
                                  {"equality-delete-files", 2},
                                  {"dvs", 4}});
}

TEST_CASE("a delete file counts for each task, and a deletion vector by its own size") {
    const moved_counters moved = moved_by([](const auto& scan) {
        const std::vector<int> sizes{10};
        for (int i = 0; i < 3; ++i)
            scan.task_planned({.size_in_bytes = 100, .uncompacted = i == 0}, sizes, [](int size) {
                return im::planned_delete{.size_in_bytes = size, .record_count = 2};
            });
        scan.task_planned({.size_in_bytes = 100},
                          {{.size_in_bytes = 9999, .content_size_in_bytes = 4}});
    });
    CHECK(moved == moved_counters{{"result-data-files", 4},
                                  {"total-file-size-in-bytes", 400},
                                  {"result-delete-files", 4},
                                  {"total-delete-file-size-in-bytes", 34},
                                  {"result-delete-records", 6},
                                  {"uncompacted-data-files", 1}});
}

TEST_CASE("ranges may be views that cannot be iterated as const") {
    struct lazy_view {
        std::vector<int> sizes{1, 2};
        auto begin() { return sizes.begin(); }
        auto end() { return sizes.end(); }
    };
    const moved_counters moved = moved_by([](const auto& scan) {
        scan.task_planned({}, lazy_view{}, [](int size) { return im::planned_delete{size}; });
    });
    CHECK(moved.at("total-delete-file-size-in-bytes") == 3);
    CHECK(im::filter::in("x", lazy_view{}) == im::filter::in("x", {1, 2}));
}

TEST_CASE("an entry that removes a file counts as a file, with no bytes and no records") {
    const moved_counters moved = moved_by([](const auto& scan) {
        scan.task_planned({.size_in_bytes = 100, .record_count = 10});
        scan.task_planned({.size_in_bytes = 50, .record_count = 5});
        scan.task_planned({.size_in_bytes = 70, .record_count = 7, .removed = true});
    });
    CHECK(moved == moved_counters{{"result-data-files", 3},
                                  {"total-file-size-in-bytes", 150},
                                  {"result-data-records", 15}});
}
