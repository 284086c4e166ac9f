#include "workload.hpp"

#include "options.hpp"
#include "support/error.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <fstream>

namespace server {
namespace {

std::vector<plan::options> scans_in(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) return {plan::options{}};
    std::ifstream lines{file};
    if (!lines) plan::fail("cannot read {}", file.string());
    std::vector<plan::options> scans;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
        if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
        boost::json::error_code failure;
        const boost::json::value scan = boost::json::parse(line, failure);
        if (!scan.is_object()) plan::fail("{}:{}: not a JSON object", file.string(), number);
        plan::options& chosen = scans.emplace_back();
        if (const auto* filter = scan.get_object().if_contains("filter"))
            chosen.filter_json = boost::json::serialize(*filter);
        if (const auto* id = scan.get_object().if_contains("snapshot-id")) {
            if (!id->is_int64())
                plan::fail("{}:{}: snapshot-id is no integer", file.string(), number);
            chosen.snapshot_id = id->get_int64();
        }
    }
    return scans;
}

} // namespace

workload::workload(const std::filesystem::path& directory)
    : name(std::filesystem::canonical(directory).filename().string()),
      table(plan::load_table(directory)) {
    for (const plan::options& chosen : scans_in(directory / "scans.jsonl")) {
        plan::scan_request scan = plan::make_scan_request(table, chosen);
        if (scan.version) scans.push_back(std::move(scan));
    }
}

} // namespace server
