#include "common.hpp"

#include <memory>
#include <stdexcept>

TEST_CASE("no name, or that of the no-op, gives the no-op") {
    const im::reporter_registry registry;
    CHECK(registry.build({})->is_noop());
    for (const char* name : {"", "  ", "nop", "noop", " nop , ,noop"})
        CHECK(registry.build({{impl, name}})->is_noop());
}

TEST_CASE("logging goes to the host's sink, once, under either name") {
    strings lines;
    const im::reporter_registry registry{
        im::logging_reporter{[&](const std::string& line) { lines.push_back(line); }}};
    for (const char* name : {"logging", "org.apache.iceberg.metrics.LoggingMetricsReporter",
                             "logging,org.apache.iceberg.metrics.LoggingMetricsReporter"}) {
        const im::any_reporter built = *registry.build({{impl, name}});
        built.report(scan_of("db.t"));
        built.close();
    }
    REQUIRE(lines.size() == 3);
    CHECK(lines[2].starts_with("scan of db.t"));
}

TEST_CASE("an unknown name lists the known ones, and nothing is built") {
    im::reporter_registry registry;
    tally mine;
    add_tallying(registry, "mine", mine);
    CHECK(registry.build({{impl, "mine,log\x1b"}}).error().message() ==
          "metrics-reporter-impl: unknown reporter \"log\\u001b\"; the known ones are logging, "
          "mine, nop");
    CHECK(mine.built == 0);
}

TEST_CASE("names are checked, and built-ins protected") {
    im::reporter_registry registry;
    const auto make = [](const im::string_map&) { return im::in_memory_reporter{}; };
    CHECK(registry.add("mine", make));
    for (const char* name : {"", "mine", "nop", "noop", "logging", "a,b", " a"})
        CHECK_FALSE(registry.add(name, make));
    CHECK_FALSE(registry.add("empty", std::function<im::any_reporter(const im::string_map&)>{}));
    for (const char* name : {"nop", "noop", "logging", "other"}) CHECK_FALSE(registry.remove(name));
    CHECK(registry.remove("mine"));
    CHECK(registry.names() == strings{"logging", "nop"});
}

TEST_CASE("a factory's error or exception is the build's error, and closes what was built") {
    im::reporter_registry registry;
    tally first;
    add_tallying(registry, "first", first);
    CHECK(registry.add("refuses", [](const im::string_map&) -> im::result<im::any_reporter> {
        return im::error{"port", "is missing"};
    }));
    CHECK(registry.add("throws", [](const im::string_map&) -> im::any_reporter {
        throw std::runtime_error{"no disk"};
    }));
    CHECK(registry.build({{impl, "first,refuses"}}).error().message() == "port: is missing");
    CHECK(first.closed == 1);
    CHECK(registry.build({{impl, "throws"}}).error().message() == "reporter \"throws\": no disk");
}

TEST_CASE("rest is added to the configured reporter only when asked for") {
    im::reporter_registry registry;
    CHECK(registry.build({{rest_enabled, "true"}}).error().where == "reporter \"rest\"");
    tally mine;
    tally rest;
    add_tallying(registry, "mine", mine);
    add_tallying(registry, "rest", rest);
    const auto reports_to_rest = [&](const im::string_map& properties) {
        registry.build(properties)->report(scan_of("t"));
        return rest.reports.exchange(0);
    };
    constexpr const char* alias = "rest.metrics-reporting-enabled";
    CHECK(reports_to_rest({{impl, "mine"}, {rest_enabled, "TRUE"}}) == 1);
    CHECK(mine.reports == 1);
    CHECK(reports_to_rest({{"uri", "x"}}) == 0);
    CHECK(reports_to_rest({{alias, "true"}}) == 1);
    CHECK(reports_to_rest({{alias, "true"}, {rest_enabled, "false"}}) == 0);
    CHECK(reports_to_rest({{impl, "rest"}}) == 1);
    CHECK(reports_to_rest({{impl, "rest"}, {rest_enabled, "true"}}) == 1);
    CHECK(reports_to_rest({{impl, "rest"}, {rest_enabled, "false"}}) == 0);
    CHECK(registry.build({{rest_enabled, "yes"}}).error().where == rest_enabled);
}

TEST_CASE("threads add, build and remove at once, and a factory may use the registry") {
    im::reporter_registry registry;
    std::atomic<int> good{0};
    on_four_threads([&](std::size_t index) {
        const std::string name = "r" + std::to_string(index);
        const auto make = [&](const im::string_map&) {
            return registry.build({{impl, "logging"}});
        };
        for (int i = 0; i < 100; ++i)
            good +=
                registry.add(name, make) && registry.build({{impl, name}}) && registry.remove(name);
    });
    CHECK(good == 400);
}

TEST_CASE("combine skips nulls, isolates failures, and closes only what it alone holds") {
    struct throwing {
        static void report(const im::scan_report&) { throw std::runtime_error{"full"}; }
    };
    struct own_report {};
    const im::in_memory_reporter memory;
    CHECK(im::combine().is_noop());
    CHECK(im::combine(nullptr, im::noop_reporter{}, std::shared_ptr<throwing>{}).is_noop());
    CHECK(im::combine(nullptr, memory).target<im::in_memory_reporter>());
    CHECK_FALSE(im::combine(throwing{}, throwing{}).wants<im::commit_report>());

    const harness::heard_errors errors;
    tally owned;
    tally shared;
    const im::any_reporter kept{tallying_reporter{&shared}};
    const im::any_reporter all = im::combine(throwing{}, memory, tallying_reporter{&owned}, kept);
    CHECK_FALSE(all.report(scan_of("t")));
    CHECK(all.report(own_report{}));
    all.close();
    CHECK(errors.messages() == strings{"reporter: full"});
    CHECK(memory.reports<own_report>().size() == 1);
    CHECK(owned.reports == 1);
    CHECK(owned.closed == 1);
    CHECK(shared.closed == 0);
}
