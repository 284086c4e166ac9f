#include "common.hpp"

#include <atomic>
#include <stdexcept>

TEST_CASE("reports of every type arrive in order, and the destructor delivers the last") {
    struct own_report {};
    const im::in_memory_reporter memory;
    {
        const im::context<im::atomic_storage, im::background_reporter<im::in_memory_reporter>>
            metrics{memory};
        for (int i = 0; i < 100; ++i) metrics.report(numbered(i));
        metrics.table("t").start_commit().fail("conflict");
        metrics.report(own_report{});
    }
    REQUIRE(memory.size() == 102);
    std::int64_t next = 0;
    for (const im::scan_report& scan : memory.reports<im::scan_report>())
        CHECK(scan.snapshot_id == next++);
    CHECK(memory.reports<im::failure_report>().at(0).reason == "conflict");
    CHECK(memory.reports<own_report>().size() == 1);
}

TEST_CASE("only the types that the reporter takes are queued, and as themselves") {
    struct compaction {
        int files;
    };
    struct adding {
        int files = 0;
        void report(const compaction& done) { files += done.files; }
    };
    im::background_reporter<adding> first;
    CHECK_FALSE(first.wants<im::scan_report>());
    const im::background_reporter second = std::move(first);
    second.report(compaction{3});
    CHECK(second.flush(30s));
    CHECK(second.inner().files == 3);

    const im::background_reporter scans_only{gated_reporter{}};
    scans_only.report(im::any_report{im::commit_report{}});
    scans_only.report(im::any_report{compaction{}});
    CHECK(scans_only.stats().accepted == 0);
}

TEST_CASE("a full queue drops and counts, and the first drop is told at once") {
    const harness::heard_errors errors;
    const gated_reporter slow;
    const im::background_reporter queue{slow, {.max_reports = 3}};
    queue.report(numbered(0));
    slow.entry->await_arrivals(1);
    for (int i = 1; i < 10; ++i) CHECK(queue.report(numbered(i)) == (i < 3));
    CHECK(books_of(queue) == books{0, 0, 7, 3});
    CHECK_FALSE(queue.flush(10ms));
    CHECK(errors.messages() == strings{"background reporter: 1 report dropped: the queue is full"});
    slow.entry->open();
    queue.close();
    CHECK(books_of(queue) == books{3, 0, 7, 0});
    CHECK(errors.messages().at(1) ==
          "background reporter: 6 more reports dropped: the queue is full");
}

TEST_CASE("each drop is told under its own cause") {
    const harness::heard_errors errors;
    const gated_reporter stuck;
    const im::background_reporter queue{stuck, {.max_reports = 3, .max_bytes = 50'000}};
    queue.report(im::scan_report{.table_name = std::string(60'000, 'x')});
    for (int i = 0; i < 10; ++i) queue.report(numbered(i));
    stuck.entry->await_arrivals(1);
    queue.close(0s);
    for (int i = 0; i < 3; ++i) queue.report(numbered(i));
    CHECK(errors.messages() ==
          strings{"background reporter: 1 report dropped: too large for the queue",
                  "background reporter: 9 more reports dropped: the queue is full (7); "
                  "still queued at close (2)",
                  "background reporter: 1 more report dropped: it came after close"});
    stuck.entry->open();
    CHECK(queue.flush(30s));
}

TEST_CASE("bytes are bounded, wherever in a report they are") {
    const gated_reporter slow;
    const im::background_reporter queue{slow, {.max_bytes = 100'000}};
    const std::string large(60'000, 'x');
    im::filter doubled = im::filter::is_null("c");
    for (int i = 0; i < 100; ++i) doubled = doubled && doubled;
    CHECK(queue.report(im::scan_report{.table_name = large}));
    CHECK_FALSE(queue.report(im::scan_report{.filter = !im::filter::eq("c", large)}));
    CHECK_FALSE(queue.report(im::scan_report{.filter = doubled}));
    CHECK_FALSE(queue.report(im::scan_report{.projected_field_names = {large}}));
    CHECK_FALSE(queue.report(im::any_report{im::scan_report{.metadata = {{"k", large}}}}));
    CHECK(queue.report(numbered(1)));
    slow.entry->open();
    CHECK(queue.flush(30s));
    CHECK(queue.stats().pending_bytes == 0);

    const im::background_reporter any_type{im::in_memory_reporter{}, {.max_bytes = 50'000}};
    CHECK(any_type.report(im::failure_report{.scan = im::scan_report{}}));
    CHECK_FALSE(any_type.report(im::failure_report{.scan = {{.projected_field_names = {large}}}}));
    CHECK_FALSE(any_type.report(im::failure_report{.commit = {{.operation = large}}}));
}

TEST_CASE("a reporter that throws or returns false has failed") {
    struct choosy {
        static bool report(const im::scan_report& scan) {
            if (scan.snapshot_id == 0) throw std::runtime_error{"zero"};
            return scan.snapshot_id == 1;
        }
    };
    const im::background_reporter<choosy> queue;
    for (int i = 0; i < 3; ++i) queue.report(numbered(i));
    queue.close();
    CHECK_FALSE(queue.report(numbered(1)));
    CHECK(books_of(queue) == books{1, 2, 1, 0});
}

TEST_CASE("close leaves a stuck delivery behind, which closes the reporter when it ends") {
    struct closing : gated_reporter {
        std::shared_ptr<gate> exit = std::make_shared<gate>();
        void close() const { exit->pass(); }
    };
    const harness::heard_errors errors;
    const closing stuck;
    stuck.exit->open();
    {
        const im::background_reporter queue{stuck, {.close_timeout = 50ms}};
        for (int i = 0; i < 3; ++i) queue.report(numbered(i));
        stuck.entry->await_arrivals(1);
        queue.close();
        CHECK(books_of(queue) == books{0, 0, 2, 1});
    }
    CHECK(errors.messages() ==
          strings{"background reporter: 2 reports dropped: still queued at close"});
    stuck.entry->open();
    stuck.exit->await_arrivals(1);
    CHECK(stuck.memory.size() == 1);
}

TEST_CASE("several workers deliver at once") {
    const gated_reporter slow;
    const im::background_reporter queue{slow, {.workers = 3}};
    for (int i = 0; i < 5; ++i) queue.report(numbered(i));
    slow.entry->await_arrivals(3);
    slow.entry->open();
    CHECK(queue.flush(30s));
    CHECK(slow.memory.size() == 5);
}

TEST_CASE("the books add up while threads report, flush and close") {
    const im::in_memory_reporter memory;
    const im::background_reporter queue{memory, {.max_reports = 16, .workers = 2}};
    std::array<std::thread, 4> threads;
    for (std::thread& thread : threads)
        thread = std::thread{[&] {
            for (int i = 1; i <= 1000; ++i) {
                queue.report(numbered(i));
                if (i % 100 == 0) queue.flush(30s);
                if (i % 50 == 0) books_of(queue);
                if (i == 900) queue.close();
            }
        }};
    for (std::thread& thread : threads) thread.join();
    CHECK(books_of(queue) == books{memory.size(), 0, 4000 - memory.size(), 0});
    CHECK(memory.size() >= 16);
}
