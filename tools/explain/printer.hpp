#pragma once

#include "options.hpp"

#include <icemetrics/icemetrics.hpp>
#include <icemetrics/json.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace explain {

/// Writes to standard output what the options ask for.
class printer {
public:
    explicit printer(const options& chosen) : options_(&chosen) {}

    /// `json` is the text that `report` was read from, and `origin` its file and line.
    void take(icemetrics::parsed_report& report, std::string_view json, std::string_view origin);

    /// After the last report.
    void finish();

private:
    template <icemetrics::builtin_report Report>
    void take_one(const Report& report, std::string_view json, std::string_view origin);
    void take_one(const icemetrics::unknown_report& report, std::string_view json,
                  std::string_view origin);

    void print_block(std::string_view block);

    const options* options_;
    std::map<std::string, icemetrics::table_summary, std::less<>> tables_;
    std::int64_t unknown_reports_ = 0;
    bool any_block_ = false;
};

/// One line on standard error.
void print_notice(std::string_view message);

} // namespace explain
