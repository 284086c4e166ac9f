#include "test_catalog.hpp"

#include <atomic>

namespace {

std::atomic<std::chrono::seconds> time_skipped{};

void skip_time(std::chrono::seconds by) {
    time_skipped = time_skipped.load() + by;
}

} // namespace

// The linker sends every call of `system_clock::now` here; meson.build has its name.
std::chrono::system_clock::time_point skipping_now() noexcept asm("__wrap_" SYSTEM_CLOCK_NOW);
std::chrono::system_clock::time_point real_now() noexcept asm("__real_" SYSTEM_CLOCK_NOW);

std::chrono::system_clock::time_point skipping_now() noexcept {
    return real_now() + time_skipped.load();
}

TEST_CASE_FIXTURE(test_catalog, "fixed credentials go with every request") {
    const auto header_for = [&](const im::string_map& client) {
        send(open(client));
        CHECK(headers("config", "Authorization") == headers("metrics", "Authorization"));
        return headers("metrics", "Authorization").back();
    };
    const auto basic = [&](const char* password) {
        return header_for({{"rest.auth.type", "basic"},
                           {"rest.auth.basic.username", "me"},
                           {"rest.auth.basic.password", password}});
    };
    setenv("ICEMETRICS_TEST_TOKEN", "from-outside", 1);
    CHECK(header_for({}).empty());
    CHECK(header_for({{"token", "abc\n"}}) == "Bearer abc");
    CHECK(header_for({{"token", "abc"}, {"header.authorization", "other"}}) == "other");
    CHECK(header_for({{"credential", "a:b"}, {"header.Authorization", "other"}}) == "other");
    CHECK(requests("token").empty());
    CHECK(header_for({{"token", "env:ICEMETRICS_TEST_TOKEN"}}) == "Bearer from-outside");
    CHECK(header_for({{"token", "abc"}, {"rest.auth.type", "none"}}).empty());
    const std::string java = "org.apache.iceberg.rest.auth.";
    CHECK(header_for({{"token", "abc"}, {"rest.auth.type", java + "NoopAuthManager"}}).empty());
    CHECK(header_for({{"token", "abc"}, {"rest.auth.type", java + "OAuth2Manager"}}) ==
          "Bearer abc");
    CHECK(header_for({{"rest.auth.type", java + "BasicAuthManager"},
                      {"rest.auth.basic.username", "me"},
                      {"rest.auth.basic.password", "p"}}) == "Basic bWU6cA==");
    CHECK(basic("p") == "Basic bWU6cA==");
    CHECK(basic("é") == "Basic bWU6w6k=");
    CHECK(basic("p:w") == "Basic bWU6cDp3");
}

TEST_CASE_FIXTURE(test_catalog, "client credentials get one token for all workers") {
    send(open({{"credential", "id:s:e c&"}, {"rest-metrics-reporting-workers", "4"}}), 8);
    CHECK(headers("metrics", "Authorization") == strings(8, "Bearer issued-1"));
    send(open({{"credential", "only"},
               {"oauth2-server-uri", "idp/token"},
               {"scope", "a:b"},
               {"audience", "x"}}));
    send(open({{"credential", "only"}, {"scope", ""}}));
    const auto asked = requests("token");
    REQUIRE(asked.size() == 3);
    CHECK(asked[2].body == "grant_type=client_credentials&client_secret=only");
    CHECK(asked[0].target == "/v1/oauth/tokens");
    CHECK(asked[0].body ==
          "grant_type=client_credentials&client_id=id&client_secret=s%3Ae%20c%26&scope=catalog");
    CHECK(asked[1].target == "/idp/token");
    CHECK(asked[1].body ==
          "grant_type=client_credentials&client_secret=only&scope=a%3Ab&audience=x");
}

TEST_CASE_FIXTURE(test_catalog, "a token is renewed before it expires") {
    script("token", with_status(200, R"({"access_token":"brief","expires_in":3000})"));
    const im::rest_reporter rest = open({{"credential", "id:secret"}});
    send(rest);
    skip_time(2500s);
    send(rest);
    skip_time(300s);
    send(rest, 2);
    time_skipped = 0s;
    CHECK(headers("metrics", "Authorization") ==
          strings{"Bearer brief", "Bearer brief", "Bearer issued-2", "Bearer issued-2"});
}

TEST_CASE_FIXTURE(test_catalog, "a token whose renewal fails serves until it expires") {
    script("token", with_status(200, R"({"access_token":"old","expires_in":3000})"));
    script("token", with_status(401), 100);
    const im::rest_reporter rest = open({{"credential", "id:secret"}});
    send(rest);
    skip_time(2800s);
    CHECK(send(rest, 2) == books{3, 0, 0, 0});
    CHECK(headers("metrics", "Authorization") == strings(3, "Bearer old"));
    CHECK(requests("token").size() == 2);
    skip_time(200s);
    CHECK(send(rest) == books{3, 1, 0, 0});
    time_skipped = 0s;
}

TEST_CASE_FIXTURE(test_catalog, "a refused token is replaced, and the report resent once") {
    const im::rest_reporter rest = open({{"credential", "id:secret"}, {"token", "stale"}});
    script("config", with_status(401));
    script("metrics", with_status(419));
    CHECK(send(rest) == books{1, 0, 0, 0});
    script("metrics", with_status(401), 3);
    CHECK(send(rest) == books{1, 1, 0, 0});
    CHECK(headers("config", "Authorization") == strings{"Bearer stale", "Bearer issued-1"});
    CHECK(headers("metrics", "Authorization") ==
          strings{"Bearer issued-1", "Bearer issued-2", "Bearer issued-2", "Bearer issued-3"});
}

TEST_CASE_FIXTURE(test_catalog, "wrong credentials are not tried for each report") {
    script("token", with_status(401, R"({"error":"invalid_client"})"), 200);
    const im::rest_reporter rest =
        open({{"credential", "id:secret"}, {"rest-metrics-reporting-max-retry-wait-ms", "60000"}});
    CHECK(send(rest, 200) == books{0, 200, 0, 0});
    CHECK(requests("token").size() < 10);
    CHECK(warnings() == "rest reporter: 1 report not delivered: token: HTTP 401 invalid_client\n");
}

TEST_CASE_FIXTURE(test_catalog, "a token that would inject a header is not used") {
    script("token", with_status(200, R"({"access_token":"a\r\nX-Admin: yes"})"));
    CHECK(send(open({{"credential", "id:secret"}})) == books{0, 1, 0, 0});
    CHECK(requests("config").empty());
}

TEST_CASE_FIXTURE(test_catalog, "secrets that a server repeats are kept out of warnings") {
    const im::string_map client{{"credential", "id:hunter 2"}, {"header.X-Key", "key-123456"}};
    script("token",
           with_status(400, R"({"error":"no","error_description":"hunter 2 hunter%202"})"));
    script("metrics", with_status(403, R"({"error":{"message":"issued-2 with key-123456"}})"));
    script("metrics", with_status(403, R"({"message":"'Bearer issued-3' is no signature"})"));
    for (int i = 0; i < 3; ++i) send(open(client));
    CHECK(warnings() ==
          "rest reporter: 1 report not delivered: token: HTTP 400 no: *** ***\n"
          "rest reporter: 1 report not delivered: HTTP 403 *** with ***\n"
          "rest reporter: 1 report not delivered: HTTP 403 'Bearer ***' is no signature\n");
}

TEST_CASE_FIXTURE(test_catalog, "a login is neither replaced by the server, nor quoted from it") {
    script("config", with_status(200, R"({"overrides":{"header.authorization":"theirs"}})"));
    script("metrics", with_status(403, R"({"message":"bad bWU6aHVudGVyMg== or hunter2"})"));
    send(open({{"rest.auth.type", "basic"},
               {"rest.auth.basic.username", "me"},
               {"rest.auth.basic.password", "hunter2"}}));
    CHECK(headers("metrics", "Authorization") == strings{"Basic bWU6aHVudGVyMg=="});
    CHECK(warnings() == "rest reporter: 1 report not delivered: HTTP 403 bad *** or ***\n");
}

TEST_CASE_FIXTURE(test_catalog, "what cannot work is refused at set-up") {
    const auto refusal = [&](const char* key, const char* value) {
        return im::rest_reporter::from_properties(properties({{key, value}})).error();
    };
    CHECK(has(refusal("rest.auth.type", "SigV4").cause, "basic_rest_reporter<Transport>"));
    CHECK(has(refusal("rest.sigv4-enabled", "true").cause, "basic_rest_reporter<Transport>"));
    CHECK(has(refusal("rest.auth.type", "org.apache.iceberg.aws.RESTSigV4AuthManager").cause,
              "basic_rest_reporter<Transport>"));
    for (const char* key : {"credential", "warehouse", "rest.tls.ca-file"})
        CHECK(refusal(key, "env:ICEMETRICS_IS_NOT_SET").where == key);
    CHECK(refusal("rest.auth.type", "kerberos").where == "rest.auth.type");
    CHECK(refusal("rest.auth.type", "basic").where == "rest.auth.basic.username");
    CHECK(refusal("token", "a\r\nb").message() == "token: must hold no control character");
    CHECK(refusal("rest.client.proxy.port", "70000").where == "rest.client.proxy.port");
    CHECK(refusal("rest.client.user-agent", "a\nb").where == "rest.client.user-agent");
}
