#include "harness/core.hpp"
#include "harness/heard_errors.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>

namespace {

/// Writes down all that happens to it, under its name.
struct diarist {
    std::string* diary;
    std::string name;

    void report(const im::scan_report&) const { *diary += name + ".report "; }
    void flush() const { *diary += name + ".flush "; }
    void close() const { *diary += name + ".close "; }
};

struct immovable {
    explicit immovable(int start = 0) : reports(start) {}
    void report(const im::scan_report&) { ++reports; }
    std::atomic<int> reports;
};

struct compaction {
    int files = 0;
};

std::string to_json(const compaction& report) {
    return "{\"files\":" + std::to_string(report.files) + "}";
}

struct compaction_reporter {
    void report(const compaction& report) { files += report.files; }
    int files = 0;
};

struct misspelled {
    void repotr(const im::scan_report&) {}
};
struct takes_mutable {
    void report(im::scan_report&) {}
};
struct takes_info {
    void report(const im::scan_info&) {}
};
static_assert(!im::reporter<misspelled> && !im::reporter<takes_mutable> &&
              !im::reporter<takes_info>);
static_assert(im::reporter<std::shared_ptr<immovable>> &&
              im::reporter<im::chain<compaction_reporter>>);

template <class Reporter>
using sent_to = im::context<im::atomic_storage, Reporter, manual_clock>;

void scan_once(const auto& metrics) {
    metrics.table("t").start_scan().finish(any_scan);
}

} // namespace

TEST_CASE("a chain calls each reporter in order, and closes once") {
    std::string diary;
    {
        const sent_to<im::chain<diarist, diarist>> metrics{
            {diarist{&diary, "a"}, diarist{&diary, "b"}}};
        scan_once(metrics);
        CHECK(metrics.flush(1s));
        metrics.close();
        metrics.close();
        scan_once(metrics);
        CHECK(metrics.reporter().get<1>().name == "b");
    }
    CHECK(diary == "a.report b.report a.flush b.flush a.close b.close ");
}

TEST_CASE("the last handle closes the reporter, and a closed one gets no late report") {
    std::string diary;
    auto scan = sent_to<diarist>{diarist{&diary, "a"}}.table("t").start_scan();
    scan.finish(any_scan);
    CHECK(diary == "a.report ");
    scan = {};
    CHECK(diary == "a.report a.close ");

    const sent_to<diarist> metrics{diarist{&diary, "b"}};
    scan = metrics.table("t").start_scan();
    metrics.close();
    scan.finish(any_scan);
    CHECK(diary == "a.report a.close b.close ");
}

TEST_CASE("close never overlaps a report") {
    struct watchful {
        void report(const im::scan_report&) {
            ++inside;
            std::this_thread::yield();
            faults += closes;
            --inside;
        }
        void close() {
            ++closes;
            faults += inside;
        }
        std::atomic<int> inside{0}, closes{0}, faults{0};
    };
    for (int round = 0; round < 30; ++round) {
        const sent_to<watchful> metrics;
        on_threads(3, [&](int index) {
            for (int i = 0; i < 20; ++i)
                index == 0 && i == 10 ? metrics.close() : scan_once(metrics);
        });
        CHECK(metrics.reporter().closes == 1);
        CHECK(metrics.reporter().faults == 0);
    }
}

TEST_CASE("a borrowed or shared reporter is left to its owner to close") {
    std::string diary;
    diarist borrowed{&diary, "ref"};
    const auto shared = std::make_shared<diarist>(diarist{&diary, "shared"});
    const im::any_reporter erased = diarist{&diary, "any"};
    im::chain all{std::ref(borrowed), shared, erased, std::shared_ptr<immovable>{},
                  std::make_unique<diarist>(diarist{&diary, "own"})};
    scan_once(sent_to<decltype(all)>{std::move(all)});
    CHECK(diary == "ref.report shared.report any.report own.report own.close ");
}

TEST_CASE("immovable reporters are built in place") {
    const sent_to<immovable> alone{std::in_place, 10};
    const sent_to<im::chain<immovable, im::in_memory_reporter>> chained{
        std::in_place, std::piecewise_construct, std::tuple{20}, std::tuple{}};
    const sent_to<im::chain<immovable>> by_default;
    const sent_to<im::any_reporter> erased{im::any_reporter{std::in_place_type<immovable>, 30}};
    scan_once(alone);
    scan_once(chained);
    scan_once(by_default);
    scan_once(erased);
    CHECK(alone.reporter().reports == 11);
    CHECK(chained.reporter().get<immovable>().reports == 21);
    CHECK(by_default.reporter().get<0>().reports == 1);
    CHECK(erased.reporter().target<immovable>()->reports == 31);
    CHECK(erased.reporter().target<diarist>() == nullptr);
}

TEST_CASE("an operation or a table can have its own reporter") {
    std::string diary;
    const kept<> metrics;
    const auto table = metrics.table("t");
    diarist borrowed{&diary, "lvalue"};
    static_assert(std::same_as<decltype(table.start_scan(borrowed)), im::scan<kept<>>>);
    table.start_scan(borrowed).finish(any_scan);
    table.start_scan(diarist{&diary, "rvalue"}).finish(any_scan);
    table.with_reporter(diarist{&diary, "table"}).start_scan().finish(any_scan);
    CHECK(!table.start_scan(im::noop_reporter{}).enabled());
    CHECK(diary == "lvalue.report rvalue.report rvalue.close table.report table.close ");
    CHECK(metrics.reporter().size() == 0);

    const im::in_memory_reporter memory;
    im::context<im::plain_storage>{}.table("t").start_commit(memory).finish(any_commit);
    CHECK(memory.size() == 1);
}

TEST_CASE("nothing is counted or described for a report that nobody wants") {
    const sent_to<im::chain<immovable, im::noop_reporter, im::any_reporter>> metrics;
    const std::int64_t reads = manual_clock::reads;
    const auto commit = metrics.table("t").start_commit();
    bool described = false;
    commit.finish([&] {
        described = true;
        return im::commit_info{};
    });
    CHECK(!described);
    CHECK(manual_clock::reads == reads);
}

TEST_CASE("an engine's own report type reaches those that accept it") {
    const im::in_memory_reporter behind_any;
    const sent_to<
        im::chain<immovable, compaction_reporter, im::in_memory_reporter, im::any_reporter>>
        metrics{std::in_place, 0, compaction_reporter{}, im::in_memory_reporter{}, behind_any};
    metrics.report(compaction{7});
    CHECK(metrics.reporter().get<immovable>().reports == 0);
    CHECK(metrics.reporter().get<compaction_reporter>().files == 7);
    CHECK(only_report<compaction>(metrics.reporter().get<2>()).files == 7);
    CHECK(only_report<compaction>(behind_any).files == 7);
    CHECK(im::to_json(behind_any.reports().at(0)) == R"({"files":7})");

    metrics.report(im::any_report{im::scan_report{}});
    CHECK(metrics.reporter().get<immovable>().reports == 1);
}

TEST_CASE("a bounded in-memory reporter keeps the latest, in order") {
    const im::in_memory_reporter memory{3};
    for (int i = 1; i <= 8; ++i) memory.report(compaction{i});
    std::string order;
    for (const compaction& each : memory.reports<compaction>()) order += std::to_string(each.files);
    CHECK(order == "678");
    CHECK(memory.dropped() == 5);
    memory.reset();
    CHECK(memory.size() + memory.dropped() == 0);

    const im::in_memory_reporter none{0};
    none.report(compaction{});
    CHECK(none.reports().empty());
}

TEST_CASE("a tracer sees the start, and may add to the report before the reporters do") {
    struct span final : im::operation_span {
        void end(im::scan_report& report) override { report.metadata.set("trace", "scan"); }
        void end(im::commit_report& report) override { report.metadata.set("trace", "commit"); }
        void end(im::failure_report& report) override { report.metadata.set("trace", "failure"); }
    };
    struct tracer final : im::operation_tracer {
        std::unique_ptr<im::operation_span> start(im::operation_kind kind,
                                                  std::string_view table) override {
            started.append(im::wire_name(kind)).append(table);
            return std::make_unique<span>();
        }
        std::string started;
    } tracer;
    const kept<> metrics{im::context_options{.tracer = &tracer}};
    scan_once(metrics);
    metrics.table("u").start_commit().fail("no");
    CHECK(tracer.started == "scantcommitu");
    CHECK(only_report<im::scan_report>(metrics.reporter()).metadata.get("trace") == "scan");
    CHECK(only_report<im::failure_report>(metrics.reporter()).metadata.get("trace") == "failure");
}

#ifdef __cpp_exceptions
namespace {

struct faulty {
    void report(const im::scan_report&) { throw std::runtime_error{"disk full"}; }
    bool flush(im::deadline) { throw 1; }
    void close() { throw std::runtime_error{"stuck"}; }
};

} // namespace

TEST_CASE("a reporter that throws stops neither the others nor the engine") {
    const harness::heard_errors errors;
    const sent_to<im::chain<faulty, immovable>> metrics;
    scan_once(metrics);
    CHECK(!metrics.flush());
    metrics.close();
    CHECK(metrics.reporter().get<immovable>().reports == 1);
    CHECK(errors.messages() == std::vector<std::string>{"reporter: disk full",
                                                        "reporter flush: unknown exception",
                                                        "reporter close: stuck"});
}

TEST_CASE("every failure is counted, but the handler hears of few, and may itself throw") {
    const sent_to<faulty> metrics;
    const auto heard = std::make_shared<int>(0);
    im::set_error_handler([heard](const im::error&) { throw ++*heard; });
    const std::uint64_t before = im::error_count();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 300; ++i) scan_once(metrics);
    const auto seconds = (std::chrono::steady_clock::now() - start) / 1s;
    im::set_error_handler(nullptr);
    CHECK(im::error_count() - before == 300);
    CHECK(*heard >= 10);
    CHECK(*heard <= 10 * (seconds + 2));
}
#endif
