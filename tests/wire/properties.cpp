#include "invariants.hpp"
#include "requests.hpp"

#include <boost/json/serialize.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace {

class report_maker {
public:
    /// Doubles that are not `simple` need a correctly rounding parser, which Boost's is not.
    report_maker(std::uint64_t seed, bool simple_doubles)
        : random_(seed), simple_(simple_doubles) {}

    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }

    im::scan_report scan() {
        im::scan_report report{text(), integer(), filter(4), static_cast<std::int32_t>(integer())};
        for (std::size_t left = below(4); left > 0; --left) {
            report.projected_field_ids.push_back(static_cast<std::int32_t>(integer()));
            report.projected_field_names.push_back(text());
        }
        fill(report.metrics, report.metadata);
        return report;
    }

    im::commit_report commit() {
        im::commit_report report{text(), integer(), integer(), text()};
        fill(report.metrics, report.metadata);
        return report;
    }

private:
    std::int64_t integer() { return static_cast<std::int64_t>(random_()) >> shift_++ % 64; }

    std::string text() {
        constexpr std::array<std::string_view, 12> pieces{
            "a", "name", "\"", "\\", "/", "\n", {"\0", 1}, "\x7F", "é", "\xE2\x80\xA8", "表", "😀"};
        std::string made;
        for (std::size_t left = below(6); left > 0; --left) made += pieces[below(pieces.size())];
        return made;
    }

    im::literal literal() {
        const auto any = std::bit_cast<double>(random_());
        switch (below(4)) {
        case 0: return below(2) == 0;
        case 1: return integer();
        case 2: return text();
        default: return simple_ || !std::isfinite(any) ? static_cast<double>(below(99)) / 2 : any;
        }
    }

    im::filter filter(int depth) {
        if (const std::size_t shape = depth > 0 ? below(5) : 4; shape < 3) {
            const im::filter left = filter(depth - 1);
            return shape == 0 ? !left : shape == 1 ? left && filter(depth - 1) : left || filter(0);
        }
        im::term subject = below(5) == 0 ? im::term::field(7) : im::term{text()};
        if (below(4) == 0) subject = im::term::bucket(subject, 8);
        const auto op = static_cast<im::filter_op>(below(16));
        std::vector<im::literal> values;
        const std::size_t count = op >= im::filter_op::in ? below(4) : op >= im::filter_op::lt;
        while (values.size() < count) values.push_back(literal());
        const auto made = im::filter::predicate(op, subject, values);
        return made ? *made : im::filter::constant(op == im::filter_op::always_true);
    }

    template <class Metric>
    void fill(im::metric_map<Metric>& metrics, im::string_map& metadata) {
        const auto set = [&](std::string_view name) {
            if (below(2) == 0)
                metrics.set(name, im::counter_result{static_cast<im::unit>(below(3)), integer()});
            else
                metrics.set(name, im::timer_result{integer(), static_cast<im::time_unit>(below(7)),
                                                   integer() % 100'000});
        };
        for (const Metric metric : im::all_metrics<Metric>) set(wire_name(metric));
        for (std::size_t left = below(4); left > 0; --left) {
            const std::string name = text();
            set(name);
            metadata.set(name, text());
        }
    }

    std::mt19937_64 random_;
    unsigned shift_ = 0;
    bool simple_;
};

} // namespace

TEST_CASE("any report is read back as it was written") {
    report_maker make{1, false};
    for (int round = 0; round < 500; ++round) {
        const im::scan_report scan = make.scan();
        const im::commit_report commit = make.commit();
        CHECK_MESSAGE(accepted(im::to_json(scan)) == im::parsed_report{scan}, im::to_json(scan));
        CHECK(accepted(im::to_json(commit)) == im::parsed_report{commit});
    }
}

TEST_CASE("Boost.JSON finds in to_json what the report holds, and writes what reads the same") {
    report_maker make{2, true};
    for (int round = 0; round < 300; ++round) {
        const im::scan_report scan = make.scan();
        const boost::json::value theirs = dom(im::to_json(scan));
        CHECK(std::string{theirs.at("table-name").as_string()} == scan.table_name);
        CHECK(theirs.at("snapshot-id") == scan.snapshot_id);
        CHECK(theirs == boost::json::value_from(scan));
        CHECK(accepted_scan(boost::json::serialize(theirs)) == scan);
    }
}

TEST_CASE("the invariants hold for the wire cases, and for damaged copies of them") {
    report_maker make{3, true};
    constexpr std::string_view damage = "{}[],:\"\\0-e. \x80";
    for (const char* set : {"accept", "reject", "unsettled"})
        for (const wire_case& given : wire_cases(set))
            for (int round = 0; round < 8; ++round) {
                std::string text = given.json + ' ';
                const std::size_t at = make.below(text.size());
                const std::size_t cut = make.below(3);
                if (round > 0) text.replace(at, cut, damage.substr(make.below(damage.size()), 1));
                CHECK_MESSAGE(invariants::of_input(text) == "", text);
            }
}
