#include "printer.hpp"

#include "digest/views.hpp"
#include "summary_json.hpp"

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>
#include <utility>
#include <variant>

namespace explain {
namespace {

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout); // main checks the stream for errors
}

void print_json(std::string json) {
    print(im::printable_json(std::move(json)) += '\n');
}

void write_page(const std::string& path, std::string_view page) {
    if (path == "-") return print(page);
    std::ofstream file{path, std::ios::binary};
    if (!(file << page << std::flush))
        throw std::system_error{errno, std::generic_category(), path};
}

} // namespace

template <im::builtin_report Report>
void printer::take_known(Report& report, const place& where, std::optional<log_time> time) {
    constexpr bool is_scan = std::same_as<Report, im::scan_report>;
    if (options_->digest) return digest_.add(report, where, time); // which shows no literal
    if constexpr (is_scan)
        if (options_->sanitize) report.filter = im::mask(report.filter);
    if constexpr (std::same_as<Report, im::failure_report>)
        if (options_->sanitize && report.scan) report.scan->filter = im::mask(report.scan->filter);
    if (!options_->summary)
        return options_->json ? print_json(im::to_json(report)) : print_block(im::explain(report));
    im::table_summary& table = tables_[report.table_name];
    if constexpr (is_scan)
        table.add(report, fmt::format("{}:{}", where.file, where.line));
    else
        table.add(report);
}

void printer::take_unknown(const im::unknown_report& report, std::string_view json) {
    if (options_->summary || options_->digest)
        ++unknown_reports_;
    else if (!options_->json)
        print_block(fmt::format("Report of the unknown type '{}'\n", im::printable(report.type)));
    else if (options_->sanitize) // there is no telling where its literals are
        print_json(boost::json::serialize(boost::json::object{{"report-type", report.type}}));
    else
        print_json(std::string{json});
}

void printer::take(im::parsed_report& report, std::string_view text, const place& where,
                   std::optional<log_time> time) {
    std::visit(
        [&]<class Report>(Report& typed) {
            if constexpr (im::builtin_report<Report>)
                take_known(typed, where, time);
            else
                take_unknown(typed, text);
        },
        report);
}

void printer::finish() {
    if (options_->digest) print_digest();
    for (auto& [name, table] : tables_) {
        table.table_name = name;
        options_->json ? print_json(summary_json(table)) : print_block(im::explain(table));
    }
    if (unknown_reports_ > 0)
        print_notice(fmt::format("reports of unknown types, left out: {}", unknown_reports_));
}

void printer::print_digest() {
    if (options_->html)
        write_page(*options_->html, digest_html(digest_, options_->top));
    else if (options_->json)
        print_json(digest_json(digest_, options_->top));
    else
        print(digest_text(digest_, options_->top));
    if (digest_.forgotten_tables() > 0)
        print_notice(fmt::format("tables that cost least, forgotten to bound memory: {}",
                                 digest_.forgotten_tables()));
    if (!digest_.shapes().is_exact())
        print_notice("there are too many filter shapes to keep, so their totals may be too low");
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
