// icemetrics-explain: reads the reports of any Iceberg client, and says what they show.

#include "common/command_line.hpp"
#include "input/record_reader.hpp"
#include "options.hpp"
#include "printer.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <span>
#include <string>

namespace explain {
namespace {

struct tally {
    bool any_report = false;
    bool any_problem = false;
};

tally read_file(const std::string& path, const std::string& name, printer& out) {
    tally seen;
    const auto on_report = [&](line_number line, auto& report, std::string_view json) {
        seen.any_report = true;
        out.take(report, json, fmt::format("{}:{}", name, line));
    };
    const auto on_problem = [&](line_number line, std::string_view cause) {
        seen.any_problem = true;
        print_notice(fmt::format("{}:{}: {}", name, line, cause));
    };
    try {
        record_reader{path, {on_report, on_problem}}.read_all();
    } catch (const std::exception& failure) {
        seen.any_problem = true;
        print_notice(fmt::format("{}: {}", name, failure.what()));
    }
    return seen;
}

/// False if anything was wrong. Among several files, one without a report is only remarked on.
bool run(const options& chosen) {
    printer out{chosen};
    tally all;
    for (const std::string& path : chosen.files) {
        const std::string name = path == "-" ? "<stdin>" : path;
        const tally seen = read_file(path, name, out);
        if (!seen.any_report && !seen.any_problem) print_notice(name + ": no report found");
        all = {all.any_report || seen.any_report, all.any_problem || seen.any_problem};
    }
    out.finish();
    return all.any_report && !all.any_problem;
}

} // namespace
} // namespace explain

int main(int count, char** arguments) try {
    const auto options = explain::parse_options({arguments + (count > 0), arguments + count});
    const bool good = !options || explain::run(*options);
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
        explain::print_notice("cannot write to standard output");
        return 1;
    }
    return good ? 0 : 1;
} catch (const common::bad_usage& failure) {
    explain::print_notice(failure.what());
    explain::print_notice("--help lists the options");
    return 2;
} catch (const std::exception& failure) {
    explain::print_notice(failure.what());
    return 1;
}
