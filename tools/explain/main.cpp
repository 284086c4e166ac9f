// icemetrics-explain: reads the reports of any Iceberg client, and says what they show.

#include "common/command_line.hpp"
#include "intake.hpp"
#include "options.hpp"
#include "printer.hpp"

#include <cstdio>
#include <exception>
#include <string>

namespace explain {
namespace {

bool run(const options& chosen) {
    printer out{chosen};
    intake in{chosen.wanted, out};
    for (const std::string& path : chosen.files) in.read(path);
    if (in.found_a_report()) out.finish();
    return in.finish();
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
