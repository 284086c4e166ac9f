#pragma once

#include "loopback_server.hpp"
#include "reporters/background/common.hpp"

#include <icemetrics/rest.hpp>

#include <deque>
#include <functional>
#include <map>

using answer = httplib::Server::Handler;

inline answer with_status(int status, const std::string& body = "", const char* wait = nullptr) {
    return [=](const httplib::Request&, httplib::Response& response) {
        response.status = status;
        response.body = body;
        if (wait) response.set_header("Retry-After", wait);
    };
}

/// A catalog with the steps `token`, `config` and `metrics`. Each answers from its script, and
/// then as a healthy catalog does.
class test_catalog {
public:
    test_catalog() { server.start(); }
    ~test_catalog() { stall.open(); }

    void script(const std::string& step, const answer& next, int times = 1) {
        const std::lock_guard lock{mutex_};
        scripts_[step].insert(scripts_[step].end(), static_cast<std::size_t>(times), next);
    }

    std::vector<httplib::Request> requests(const std::string& step) {
        const std::lock_guard lock{mutex_};
        return requests_[step];
    }

    /// The values that a header had in a step's requests.
    strings headers(const std::string& step, const char* name) {
        strings values;
        for (const auto& request : requests(step)) values.push_back(request.get_header_value(name));
        return values;
    }

    [[nodiscard]] im::string_map properties(const im::string_map& more = {}) const {
        im::string_map all{{"uri", server.uri()},
                           {"rest-metrics-reporting-enabled", "true"},
                           {"rest-metrics-reporting-max-retry-wait-ms", "5"}};
        for (const auto& [key, value] : more) all.set(key, value);
        return all;
    }

    [[nodiscard]] im::rest_reporter open(const im::string_map& more = {}) const {
        auto made = im::rest_reporter::from_properties(properties(more));
        REQUIRE_MESSAGE(made, made.error().message());
        return std::move(*made);
    }

    /// Reports that many scans, and waits for their fate.
    static books send(const im::rest_reporter& rest, int reports = 1) {
        for (int i = 0; i < reports; ++i) rest.report(numbered(i));
        CHECK(rest.flush(60s));
        return books_of(rest);
    }

    /// Everything that the error handler has heard.
    [[nodiscard]] std::string warnings() const {
        std::string all;
        for (const std::string& message : errors.messages()) (all += message) += '\n';
        return all;
    }

private:
    void handle(const httplib::Request& request, httplib::Response& response) {
        const std::string step = request.method == "GET"              ? "config"
                                 : request.path.ends_with("/metrics") ? "metrics"
                                                                      : "token";
        std::unique_lock lock{mutex_};
        requests_[step].push_back(request);
        const std::string token = "issued-" + std::to_string(requests_["token"].size());
        answer next = step == "config"  ? with_status(200, R"({"defaults":{},"overrides":{}})")
                      : step == "token" ? with_status(200, R"({"access_token":")" + token + "\"}")
                                        : with_status(204);
        if (auto& left = scripts_[step]; !left.empty()) {
            next = std::move(left.front());
            left.pop_front();
        }
        lock.unlock();
        next(request, response);
    }

    std::mutex mutex_;
    std::map<std::string, std::deque<answer>> scripts_;
    std::map<std::string, std::vector<httplib::Request>> requests_;

public:
    harness::heard_errors errors;
    gate stall; ///< Opens when the test ends.
    harness::loopback_server server{std::bind_front(&test_catalog::handle, this)};
};
