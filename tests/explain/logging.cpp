#include "samples.hpp"

#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace engine {

struct cache_report {
    int hits;
};

std::string to_json(const cache_report& report) {
    return fmt::format("{{\n  \"report-type\": \"cache\",\n  \"hits\": {}\n}}", report.hits);
}

struct bare_report {};

} // namespace engine

template <>
struct fmt::formatter<engine::cache_report> : fmt::formatter<int> {
    auto format(const engine::cache_report& report, fmt::format_context& context) const {
        return fmt::format_to(context.out(), "{} hits\n", report.hits);
    }
};

namespace {

std::string logged(const auto& report) {
    std::string log;
    im::logging_reporter{[&log](std::string_view line) { log += line; }}.report(report);
    return log;
}

} // namespace

TEST_CASE("a log line is a headline and then the wire JSON") {
    const im::scan_report scan = scan_with({{total_planning_duration, 12'000'000},
                                            {scanned_data_manifests, 20},
                                            {skipped_data_manifests, 0},
                                            {result_data_files, 3},
                                            {total_file_size_in_bytes, 90 * mebibyte}});
    CHECK(logged(scan) == "scan of prod.sales.orders: 90.0 MiB in 3 files, 20 of 20 manifests, "
                          "planned in 12.0 ms [no-manifest-pruned] " +
                              im::to_json(scan));
    CHECK(logged(commit_after(1)) ==
          "commit to prod.sales.orders: append, added 2 data files, 1 attempt, 250 ms " +
              im::to_json(commit_after(1)));
    const im::failure_report failure{"t", im::operation_kind::scan, "gone", 0,
                                     std::chrono::seconds{1}};
    CHECK(logged(failure) == "failed scan of t after 1.00 s: gone " + im::to_json(failure));
    CHECK(logged(im::any_report{scan}) == logged(scan));
}

TEST_CASE("an engine's own reports are logged with what their types offer") {
    CHECK(logged(engine::cache_report{4}) == R"(4 hits\n {"report-type":"cache","hits":4})");
    CHECK(logged(im::any_report{engine::cache_report{4}}) ==
          R"(custom report {"report-type":"cache","hits":4})");
    CHECK(logged(engine::bare_report{}) == R"(custom report {"report-type":"unknown"})");
}

TEST_CASE("a name can neither split a log line nor pose as its report") {
    const std::string line = logged(im::commit_report{"\n\xC2\x85{\"report-type\":\"x\"}"});
    CHECK(im::printable(line) == line);
    CHECK(line.substr(line.find('{')).starts_with(R"({"report-type":"commit-report")"));
}

TEST_CASE("the sink may be move-only, and is called by one thread at a time") {
    std::vector<std::string> lines;
    im::context<im::atomic_storage, im::logging_reporter> metrics{
        im::logging_reporter{[&lines, owned = std::make_unique<int>()](const std::string& line) {
            lines.push_back(line);
        }}};
    const auto scan_often = [&metrics] {
        for (int i = 0; i < 200; ++i)
            metrics.table("t").start_scan().finish([] { return im::scan_info{}; });
    };
    std::thread other{scan_often};
    scan_often();
    other.join();
    CHECK(lines.size() == 400);
}

TEST_CASE("an empty sink wants no report") {
    const im::logging_reporter none{std::function<void(std::string_view)>{}};
    CHECK(!none.wants<im::scan_report>());
    CHECK_NOTHROW(none.report(im::scan_report{}));
}

TEST_CASE("fmt formats the library's values, with a string's width and alignment") {
    CHECK(fmt::format("{}", scan_with({{result_data_files, 1}})) ==
          "scan of prod.sales.orders: 1 file");
    CHECK(fmt::format("[{:>8}]", im::filter::eq("id", 7)) == "[  id = 7]");
    CHECK(fmt::format("{} {} {}", result_data_files, im::unit::bytes, im::filter_op::ne) ==
          "result-data-files bytes not-eq");
    CHECK(fmt::format("{}", im::table_identifier{"prod", {"a\n"}, "t"}) == "prod.a\\n.t");
    CHECK(fmt::format("{}", im::error{"uri", "is empty"}) == "uri: is empty");
    CHECK(fmt::format("{}", im::findings(commit_after(2))[0]) == "The commit needed 1 retry.");
}
