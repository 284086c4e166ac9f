#include "requests.hpp"

#include <boost/json/monotonic_resource.hpp>

TEST_CASE("reports and filters convert to and from Boost.JSON values") {
    const im::scan_report scan{.table_name = "t",
                               .snapshot_id = INT64_MAX,
                               .filter = im::filter::in("a", {2.0, 1.2345678912345678e-300})};
    boost::json::monotonic_resource arena;
    const boost::json::value value =
        boost::json::value_from(scan, boost::json::storage_ptr{&arena});
    CHECK(value.at("snapshot-id") == INT64_MAX);
    CHECK(value.at("filter").storage().get() == &arena);
    CHECK(boost::json::value_to<im::scan_report>(value) == scan);
    CHECK(boost::json::value_to<im::parsed_report>(value) == im::parsed_report{scan});
    CHECK(boost::json::value_to<im::filter>(value.at("filter")) == scan.filter);

    const std::vector<im::commit_report> commits{{.operation = "append"}, {.operation = "delete"}};
    CHECK(boost::json::value_to<std::vector<im::commit_report>>(boost::json::value_from(commits)) ==
          commits);
}

TEST_CASE("a conversion fails in the way that its caller chose") {
    const boost::json::value value = dom(scan_request("7"));
    CHECK(im::from_value<im::scan_report>(value).error().where == "filter");
    CHECK(boost::json::try_value_to<im::scan_report>(value).has_error());
    CHECK_THROWS_AS(boost::json::value_to<im::scan_report>(value), boost::system::system_error);
    CHECK(im::from_value<im::commit_report>(dom(scan_request("true"))).error().where ==
          "report-type");
}

TEST_CASE("a filter too deep for Boost to destroy does not become a value") {
    im::filter chain = im::filter::is_null("a");
    for (int i = 0; i < 10'000; ++i) chain = chain || im::filter::is_null("a");
    CHECK_THROWS_AS(boost::json::value_from(chain), boost::system::system_error);
}
