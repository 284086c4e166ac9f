// Queues that are still open at `exit`. Each case runs another in a process of its own.
#include "common.hpp"

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <optional>

namespace {

/// What a process wrote to standard error, which is where these cases' catalog is.
std::string last_words_of(const std::string& test_case, const std::string& environment = "") {
    const auto file =
        std::filesystem::temp_directory_path() / ("icemetrics-exit-" + std::to_string(getpid()));
    CHECK(run_alone("alone: " + test_case, "exec 2>'" + file.string() + "'; " + environment) == 0);
    std::ifstream in{file};
    const std::string words{std::istreambuf_iterator<char>{in}, {}};
    std::filesystem::remove(file);
    return words;
}

/// Made by its first use, and so destroyed before any queue that was made earlier.
struct lazy_client {
    static lazy_client& get() {
        static lazy_client client;
        return client;
    }

    ~lazy_client() { std::fputs("gone", stderr); }

    static im::http_response send(const im::http_request&) {
        get();
        std::this_thread::sleep_for(10ms);
        std::fputs("sent ", stderr);
        return {204};
    }
};

struct lazy_transport {
    static im::http_response send(const im::http_request& request) {
        return lazy_client::send(request);
    }
};

im::basic_rest_reporter<lazy_transport> open_lazy() {
    return *im::basic_rest_reporter<lazy_transport>::from_properties(
        {{"uri", "http://catalog.invalid"}, {"metrics-reporter-impl", "rest"}}, {});
}

void hear_on_stderr() {
    im::set_error_handler([](const im::error& failure) {
        std::fprintf(stderr, "handler: %s\n", failure.message().c_str());
    });
}

struct printing {
    static void report(const im::scan_report& scan) {
        std::this_thread::sleep_for(10ms);
        std::fputs(std::to_string(scan.snapshot_id).c_str(), stderr);
    }
};

} // namespace

TEST_CASE("alone: leaves a transport open" * doctest::skip()) {
    im::basic_rest_reporter<lazy_transport> rest;
    const auto open = [&] { rest = open_lazy(); };
    std::getenv("ON_A_THREAD") ? std::thread{open}.join() : open();
    for (int i = 0; i < 3; ++i) rest.report(numbered(i));
    std::exit(0);
}

TEST_CASE("an open queue is drained before any static that the host's code uses is destroyed") {
    CHECK(last_words_of("leaves a transport open") == "sent sent sent gone");
    CHECK(last_words_of("leaves a transport open", "ON_A_THREAD=1") == "sent sent sent gone");
}

TEST_CASE("alone: has a queue before a catalog in an older static" * doctest::skip()) {
    static std::optional<im::background_reporter<im::any_reporter>> front;
    front.emplace(open_lazy());
    for (int i = 0; i < 5; ++i) front->report(numbered(i));
    std::exit(0);
}

TEST_CASE("a queue in front of another drains into it") {
    CHECK(last_words_of("has a queue before a catalog in an older static") ==
          "sent sent sent sent sent gone");
}

TEST_CASE("alone: reports from a static destructor" * doctest::skip()) {
    static const im::background_reporter<printing> queue;
    struct last_report {
        ~last_report() { queue.report(numbered(3)); }
    };
    static const last_report at_the_end;
    for (int i = 0; i < 3; ++i) queue.report(numbered(i));
    std::exit(0);
}

TEST_CASE("a static queue stays open for the statics that are destroyed before it") {
    CHECK(last_words_of("reports from a static destructor") == "0123");
}

TEST_CASE("alone: leaves a stuck queue open" * doctest::skip()) {
    hear_on_stderr();
    const gated_reporter stuck;
    const im::background_reporter queue{stuck, {.close_timeout = 100ms}};
    for (int i = 0; i < 3; ++i) queue.report(numbered(i));
    stuck.entry->await_arrivals(1);
    if (std::getenv("ON_A_THREAD")) std::thread{[] { std::exit(0); }}.join();
    std::exit(0);
}

TEST_CASE("what is lost at exit is told: to the handler while its statics are sure to be there") {
    CHECK(last_words_of("leaves a stuck queue open") ==
          "handler: background reporter: 2 reports dropped: still queued at close\n");
    CHECK(last_words_of("leaves a stuck queue open", "ON_A_THREAD=1") ==
          "icemetrics: background reporter: still open at exit with 3 undelivered, which only its "
          "close can now deliver\n");
}

TEST_CASE("alone: exits while another thread closes" * doctest::skip()) {
    const im::background_reporter<printing> queue;
    for (int i = 0; i < 9; ++i) queue.report(numbered(i));
    std::thread{[&] { queue.close(); }}.detach();
    std::exit(0);
}

TEST_CASE("exit waits for a close that is under way") {
    CHECK(last_words_of("exits while another thread closes") == "012345678");
}
