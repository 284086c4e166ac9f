// icemetrics-explain: reads the reports of any Iceberg client, and says what they show.

#include "common/command_line.hpp"
#include "intake.hpp"
#include "options.hpp"
#include "output.hpp"

#include <exception>

int main(int count, char** arguments) try {
    const auto options = explain::parse_options({arguments + (count > 0), arguments + count});
    const int status = options ? explain::run(*options) : 0;
    explain::flush_output();
    return status;
} catch (const common::bad_usage& failure) {
    explain::print_notice(failure.what());
    explain::print_notice("--help lists the options");
    return 2;
} catch (const std::exception& failure) {
    explain::print_notice(failure.what());
    return 1;
}
