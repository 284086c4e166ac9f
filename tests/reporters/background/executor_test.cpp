#include "common.hpp"

#include <functional>
#include <stdexcept>

using task = std::function<void()>;

TEST_CASE("an executor gets no more tasks at a time than there are workers") {
    const im::in_memory_reporter memory;
    std::vector<task> tasks;
    const im::background_reporter queue{
        memory, {.workers = 2, .executor = [&](task next) { tasks.push_back(std::move(next)); }}};
    for (int i = 0; i < 5; ++i) queue.report(numbered(i));
    CHECK(tasks.size() == 2);
    CHECK(memory.size() == 0);
    for (const task& each : tasks) each();
    CHECK(memory.size() == 5);
    queue.report(numbered(5));
    REQUIRE(tasks.size() == 3);

    queue.close(10ms);
    tasks.back()();
    CHECK(books_of(queue) == books{5, 0, 1, 0});
}

TEST_CASE("reports wait while an executor discards or refuses tasks") {
    const im::in_memory_reporter memory;
    int calls = 0;
    const auto moody = [&](const task& next) {
        if (++calls == 1) throw std::runtime_error{"shutting down"};
        if (calls > 3) next();
    };
    const im::background_reporter queue{memory, {.executor = moody}};
    queue.report(numbered(1));
    queue.report(numbered(2));
    CHECK_FALSE(queue.flush(1h));
    queue.close();
    CHECK(books_of(queue) == books{2, 0, 0, 0});
}
