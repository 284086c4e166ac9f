#include "intake.hpp"

#include <fmt/format.h>

#include <exception>
#include <utility>
#include <variant>

namespace explain {

void intake::read(const std::string& path) {
    file_ = path == "-" ? std::string_view{"<stdin>"} : path;
    const std::int64_t before = reports_ + problems_;
    try {
        log_file file{path};
        record_reader{text_window{file}, *this}.read_all();
    } catch (const std::exception& failure) {
        ++problems_;
        print_notice(fmt::format("{}: {}", file_, failure.what()));
    }
    if (reports_ + problems_ == before) print_notice(fmt::format("{}: no report found", file_));
}

bool intake::finish() {
    for (const auto& [message, count] : messages_)
        if (count.unsaid > 0)
            print_notice(fmt::format("and for {} more: {}", count.unsaid, message));
    if (untimed_ > 0)
        print_notice(
            fmt::format("reports left out because the log gives them no time: {}", untimed_));
    if (reports_ > 0 && wanted_reports_ == 0)
        print_notice(fmt::format("no report was selected, of the {} found", reports_));
    return reports_ > 0 && problems_ == 0;
}

void intake::report(const line_origin& origin, icemetrics::parsed_report& report,
                    std::string_view text) {
    ++reports_;
    const std::vector<std::string_view> doubts = std::exchange(doubts_, {});
    if (!is_wanted(origin, report)) return;
    ++wanted_reports_;
    for (const std::string_view what : doubts)
        say_a_few_times(origin.line, fmt::format("note: {}", what), 10);
    out_->take(report, text, {file_, origin.line}, origin.time);
}

bool intake::is_wanted(const line_origin& origin, const icemetrics::parsed_report& report) {
    const bool has_table = std::visit(
        [this]<class Report>(const Report& typed) {
            if constexpr (icemetrics::builtin_report<Report>)
                return wanted_->has_table(typed.table_name);
            else
                return !wanted_->table;
        },
        report);
    if (!has_table || !wanted_->needs_time()) return has_table;
    untimed_ += !origin.time;
    return origin.time && wanted_->has_time(*origin.time);
}

void intake::doubt(std::string_view what) {
    doubts_.push_back(what);
}

void intake::problem(line_number line, std::string_view cause) {
    ++problems_;
    print_notice(fmt::format("{}:{}: {}", file_, line, cause));
}

void intake::numbers_lost(line_number line) {
    ++problems_;
    say_a_few_times(line,
                    "Go's text handler has logged this report without its numbers; use the JSON "
                    "handler, slog.NewJSONHandler",
                    3);
}

void intake::say_a_few_times(line_number line, std::string_view message, std::int64_t most) {
    repeats& count = messages_[std::string{message}];
    if (count.said == most) return void(++count.unsaid);
    ++count.said;
    print_notice(fmt::format("{}:{}: {}", file_, line, message));
}

} // namespace explain
