// Every wrapper of reporters around every other.
#include "common.hpp"

#include <deque>
#include <functional>
#include <tuple>

namespace {

template <class R>
auto borrowed(R inner) {
    static std::deque<R> kept;
    return std::ref(kept.emplace_back(std::move(inner)));
}

// Each names its type, since deduction would copy a wrapper of its own kind instead of wrapping it.
constexpr std::tuple wrappers{
    []<class R>(R inner) { return im::any_reporter{std::move(inner)}; },
    []<class R>(R inner) { return im::background_reporter<R>{std::move(inner)}; },
    []<class R>(R&& inner) { return im::chain<R>{std::forward<R>(inner)}; },
    []<class R>(R inner) { return im::filtering_reporter<R>{std::move(inner), {}}; },
    []<class R>(R inner) { return std::make_shared<R>(std::move(inner)); },
    []<class R>(R inner) { return borrowed(std::move(inner)); },
};

/// Reports alone, without counting, which would be compiled again for each pair.
void check_pair(auto outer, auto inner) {
    const im::in_memory_reporter memory;
    auto wrapped = outer(inner(im::any_reporter{memory}));
    const im::context<im::noop_storage, decltype(wrapped)> metrics{std::move(wrapped)};
    metrics.report(numbered(1));
    CHECK(metrics.flush(30s));
    CHECK(memory.size() == 1);
}

} // namespace

TEST_CASE("every wrapper delivers through every other") {
    const auto around_each = [](auto outer) {
        std::apply([&](auto... inner) { (check_pair(outer, inner), ...); }, wrappers);
    };
    std::apply([&](auto... outer) { (around_each(outer), ...); }, wrappers);
}

TEST_CASE("a queue for a reporter that is chosen at run time is deduced") {
    const im::in_memory_reporter memory;
    const im::any_reporter chosen = im::combine(memory, memory);
    const im::context<im::per_thread_storage, im::background_reporter<im::any_reporter>> metrics{
        im::background_reporter{chosen}};
    metrics.table("t").start_scan().finish([] { return im::scan_info{}; });
    metrics.close();
    CHECK(memory.size() == 2);
}
