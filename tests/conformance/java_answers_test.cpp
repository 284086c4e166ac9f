// The core against Java's recorded answers. The scans are in the planner's suite.
#include "harness/core.hpp"

#include <icemetrics/json.hpp>

#include <boost/json.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace json = boost::json;

namespace {

std::filesystem::path fixtures() {
    const char* folder = std::getenv("ICEMETRICS_FIXTURES");
    REQUIRE(folder != nullptr);
    return folder;
}

std::vector<json::object> recorded(const std::filesystem::path& path) {
    std::ifstream in{path};
    std::vector<json::object> lines;
    for (std::string line; std::getline(in, line);) lines.push_back(json::parse(line).as_object());
    return lines;
}

/// The cases that depend on the clock give it in UTC.
std::chrono::system_clock::time_point clock_of(const json::object& masking) {
    using namespace std::chrono;
    if (!masking.contains("now")) return sys_days{2026y / December / 25};
    std::istringstream in{std::string{masking.at("now").as_string()}};
    std::array<int, 6> part{};
    for (int& each : part) (in >> each).ignore();
    return sys_days{year{part[0]} / part[1] / part[2]} + hours{part[3]} + minutes{part[4]} +
           seconds{part[5]};
}

} // namespace

TEST_CASE("every recorded filter is masked as Java masked it") {
    const auto cases = recorded(fixtures() / "sanitize.jsonl");
    CHECK(cases.size() > 100);
    for (const json::object& each : cases) {
        const im::result<im::filter> plain = im::parse_filter(json::serialize(each.at("filter")));
        REQUIRE(plain);
        CHECK(im::to_json(im::mask(*plain, im::masking::as_java, clock_of(each))) ==
              json::serialize(each.at("sanitized")));
    }
}

TEST_CASE("every recorded commit is written byte for byte as Java wrote it") {
    int compared = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator{fixtures()}) {
        if (file.path().filename() != "commits.jsonl") continue;
        const std::string table = file.path().parent_path().filename().string();
        for (const json::object& each : recorded(file.path())) {
            const json::value& java = each.at("report");
            if (java.is_null()) continue; // Java 1.4.2 does not report a manifest rewrite
            const auto strings = [](const json::value& object) {
                return json::value_to<std::map<std::string, std::string>>(object);
            };

            const kept<> metrics;
            const auto commit = metrics.table("rest", {"db"}, table).start_commit();
            for (auto left = each.at("attempts").as_int64(); left > 0; --left) commit.attempt();
            manual_clock::advance(std::chrono::nanoseconds{
                java.at_pointer("/metrics/total-duration/total-duration").as_int64()});
            commit.finish([&] {
                return im::commit_info{.snapshot_id = each.at("snapshot-id").as_int64(),
                                       .sequence_number = each.at("sequence-number").as_int64(),
                                       .operation = std::string{each.at("operation").as_string()},
                                       .summary = strings(each.at("summary")),
                                       .metadata = strings(java.at("metadata"))};
            });
            CHECK(im::to_json(only_report<im::commit_report>(metrics.reporter())) ==
                  json::serialize(java));
            ++compared;
        }
    }
    CHECK(compared > 110);
}
