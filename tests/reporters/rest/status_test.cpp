#include "test_catalog.hpp"

TEST_CASE_FIXTURE(test_catalog, "each status is a success, a failure or a reason to resend") {
    const im::rest_reporter rest = open();
    books expected{0, 0, 0, 0};
    std::size_t posts = 0;
    const auto expect = [&](int status, const char* wait, std::size_t tries, bool delivered) {
        CAPTURE(status);
        script("metrics", with_status(status, "", wait));
        ++expected[delivered ? 0 : 1];
        CHECK(send(rest) == expected);
        CHECK(requests("metrics").size() == (posts += tries));
    };
    for (const int status : {200, 202, 204}) expect(status, nullptr, 1, true);
    for (const int status : {304, 307, 400, 401, 403, 404, 408, 419, 500, 502, 503, 504})
        expect(status, nullptr, 1, false);
    expect(500, "1", 1, false);
    expect(429, nullptr, 2, true);
    expect(503, "0", 2, true);
    expect(503, "86400", 2, true);
    expect(429, "86400", 2, true);
    rest.close();
    CHECK(warnings() == "rest reporter: 1 report not delivered: HTTP 304\n"
                        "rest reporter: 12 more reports not delivered: HTTP 307 (1); HTTP 400 (1); "
                        "HTTP 401 (1); HTTP 403 (1); other causes (8)\n");
}

TEST_CASE_FIXTURE(test_catalog, "resends are limited") {
    script("metrics", with_status(429), 10);
    CHECK(send(open({{"rest.client.max-retries", "2"}})) == books{0, 1, 0, 0});
    CHECK(requests("metrics").size() == 3);
}

TEST_CASE_FIXTURE(test_catalog,
                  "an error's body is quoted only if it has a known shape, and tamed") {
    const auto warning_for = [&](const std::string& body) {
        script("metrics", with_status(500, body));
        CHECK(send(open()) == books{0, 1, 0, 0});
        return errors.messages().back().substr(sizeof "rest reporter: 1 report not delivered:");
    };
    CHECK(warning_for(R"({"error":{"message":"a\n\u001b","type":"Oops","code":500}})") ==
          "HTTP 500 Oops: a\\n\\u001b");
    CHECK(warning_for(R"({"message":"Forbidden"})") == "HTTP 500 Forbidden");
    CHECK(warning_for(R"({"Message":"Not authorized"})") == "HTTP 500 Not authorized");
    CHECK(warning_for(R"({"error":{"message":")" + std::string(9000, 'x') + "\"}}").size() < 250);
    for (const std::string& body : strings{"<html>Bad gateway</html>", "[1]", R"({"error":[]})",
                                           std::string(9000, '['), std::string(3 << 20, '\xff')})
        CHECK(warning_for(body) == "HTTP 500");
}
