#include "harness/core.hpp"

#include <map>
#include <tuple>
#include <unordered_map>

namespace {

im::commit_report committed(im::string_map summary) {
    const kept<> metrics;
    metrics.table("t").start_commit().finish(
        [&] { return im::commit_info{.summary = std::move(summary)}; });
    return only_report<im::commit_report>(metrics.reporter());
}

static_assert(im::all_metrics<commit_metric>.size() == 30);

} // namespace

TEST_CASE_TEMPLATE("a commit times all its attempts as one", Storage, COUNTING_STORAGES) {
    const kept<Storage> metrics;
    const auto commit = metrics.table("prod", {"sales"}, "orders").start_commit();
    for (int i = 0; i < 3; ++i) {
        commit.attempt();
        manual_clock::advance(10ns);
    }
    commit.add(commit_metric::manifests_kept, 0);
    commit.add("conflicts", 2);
    commit.finish([] {
        return im::commit_info{.snapshot_id = 5,
                               .sequence_number = 7,
                               .operation = "append",
                               .summary = {{"added-files-size", "64"}},
                               .metadata = {{"app", "x"}}};
    });
    CHECK(im::to_json(only_report<im::commit_report>(metrics.reporter())) ==
          R"({"report-type":"commit-report","table-name":"prod.sales.orders","snapshot-id":5,)"
          R"("sequence-number":7,"operation":"append","metrics":{)"
          R"("total-duration":{"count":1,"time-unit":"nanoseconds","total-duration":30},)"
          R"("attempts":{"unit":"count","value":3},)"
          R"("added-files-size-bytes":{"unit":"bytes","value":64},)"
          R"("manifests-kept":{"unit":"count","value":0},)"
          R"("conflicts":{"unit":"count","value":2}},"metadata":{"app":"x"}})");
}

TEST_CASE("summary keys that only newer Java versions write have their metrics") {
    const im::commit_report report = committed({{"added-dvs", "1"},
                                                {"removed-dvs", "2"},
                                                {"manifests-created", "3"},
                                                {"manifests-replaced", "4"},
                                                {"manifests-kept", "5"},
                                                {"entries-processed", "6"}});
    CHECK(report.metrics[commit_metric::added_dvs] == 1);
    CHECK(report.metrics[commit_metric::removed_dvs] == 2);
    CHECK(report.metrics[commit_metric::manifests_created] == 3);
    CHECK(report.metrics[commit_metric::manifests_replaced] == 4);
    CHECK(report.metrics[commit_metric::manifests_kept] == 5);
    CHECK(report.metrics[commit_metric::manifest_entries_processed] == 6);
}

TEST_CASE("a summary value that is absent or no integer gives no metric") {
    const auto read = [](std::string_view text) {
        return committed({{"added-records", text}}).metrics[commit_metric::added_records];
    };
    for (const char* bad : {"", "1.0", "1e3", " 1", "1 ", "0x1", "+", "+-1", "9223372036854775808"})
        CHECK(!read(bad));
    CHECK(read("+7") == 7);
    CHECK(read("007") == 7);
    CHECK(read("-9223372036854775808") == INT64_MIN);

    const im::commit_report bare = committed({{"attempts", "4"}, {"", "1"}});
    CHECK(!bare.metrics[commit_metric::added_records]);
    CHECK(!bare.metrics[commit_metric::attempts]);
}

TEST_CASE("a summary is any range of string pairs") {
    const im::string_map expected{{"k", "v"}};
    CHECK(im::commit_info{.summary = std::map<std::string, std::string>{{"k", "v"}}}.summary ==
          expected);
    CHECK(im::string_map{std::unordered_map<std::string_view, const char*>{{"k", "v"}}} ==
          expected);
    CHECK(im::string_map{std::vector<std::tuple<std::string, std::string>>{{"k", "v"}}} ==
          expected);
}

TEST_CASE("a string map keeps the order of first insertion and the last value, at any size") {
    im::string_map map;
    for (int pass = 0; pass < 2; ++pass)
        for (int i = 0; i < 3000; ++i) map.set(std::to_string(i), std::to_string(i + pass));
    REQUIRE(map.size() == 3000);
    int wrong = 0;
    for (int i = 0; const auto& [key, value] : map)
        wrong += key != std::to_string(i) || map.get(key) != std::to_string(++i);
    CHECK(wrong == 0);
    CHECK(!map.contains("3000"));
    CHECK(im::string_map{{"a", "1"}, {"b", "2"}} == im::string_map{{"b", "2"}, {"a", "1"}});
    CHECK(im::string_map{{"a", "1"}} != im::string_map{{"a", "1"}, {"b", "2"}});
}

TEST_CASE("a failed operation reports its attempts and time so far") {
    const kept<> metrics;
    const auto commit = metrics.table("c", {"n"}, "t").start_commit();
    commit.attempt();
    commit.attempt();
    manual_clock::advance(8ns);
    commit.fail("conflict");
    commit.finish(any_commit);
    metrics.table("t").start_scan().fail("gone");

    const auto failures = metrics.reporter().reports<im::failure_report>();
    REQUIRE(metrics.reporter().size() == 2);
    CHECK(im::to_json(failures.at(0)) ==
          R"({"report-type":"failure-report","table-name":"c.n.t","kind":"commit",)"
          R"("reason":"conflict","attempts":2,"duration-nanoseconds":8})");
    CHECK(failures.at(1) == im::failure_report{.table_name = "t", .reason = "gone"});
}
