#include "test_catalog.hpp"

#include <set>

namespace {

answer silence(gate& until) {
    return [&until](const httplib::Request&, httplib::Response&) { until.pass(); };
}

answer unfinished_body(gate& until, int status) {
    return [&until, status](const httplib::Request&, httplib::Response& response) {
        response.status = status;
        response.set_content_provider(100, "application/json",
                                      [&until](std::size_t, std::size_t, httplib::DataSink& sink) {
                                          sink.write("{", 1);
                                          until.pass();
                                          return false;
                                      });
    };
}

/// Ends the connection with no answer.
void hang_up(const httplib::Request& request, httplib::Response&) {
    shutdown(harness::socket_of(request), SHUT_RDWR);
}

} // namespace

TEST_CASE_FIXTURE(test_catalog, "a stall holds up neither the engine nor close") {
    // A close that waited for the request would never return: it has a day.
    const im::rest_reporter rest = open({{"credential", "id:secret"},
                                         {"rest-metrics-reporting-timeout-ms", "86400000"},
                                         {"rest-metrics-reporting-queue-size", "10"}});
    SUBCASE("at the token") {
        script("token", silence(stall));
    }
    SUBCASE("in the token's body") {
        script("token", unfinished_body(stall, 200));
    }
    SUBCASE("at the configuration") {
        script("config", silence(stall));
    }
    SUBCASE("at the headers") {
        script("metrics", silence(stall));
    }
    SUBCASE("in the body") {
        script("metrics", unfinished_body(stall, 500));
    }
    for (int i = 0; i < 100; ++i) rest.report(numbered(i));
    stall.await_arrivals(1);
    CHECK_FALSE(rest.flush(10ms));
    CHECK(books_of(rest) == books{0, 0, 90, 10});
    rest.close(200ms);
    CHECK(rest.flush(30s));
    CHECK(books_of(rest) == books{0, 1, 99, 0});
}

TEST_CASE_FIXTURE(test_catalog, "a report that timed out is not resent, but the token is retried") {
    script("token", silence(stall));
    script("metrics", silence(stall));
    script("metrics", unfinished_body(stall, 200));
    CHECK(send(open({{"credential", "id:secret"}, {"rest-metrics-reporting-timeout-ms", "400"}}),
               3) == books{2, 1, 0, 0});
    CHECK(requests("metrics").size() == 3);
}

TEST_CASE("alone: exits with stalled reporters" * doctest::skip()) {
    const auto stalled = [] {
        im::rest_reporter rest =
            *im::rest_reporter::from_properties({{"uri", "env:CATALOG"},
                                                 {"metrics-reporter-impl", "rest"},
                                                 {"rest-metrics-reporting-timeout-ms", "1000"}});
        for (int i = 0; i < 100; ++i) rest.report(numbered(i));
        return rest;
    };
    const std::array never_destroyed{stalled(), stalled(), stalled(), stalled()};
    static const std::array statics{stalled(), stalled(), stalled(), stalled()};
    std::exit(0);
}

TEST_CASE_FIXTURE(test_catalog, "at exit stalled reporters share one timeout") {
    // Each reporter asks again after every timeout, so the requests count the timeouts waited:
    // in turn, the first would ask once and the last eight times.
    script("config", silence(stall), 100);
    CHECK(run_alone("alone: exits with stalled reporters", "CATALOG=" + server.uri()) == 0);
    CHECK(requests("config").size() >= 8);
    CHECK(requests("config").size() <= 2 * 8);
}

TEST_CASE("alone: exits with a static queue in front of the catalog" * doctest::skip()) {
    static std::optional<im::background_reporter<im::rest_reporter>> front;
    front.emplace(*im::rest_reporter::from_properties(
        {{"uri", "env:CATALOG"}, {"metrics-reporter-impl", "rest"}}));
    for (int i = 0; i < 5; ++i) front->report(numbered(i));
    std::exit(0);
}

TEST_CASE_FIXTURE(test_catalog, "at exit a static queue drains into the catalog's") {
    CHECK(run_alone("alone: exits with a static queue in front of the catalog",
                    "CATALOG=" + server.uri()) == 0);
    CHECK(requests("metrics").size() == 5);
}

TEST_CASE_FIXTURE(test_catalog, "close does not sit out Retry-After: 86400") {
    script("metrics", with_status(429, "", "86400"), 3);
    const im::rest_reporter rest = open({{"rest-metrics-reporting-max-retry-wait-ms", "86400000"}});
    for (int i = 0; i < 3; ++i) rest.report(numbered(i));
    CHECK_FALSE(rest.flush(100ms));
    rest.close(1h);
    CHECK(books_of(rest) == books{0, 1, 2, 0});
    CHECK(requests("metrics").size() == 1);
}

TEST_CASE_FIXTURE(test_catalog, "a report is not resent when a reused connection ends unanswered") {
    const im::rest_reporter rest = open();
    send(rest);
    script("metrics", hang_up);
    CHECK(send(rest, 2) == books{2, 1, 0, 0});
    CHECK(requests("metrics").size() == 3);
}

TEST_CASE_FIXTURE(test_catalog, "a catalog that is down at the start is tried again") {
    server.stop();
    const im::rest_reporter rest = open();
    CHECK(send(rest) == books{0, 1, 0, 0});
    script("config", with_status(502));
    server.start();
    CHECK(send(rest) == books{1, 1, 0, 0});
}

TEST_CASE_FIXTURE(test_catalog, "closing gives up on a catalog that is down") {
    server.stop();
    const im::rest_reporter rest = open({{"rest.client.max-retries", "1000"}});
    for (int i = 0; i < 200; ++i) rest.report(numbered(i));
    rest.close(1h);
    CHECK(books_of(rest) == books{0, 200, 0, 0});
    CHECK(errors.messages().size() == 2);
}

TEST_CASE_FIXTURE(test_catalog, "a restart mid-stream repeats no report, and loses at most one") {
    const im::rest_reporter rest = open({{"rest.client.max-retries", "1000"}});
    for (int i = 0; i < 300; ++i) {
        rest.report(numbered(i));
        if (i == 50) CHECK(rest.flush(30s));
        if (i == 150) server.stop();
    }
    CHECK_FALSE(rest.flush(50ms));
    server.start();
    CHECK(rest.flush(60s));
    std::set<std::string> bodies;
    for (const auto& request : requests("metrics")) CHECK(bodies.insert(request.body).second);
    CHECK(bodies.size() >= 299);
    CHECK(books_of(rest) == books{bodies.size(), 300 - bodies.size(), 0, 0});
}
