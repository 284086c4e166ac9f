#include "options.hpp"

namespace explain {

icemetrics::result<options> parse_options(std::span<char* const> arguments) {
    options chosen;
    bool only_files = false;
    for (const std::string_view argument : arguments) {
        if (only_files || argument == "-" || !argument.starts_with('-'))
            chosen.files.emplace_back(argument);
        else if (argument == "--")
            only_files = true;
        else if (argument == "--json")
            chosen.json = true;
        else if (argument == "--sanitize")
            chosen.sanitize = true;
        else if (argument == "--summary")
            chosen.summary = true;
        else if (argument == "--help" || argument == "-h")
            chosen.help = true;
        else
            return icemetrics::error{"", "there is no option " + std::string{argument}};
    }
    if (chosen.files.empty()) chosen.files.emplace_back("-");
    return chosen;
}

} // namespace explain
