#include "samples.hpp"

using std::chrono::milliseconds;

TEST_CASE("percentiles are by nearest rank, to three digits, and the longest is exact") {
    im::duration_histogram times;
    CHECK(!times.percentile(50));
    for (int ms = 2000; ms > 0; --ms) times.add(milliseconds{ms});
    times.add(milliseconds{-1});
    CHECK(times.count() == 2000);
    CHECK(times.percentile(0) == milliseconds{1});
    CHECK(times.percentile(7) == milliseconds{140});
    CHECK(times.percentile(61.7) == milliseconds{1230});
    times.add(std::chrono::nanoseconds{INT64_MAX});
    times.add(std::chrono::nanoseconds{INT64_MAX});
    CHECK(times.percentile(99.95) == std::chrono::nanoseconds{9'220'000'000'000'000'000});
    CHECK(times.percentile(100) == std::chrono::nanoseconds{INT64_MAX});
}

TEST_CASE("a summary divides sums, and keeps the worst scans") {
    im::table_summary table{"orders"};
    const auto add = [&table](std::int64_t ms, std::int64_t scanned, std::int64_t skipped) {
        table.add(scan_with({{total_planning_duration, ms * 1'000'000},
                             {scanned_data_manifests, scanned},
                             {skipped_data_manifests, skipped},
                             {total_file_size_in_bytes, (50 - ms) * mebibyte}}),
                  fmt::format("q{}", ms));
    };
    add(20, 0, 1);
    add(10, 90, 0);
    add(40, 0, 8);
    add(30, 0, 1);
    table.add(commit_after(1));
    table.add(commit_after(3));
    table.add(im::failure_report{.kind = im::operation_kind::commit});
    CHECK(im::explain(table) == R"(Table orders
  scans      4
  planning   p50 20.0 ms, p90 40.0 ms, p99 40.0 ms, max 40.0 ms
  manifests  ██████████████████░░  90 of 100 scanned, 10% pruned
  to read    100.0 MiB
  slowest    40.0 ms    10.0 MiB  q40  id = 7
             30.0 ms    20.0 MiB  q30  id = 7
             20.0 ms    30.0 MiB  q20  id = 7
  largest    10.0 ms    40.0 MiB  q10  id = 7
             20.0 ms    30.0 MiB  q20  id = 7
             30.0 ms    20.0 MiB  q30  id = 7
  commits    2 with 2 retries, and 1 failed
  took       p50 250 ms, p90 250 ms, p99 250 ms, max 250 ms
  ! no-manifest-pruned: 1 scan
  ! commit-retried: 1 commit
)");
}

TEST_CASE("a summary neither overflows nor takes what is absent for zero") {
    im::table_summary table;
    im::scan_report untimed = scan_with({{result_data_files, INT64_MAX}});
    untimed.metrics.set(total_planning_duration, im::timer_result{});
    table.add(untimed);
    table.add(untimed);
    table.add(im::commit_report{});
    CHECK(table.result_files == INT64_MAX);
    CHECK(table.planning.count() == 0);
    CHECK(!table.result_bytes);
    CHECK(!table.retries);
    CHECK(table.slowest.empty());
}

TEST_CASE("a summary has the deletes, and the totals of the latest commit that had any") {
    using enum im::commit_metric;
    im::table_summary table{"orders"};
    for (const std::int64_t number : {2, 3, 1}) {
        im::commit_report report{.sequence_number = number};
        for (const auto metric : {total_data_files, total_delete_files, added_delete_files})
            report.metrics.set(metric, 10 * number);
        table.add(report);
        table.add(scan_with({{result_delete_files, 5}, {total_delete_file_size_in_bytes, 100}}));
    }
    table.add(im::commit_report{.sequence_number = 4});
    CHECK(im::explain(table) == R"(Table orders
  scans      3
  to merge   300 B in 15 delete file reads
  commits    4
  added      60 delete files
  table now  30 data files
             30 delete files
)");
}
