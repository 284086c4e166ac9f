#include <icemetrics/delivery.hpp>

#include <doctest/doctest.h>

namespace im = icemetrics;

TEST_CASE("control characters are spelled out, and other text is left alone") {
    CHECK(im::printable("é 表 😀 \\") == "é 表 😀 \\");
    CHECK(im::printable({"a\n\r\t\0\x1B[2J\x7F", 10}) == R"(a\n\r\t\u0000\u001b[2J\u007f)");
    CHECK(im::printable("\xC2\x9B \xC2\x85 \xE2\x80\xA8") == R"(\u009b \u0085 \u2028)");
    CHECK(im::printable(std::string{'\xE2', '\x80', '\xAE'}) == R"(\u202e)");
    CHECK(im::printable("\x9B \xE8\xA1") == "\xEF\xBF\xBD \xEF\xBF\xBD");
}

TEST_CASE("printable JSON is the same value on one line") {
    CHECK(im::printable_json("{\n\t\"a \\\" b\\\\\" : [ 1,\r\n \"\x7F \xC2\x9B é\" ]\n}") ==
          R"({"a \" b\\":[1,"\u007f \u009b é"]})");
}
