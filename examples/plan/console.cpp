#include "console.hpp"

#include <icemetrics/icemetrics.hpp>

#include <cstdio>
#include <string>

namespace plan {
namespace {

void print_result(const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stdout); // main checks the stream for errors
}

} // namespace

void console_reporter::report(const icemetrics::scan_report& scan) const {
    print_result(json ? icemetrics::to_json(scan) + '\n' : icemetrics::explain(scan));
}

void console_reporter::report(const icemetrics::commit_report& commit) const {
    // Commits come many at a time, so a blank line follows each explanation.
    print_result((json ? icemetrics::to_json(commit) : icemetrics::explain(commit)) + '\n');
}

void print_notice(std::string_view message) {
    std::fprintf(stderr, "icemetrics-plan: %s\n", icemetrics::printable(message).c_str());
}

} // namespace plan
