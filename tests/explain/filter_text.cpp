#include <icemetrics/icemetrics.hpp>

#include <doctest/doctest.h>

namespace im = icemetrics;
using im::filter;

TEST_CASE("every operator has its SQL") {
    CHECK(im::to_sql(filter::lt("a", 1) && filter::lt_eq("a", 2.0) && filter::gt("a", 1e30) &&
                     filter::gt_eq("a", -1) && filter::eq("a", true) && filter::ne("a", "x")) ==
          "a < 1 AND a <= 2.0 AND a > 1e+30 AND a >= -1 AND a = true AND a != 'x'");
    CHECK(im::to_sql(filter::is_null("a") || filter::not_null("a") || filter::is_nan("a") ||
                     filter::not_nan("a")) ==
          "a IS NULL OR a IS NOT NULL OR a IS NAN OR a IS NOT NAN");
    CHECK(im::to_sql(filter::starts_with("a", "x") && filter::not_starts_with("a", "y")) ==
          "a STARTS WITH 'x' AND a NOT STARTS WITH 'y'");
    CHECK(im::to_sql(filter::in("a", {1, 2, 3, 4, 5, 6}) && filter::not_in("a", {})) ==
          "a IN (1, 2, 3, 4, 5, 6) AND a NOT IN ()");
    CHECK(im::to_sql(filter{}) == "true");
    CHECK(im::to_sql(!filter{}) == "false");
}

TEST_CASE("brackets stand where AND, OR and NOT meet") {
    const filter a = filter::eq("a", 1);
    CHECK(im::to_sql((a || a) && a) == "(a = 1 OR a = 1) AND a = 1");
    CHECK(im::to_sql(a || (a && a)) == "a = 1 OR (a = 1 AND a = 1)");
    CHECK(im::to_sql(!(a || a) && !a) == "NOT (a = 1 OR a = 1) AND NOT (a = 1)");
}

TEST_CASE("terms read as calls, and odd names and strings are quoted") {
    CHECK(fmt::format("{}", im::term::day("site.seen")) == "day(site.seen)");
    CHECK(fmt::format("{}", im::term::bucket(im::term::field(4), 16)) == "bucket(16, #4)");
    CHECK(im::to_sql(filter::eq("a \"b\"\n", "it's\x1B")) == R"("a ""b""\n" = 'it''s\u001b')");
    CHECK(im::to_sql(filter::eq("1", 1) && filter::is_null("")) == R"("1" = 1 AND "" IS NULL)");
    CHECK(im::to_sql(filter::from_trusted_json("{\n \"type\": \"true\"}")) == R"({"type":"true"})");
}
