#pragma once

#include "digest/digest.hpp"
#include "options.hpp"

#include <icemetrics/icemetrics.hpp>
#include <icemetrics/json.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace explain {

/// Writes what the options ask for.
class printer {
public:
    explicit printer(const options& chosen) : options_(&chosen) {}

    /// `text` is what `report` was read from.
    void take(icemetrics::parsed_report& report, std::string_view text, const place& where,
              std::optional<log_time> time);

    /// After the last report. Throws if the page cannot be written.
    void finish();

private:
    template <icemetrics::builtin_report Report>
    void take_known(Report& report, const place& where, std::optional<log_time> time);
    void take_unknown(const icemetrics::unknown_report& report, std::string_view json);

    void print_digest();
    void print_block(std::string_view block);

    const options* options_;
    std::map<std::string, icemetrics::table_summary, std::less<>> tables_;
    digest digest_;
    std::int64_t unknown_reports_ = 0;
    bool any_block_ = false;
};

/// One line on standard error.
void print_notice(std::string_view message);

} // namespace explain
