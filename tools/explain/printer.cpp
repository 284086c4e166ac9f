#include "printer.hpp"

#include "summary_json.hpp"

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <utility>
#include <variant>

namespace explain {
namespace {

namespace im = icemetrics;

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout); // main checks the stream for errors
}

void print_json(std::string json) {
    print(im::printable_json(std::move(json)) += '\n');
}

} // namespace

template <im::builtin_report Report>
void printer::take_one(const Report& report, std::string_view, std::string_view origin) {
    if (!options_->summary)
        return options_->json ? print_json(im::to_json(report)) : print_block(im::explain(report));
    im::table_summary& table = tables_[report.table_name];
    if constexpr (std::same_as<Report, im::scan_report>)
        table.add(report, origin);
    else
        table.add(report);
}

void printer::take_one(const im::unknown_report& report, std::string_view json, std::string_view) {
    if (options_->summary)
        ++unknown_reports_;
    else if (!options_->json)
        print_block(fmt::format("Report of the unknown type '{}'\n", im::printable(report.type)));
    else if (options_->sanitize) // there is no telling where its literals are
        print_json(boost::json::serialize(boost::json::object{{"report-type", report.type}}));
    else
        print_json(std::string{json});
}

void printer::take(im::parsed_report& report, std::string_view json, std::string_view origin) {
    if (auto* scan = std::get_if<im::scan_report>(&report); scan && options_->sanitize)
        scan->filter = im::mask(scan->filter);
    std::visit([&](const auto& typed) { take_one(typed, json, origin); }, report);
}

void printer::finish() {
    for (auto& [name, table] : tables_) {
        table.table_name = name;
        options_->json ? print_json(summary_json(table)) : print_block(im::explain(table));
    }
    if (unknown_reports_ > 0)
        print_notice(fmt::format("reports of unknown types, left out: {}", unknown_reports_));
}

void printer::print_block(std::string_view block) {
    if (std::exchange(any_block_, true)) print("\n");
    print(block);
}

void print_notice(std::string_view message) {
    std::fflush(stdout); // so that a terminal shows both in order
    std::fprintf(stderr, "icemetrics-explain: %s\n", im::printable(message).c_str());
}

} // namespace explain
