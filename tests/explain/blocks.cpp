#include "samples.hpp"

#include <algorithm>
#include <numeric>

TEST_CASE("a scan is explained") {
    im::scan_report report = scan_with({{total_planning_duration, 1'840'000'000},
                                        {manifest_read_duration, 1'500'000'000},
                                        {manifest_filter_duration, 212'000'000},
                                        {scanned_data_manifests, 200},
                                        {skipped_data_manifests, 800},
                                        {result_data_files, 3000},
                                        {skipped_data_files, 1},
                                        {total_file_size_in_bytes, 19542101197},
                                        {result_data_records, 48'000'000},
                                        {uncompacted_data_files, 2100},
                                        {indexed_delete_files, 12},
                                        {equality_delete_files, 8},
                                        {positional_delete_files, 0},
                                        {dvs, 4},
                                        {scanned_delete_manifests, 1},
                                        {skipped_delete_manifests, 2},
                                        {result_delete_files, 900},
                                        {total_delete_file_size_in_bytes, 5 * mebibyte},
                                        {result_delete_records, 1200}});
    report.projected_field_names = {"id", "ts"};
    report.metrics.set("cached", im::counter_result{im::unit::bytes, 4096});
    report.metadata = {{"engine", "demo"}};
    CHECK(im::explain(report) == R"(Scan of prod.sales.orders
  snapshot   0, schema 0
  filter     id = 7
  columns    id, ts
  planning   1.84 s (reading manifests 1.50 s, filtering 212 ms)
  manifests  ████░░░░░░░░░░░░░░░░  200 of 1,000 scanned, 80% pruned
  files      ███████████████████░  3,000 of 3,001 kept, <1% pruned within scanned manifests
  to read    18.2 GiB in 3,000 files, 6.2 MiB on average
             48,000,000 records, 2,100 files not yet compacted
  deletes    12 files (8 equality, 4 deletion vectors), 1 of 3 manifests scanned
  to merge   5.0 MiB in 900 delete file reads, 0.3 for each data file, 1,200 records
  other      cached 4.0 KiB
  metadata   engine=demo
  ! Many small files: 3,000 files average 6.2 MiB.
    Each file costs a request and a task. Compact them, or write larger ones.
  ! Planning took 1.84 s, for 200 manifests.
    Each manifest is a file to fetch. Rewrite them into fewer.
)");
}

TEST_CASE("an explanation says only what the report shows") {
    CHECK(im::explain(scan_with({}, {})) == R"(Scan of prod.sales.orders
  snapshot   0, schema 0
  filter     (no filter)
)");
    const std::string unfiltered =
        im::explain(scan_with({{scanned_data_manifests, 3}, {skipped_data_manifests, 1}}, {}));
    CHECK(unfiltered.ends_with("3 of 4 scanned, 25% without live files\n"));
    CHECK(
        im::explain(scan_with({{scanned_data_manifests, 3}})).ends_with("manifests  3 scanned\n"));
}

TEST_CASE("a commit and a failure are explained") {
    im::commit_report commit = commit_after(2);
    commit.metrics.set(im::commit_metric::added_files_size_bytes, 5 * mebibyte);
    commit.metrics.set(im::commit_metric::added_delete_files, 1);
    commit.metrics.set(im::commit_metric::added_dvs, 1);
    commit.metrics.set(im::commit_metric::total_records, 1000);
    commit.metrics.set(im::commit_metric::manifests_kept, 4);
    CHECK(im::explain(commit) == R"(Commit to prod.sales.orders
  operation  append
  snapshot   0, sequence number 0
  took       250 ms, 2 attempts
  added      5.0 MiB: 2 data files
             1 delete file (1 deletion vector)
  table now  1,000 records
  manifests  4 kept
  ! The commit needed 1 retry.
    The usual cause is another writer that committed to the table at the same time.
)");
    CHECK(im::explain(im::failure_report{"t", im::operation_kind::commit, "conflict", 4,
                                         std::chrono::seconds{2}}) == R"(Failed commit to t
  reason     conflict
  after      2.00 s, 4 attempts
)");
}

TEST_CASE("a failed scan is explained as far as it got") {
    const im::failure_report failure{.table_name = "t",
                                     .reason = "cancelled",
                                     .duration = std::chrono::seconds{40},
                                     .metadata = {{"query-id", "q1"}},
                                     .scan = scan_with({{total_data_manifests, 9000},
                                                        {scanned_data_manifests, 3000},
                                                        {skipped_data_manifests, 1000},
                                                        {result_data_files, 1},
                                                        {total_file_size_in_bytes, 5 * mebibyte}},
                                                       im::filter::not_null("id"))};
    const std::string text = im::explain(failure);
    CHECK(text.starts_with(R"(Failed scan of t
  reason     cancelled
  after      40.0 s
  reached    4,000 of 9,000 manifests (44%)
  snapshot   0, schema 0
  filter     id IS NOT NULL
)"));
    CHECK(text.ends_with("  to read    5.0 MiB in 1 file\n  metadata   query-id=q1\n"));
}

TEST_CASE("no name puts a control character or a line into an explanation") {
    const auto explained = [](const std::string& name) {
        im::scan_report scan{.table_name = name,
                             .filter = im::filter::eq(im::term::transformed(name, name), name),
                             .projected_field_names = {name},
                             .metadata = {{name, name}}};
        scan.metrics.set(name, im::custom_metric{im::counter_result{}, std::nullopt, name});
        scan.metrics.set(total_planning_duration, 1);
        im::table_summary table{name};
        table.add(scan, name);
        return im::explain(scan) + im::explain(table) +
               im::explain(im::commit_report{.table_name = name, .operation = name}) +
               im::explain(im::failure_report{.table_name = name, .reason = name});
    };
    std::string text = explained("a\n\x1B[2J\xC2\x9B\xFF");
    CHECK(std::ranges::count(text, '\n') == std::ranges::count(explained("a"), '\n'));
    std::erase(text, '\n');
    CHECK(im::printable(text) == text);
}

TEST_CASE("a huge report still has a compact explanation") {
    std::vector<int> ids(1000);
    std::iota(ids.begin(), ids.end(), 1);
    im::scan_report report = scan_with({}, im::filter::in("id", ids));
    CHECK(im::explain(report).ends_with("id IN (1, 2, 3, 4, 5, ... 995 more)\n"));

    for (const int id : ids) report.filter = report.filter || im::filter::eq("表", id);
    report.projected_field_names.assign(1000, "name");
    report.table_name.assign(100'000, 'x');
    CHECK(im::explain(report).size() < 1000);
}
