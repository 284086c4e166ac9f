#include "harness/core.hpp"

#include <cmath>

namespace {

std::string written(const im::literal& value) {
    const std::string json = im::to_json(im::filter::eq("", value));
    const std::size_t start = json.find(R"("value":)") + 8;
    return json.substr(start, json.size() - start - 1);
}

} // namespace

TEST_CASE("an empty scan report has Java's keys in Java's order") {
    CHECK(im::to_json(im::scan_report{}) ==
          R"({"report-type":"scan-report","table-name":"","snapshot-id":0,"filter":true,)"
          R"("schema-id":0,"projected-field-ids":[],"projected-field-names":[],"metrics":{}})");
}

TEST_CASE("metrics keep units that are not their usual ones") {
    im::scan_report report;
    CHECK(report.metrics.set(
        "rows", im::custom_metric{.counter = {{im::unit::undefined, 4}}, .other_unit = "rows"}));
    CHECK(report.metrics.set("dvs", im::counter_result{im::unit::bytes, -1}));
    CHECK(
        report.metrics.set("total-planning-duration", im::timer_result{3, im::time_unit::days, 2}));
    CHECK(!report.metrics.set("dvs", im::timer_result{}));
    CHECK(!report.metrics.set("neither", im::custom_metric{}));
    CHECK(im::to_json(report).ends_with(
        R"("metrics":{"total-planning-duration":{"count":3,"time-unit":"days","total-duration":2},)"
        R"("dvs":{"unit":"bytes","value":-1},"rows":{"unit":"rows","value":4}}})"));
}

TEST_CASE("integers of every length are exact") {
    for (std::int64_t power = 1;; power *= 10) {
        for (const std::int64_t value : {power - 1, power, power + 1, -power, power / 9 * 7})
            CHECK(written(value) == std::to_string(value));
        if (power > INT64_MAX / 10) break;
    }
    CHECK(written(INT64_MAX) == "9223372036854775807");
    CHECK(written(INT64_MIN) == "-9223372036854775808");
}

TEST_CASE("doubles are laid out as Java's, and NaN and infinity are strings") {
    CHECK(written(2.0) == "2.0");
    CHECK(written(-0.0) == "-0.0");
    CHECK(written(0.001) == "0.001");
    CHECK(written(0.00099) == "9.9E-4");
    CHECK(written(9999999.5) == "9999999.5");
    CHECK(written(1e7) == "1.0E7");
    CHECK(written(-1.7976931348623157e308) == "-1.7976931348623157E308");
    CHECK(written(std::nan("")) == R"("NaN")");
    CHECK(written(-HUGE_VAL) == R"("-Infinity")");
}

TEST_CASE("strings are escaped as Java's, and bad UTF-8 is replaced") {
    using namespace std::string_literals;
    CHECK(written("q\"\\/\b\f\n\r\t\0\x1f\x7f"s) ==
          "\"q\\\"\\\\/\\b\\f\\n\\r\\t\\u0000\\u001F\x7f\"");
    CHECK(written("é表😀") == "\"é表😀\"");
    CHECK(written("a\xFFz") == "\"a�z\"");
    CHECK(written("\xF0\x9F\x98") == "\"�\"");        // cut short
    CHECK(written("\xC0\xAF") == "\"��\"");           // overlong
    CHECK(written("\xED\xA0\x80") == "\"���\"");      // a surrogate
    CHECK(written("\xF4\x90\x80\x80") == "\"����\""); // beyond U+10FFFF
}

TEST_CASE("an escape is right at any offset, also across chunks") {
    int wrong = 0;
    for (const std::size_t base : {0U, 4030U, 8150U})
        for (std::size_t before = base; before < base + 80; ++before)
            for (const std::size_t after : {0U, 3U, 9U, 40U}) {
                const std::string head(before, 'a');
                const std::string tail(after, 'z');
                wrong += written(std::string{head}.append("\n").append(tail)) !=
                         std::string{"\""}.append(head).append("\\n").append(tail).append("\"");
            }
    CHECK(wrong == 0);
}

TEST_CASE("a caller's buffer gets what fits, and the size of the whole") {
    const im::commit_report report{.table_name = std::string(5000, 't')};
    const std::string whole = im::to_json(report);
    for (const std::size_t size : {std::size_t{0}, std::size_t{4500}, whole.size()}) {
        std::string buffer(size + 1, '#');
        CHECK(im::to_json(report, std::span{buffer}.first(size)) == whole.size());
        CHECK(buffer == whole.substr(0, size) + '#');
    }
    std::string line = "report: ";
    im::append_json(line, report);
    CHECK(line == "report: " + whole);
}
