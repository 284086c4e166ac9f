#include "requests.hpp"

TEST_CASE("a syntax error gives its position and its kind") {
    CHECK(refusal(R"({"a":1)") == "column 7: invalid JSON: the text ends too early");
    CHECK(refusal("{\n  \"a\": 1,\n}") == "line 3, column 1: invalid JSON: unexpected }");
    CHECK(refusal("{\"a\":\"\xE9t\xE9\"}") == "column 7: invalid JSON: the text is not UTF-8");
    CHECK(refusal("{\"a\":\"\t\"}") == "column 7: invalid JSON: unescaped control character");
    CHECK(refusal(R"({"a":"\q"})") == "column 8: invalid JSON: unknown escape");
    CHECK(refusal(R"({"a":secret})") == "column 6: invalid JSON: unexpected character");
    CHECK(refusal("{} {}") == "column 4: more text follows the JSON value");
}

TEST_CASE("a byte order mark is passed over") {
    CHECK(accepted("\xEF\xBB\xBF" + scan_request("true")) == accepted(scan_request("true")));
}

TEST_CASE("escapes are undone in strings of any length") {
    for (const std::size_t length : {0U, 1U, 5'000U, 70'000U}) {
        const std::string name =
            '\n' + std::string(length, 'x') + "\"é" + std::string(length, '\t');
        const im::commit_report report{.table_name = name, .metadata = {{name, name}}};
        CHECK(accepted(im::to_json(report)) == im::parsed_report{report});
    }
}

TEST_CASE("a number becomes the nearest double") {
    const auto value = [](const std::string& number) {
        return accepted_filter(R"({"type":"eq","term":"a","value":)" + number + '}').values()[0];
    };
    CHECK(value("2.2250738585072011e-308") == im::literal{2.2250738585072011e-308});
    CHECK(value("9007199254740993.0000001") == im::literal{9007199254740994.0});
    CHECK(value("-4.9E-324") == im::literal{-4.9e-324});
    CHECK(value("1.7976931348623157e+308") == im::literal{1.7976931348623157e308});
    CHECK(value("1e2") == im::literal{100.0});
}
