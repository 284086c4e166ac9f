#include "object_outline.hpp"

#include "report_signs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <vector>

namespace explain {
namespace {

enum telling_key : unsigned {
    report_type = 1,
    table_name = 2,
    snapshot_id = 4,
    metrics_key = 8,
    field_ids = 16,
    sequence_number = 32,
    operation_key = 64,
};

constexpr std::array<std::string_view, 7> telling_keys{
    "report-type",         "table-name",      "snapshot-id", "metrics",
    "projected-field-ids", "sequence-number", "operation"};

/// The position of the quote that closes the string which opens at `quote`.
std::size_t closing_quote(std::string_view text, std::size_t quote) {
    std::size_t at = quote + 1;
    for (; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
        if (text[at] == '\\') [[unlikely]]
            ++at;
    return std::min(at, text.size());
}

class outliner {
public:
    object_outline read(std::string_view text) {
        std::string_view last_string;
        for (std::size_t at = 0; at < text.size() && !outline_.end; ++at) {
            const char c = text[at];
            if (c == '"') {
                const std::size_t end = closing_quote(text, at);
                last_string = text.substr(at + 1, end - at - 1);
                if (last_string.size() > go_text_start.size() && string_holds_a_report(last_string))
                    found({at, text.substr(end).starts_with('"') ? std::optional{end + 1}
                                                                 : std::nullopt});
                at = end;
            } else if (c == ':' && too_deep_ == 0 && !open_.empty()) {
                open_.back().keys.add(last_string);
            } else if (c == '{') {
                open(at);
            } else if (c == '}') {
                close(at + 1);
            }
        }
        for (too_deep_ = 0; !open_.empty();) close(std::nullopt);
        return outline_;
    }

private:
    struct open_object {
        std::size_t begin;
        report_keys keys{};
    };

    void open(std::size_t at) {
        if (open_.size() > icemetrics::read_limits{}.max_depth)
            ++too_deep_;
        else
            open_.push_back({at});
    }

    void close(std::optional<std::size_t> end) {
        if (too_deep_ > 0) return void(--too_deep_);
        if (open_.empty()) return;
        const open_object object = open_.back();
        open_.pop_back();
        if (object.begin == 0) {
            outline_.keys = object.keys;
            outline_.end = end;
        } else if (object.keys.is_report()) {
            found({object.begin, end, object.keys});
        }
    }

    void found(const inner_report& report) {
        outline_.has_more = outline_.first && outline_.first->begin < report.begin;
        if (!outline_.has_more) outline_.first = report;
    }

    object_outline outline_;
    std::vector<open_object> open_;
    std::size_t too_deep_ = 0;
};

} // namespace

void report_keys::add(std::string_view key) noexcept {
    for (std::size_t i = 0; i < telling_keys.size(); ++i)
        if (key == telling_keys[i]) seen_ |= 1U << i;
}

bool report_keys::has_type() const noexcept {
    return (seen_ & report_type) != 0;
}

// A table's metadata and other log entries have one or two of these keys too.
bool report_keys::is_report() const noexcept {
    return (seen_ & (report_type | field_ids)) != 0 || std::popcount(seen_) >= 4 ||
           ((seen_ & metrics_key) != 0 && (seen_ & table_name) != 0);
}

icemetrics::result<icemetrics::parsed_report> report_keys::read(std::string_view json) const {
    if (has_type() || !json.ends_with('}')) return icemetrics::parse_report(json);
    const bool is_commit =
        (seen_ & (sequence_number | operation_key)) != 0 && (seen_ & field_ids) == 0;
    // At the end, so that the position of an error stays right.
    return icemetrics::parse_report(std::string{json.substr(0, json.size() - 1)}.append(
        is_commit ? R"(,"report-type":"commit-report"})" : R"(,"report-type":"scan-report"})"));
}

bool begins_with_its_type(std::string_view object) noexcept {
    return object.starts_with(R"({"report-type")");
}

object_outline outline_of(std::string_view object) {
    return outliner{}.read(object);
}

} // namespace explain
