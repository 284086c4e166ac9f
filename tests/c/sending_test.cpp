// The REST reporter through the host's own client.
#include "engine.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <thread>

namespace {

std::string string_of(icemetrics_text text) {
    CHECK(text.data[text.size] == '\0');
    return {text.data, text.size};
}

struct sending_engine : engine {
    sending_engine() {
        const std::array properties{
            icemetrics_pair{str("uri"), str("https://catalog.invalid/api")},
            icemetrics_pair{str("metrics-reporter-impl"), str("rest")},
            icemetrics_pair{str("rest-metrics-reporting-max-retry-wait-ms"), str("1")}};
        REQUIRE(open({.properties = properties.data(),
                      .property_count = properties.size(),
                      .send = send,
                      .capture = capture,
                      .release = release}));
    }

    ~sending_engine() { icemetrics_context_close(context.get()); }

    static sending_engine& from(void* user_data) {
        return static_cast<sending_engine&>(*static_cast<engine*>(user_data));
    }

    static void* capture(void* user_data, const icemetrics_identifier* table) {
        ++from(user_data).held;
        return new std::string{from(user_data).token + " for " + string_of(table->name)};
    }

    static void release(void* user_data, void* captured) {
        --from(user_data).held;
        delete static_cast<std::string*>(captured);
    }

    static void send(void* user_data, const icemetrics_request* request,
                     icemetrics_response* response) {
        sending_engine& self = from(user_data);
        const std::size_t turn = self.tokens.size();
        self.tokens.push_back(*static_cast<const std::string*>(request->captured));
        self.latest = {string_of(request->method),
                       string_of(request->url),
                       string_of(request->origin),
                       string_of(request->path),
                       string_of(request->table->namespace_levels[0]),
                       string_of(request->headers[request->header_count - 1].value),
                       string_of(request->body)};
        *response =
            turn < self.script.size() ? self.script[turn] : icemetrics_response{.status = 204};
    }

    /// Delivered, failed, dropped and pending, once one more scan has met its fate.
    std::vector<std::uint64_t> after_a_scan() {
        icemetrics_scan_finish(start_scan().get(), &any_scan);
        token = "later";
        CHECK(icemetrics_context_flush(context.get(), 60'000));
        const icemetrics_delivery_stats now = stats();
        CHECK(now.accepted == now.delivered + now.failed + now.dropped + now.pending);
        return {now.delivered, now.failed, now.dropped, now.pending};
    }

    [[nodiscard]] icemetrics_delivery_stats stats() const {
        icemetrics_delivery_stats now{.struct_size = sizeof now};
        icemetrics_context_stats(context.get(), &now);
        return now;
    }

    std::string token = "token";
    std::vector<icemetrics_response> script;
    strings tokens, latest;
    std::atomic<int> held{0};
};

using fates = std::vector<std::uint64_t>;

} // namespace

TEST_CASE_FIXTURE(sending_engine, "send gets the request, and what was captured for its report") {
    script = {{.failure = ICEMETRICS_UNREACHABLE}, {.status = 503, .retry_after = "0"}};
    CHECK(after_a_scan() == fates{1, 0, 0, 0});
    CHECK(tokens == strings(3, "token for orders"));
    const std::string path = "/api/v1/namespaces/sales/tables/orders/metrics";
    CHECK(latest == strings{"POST", "https://catalog.invalid" + path, "https://catalog.invalid",
                            path, "sales", "application/json", reports.at(0)});
    CHECK(held == 0);
}

TEST_CASE_FIXTURE(sending_engine, "a request that may have counted is not sent again") {
    script = {{}, {.status = 500}, {.failure = ICEMETRICS_UNTRUSTED}};
    std::memset(script[0].failure_text, 'x', sizeof script[0].failure_text);
    after_a_scan();
    after_a_scan();
    CHECK(after_a_scan() == fates{0, 3, 0, 0});
    CHECK(tokens.size() == 3);
    CHECK(errors ==
          strings{"rest reporter: 1 report not delivered: " + std::string(200, 'x') + "..."});
}

TEST_CASE_FIXTURE(sending_engine, "nothing stays captured for a report that is never sent") {
    icemetrics_scan* scan = icemetrics_scan_start(table.get());
    const auto dotted = owned<icemetrics_table>{
        icemetrics_table_open(context.get(), str("prod"), nullptr, 0, str("a.b"), nullptr),
        icemetrics_table_free};
    const owned<icemetrics_scan> unaddressed{icemetrics_scan_start(dotted.get()),
                                             icemetrics_scan_free};
    icemetrics_scan_finish(unaddressed.get(), &any_scan);
    icemetrics_context_close(context.get());
    icemetrics_scan_finish(scan, &any_scan);
    icemetrics_scan_free(scan);
    CHECK(stats().dropped == 1);
    CHECK(held == 0);
}

TEST_CASE_FIXTURE(sending_engine, "the error handler is called on no worker") {
    static std::atomic<std::thread::id> called_on;
    icemetrics_set_error_handler(
        [](void*, const char*, size_t) { called_on = std::this_thread::get_id(); }, nullptr);
    script = {{.status = 500}};
    after_a_scan();
    CHECK(called_on.load() == std::this_thread::get_id());
}
