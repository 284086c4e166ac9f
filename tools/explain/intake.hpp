#pragma once

#include "input/record_reader.hpp"
#include "printer.hpp"
#include "selection.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace explain {

/// Hands the wanted reports of each file to a printer, and tells the user of all else.
class intake : private record_listener {
public:
    intake(const selection& wanted, printer& out) : wanted_(&wanted), out_(&out) {}

    /// `path` must outlive the printer. A file that cannot be read stops no other.
    void read(const std::string& path);

    [[nodiscard]] bool found_a_report() const noexcept { return reports_ > 0; }

    /// Says what was left unsaid. False if anything was wrong, or there was no report; among
    /// several files, one without a report is only remarked on.
    bool finish();

private:
    void report(const line_origin& origin, icemetrics::parsed_report& report,
                std::string_view text) override;
    void doubt(std::string_view what) override;
    void problem(line_number line, std::string_view cause) override;
    void numbers_lost(line_number line) override;

    bool is_wanted(const line_origin& origin, const icemetrics::parsed_report& report);
    void say_a_few_times(line_number line, std::string_view message, std::int64_t most);

    const selection* wanted_;
    printer* out_;
    std::string_view file_;
    std::vector<std::string_view> doubts_; // about the report that comes next
    std::int64_t reports_ = 0;
    std::int64_t wanted_reports_ = 0;
    std::int64_t untimed_ = 0;
    std::int64_t problems_ = 0;

    struct repeats {
        std::int64_t said = 0;
        std::int64_t unsaid = 0;
    };
    std::map<std::string, repeats, std::less<>> messages_;
};

} // namespace explain
