#include "archive.hpp"

#include "explain/digest/views.hpp"
#include "notice.hpp"

#include <fmt/format.h>

#include <utility>

namespace collect {
namespace {

constexpr std::size_t most_jobs = 1024, most_queued_bytes = std::size_t{16} << 20;
constexpr std::size_t remembered_reports = 2'000'000;

} // namespace

archive::archive(const std::optional<std::filesystem::path>& file, const series& shown,
                 const std::function<void(const explain::row&)>& replayed)
    : series_(&shown), ledger_({.remembered = remembered_reports}) {
    if (file)
        file_.emplace(*file, [&](explain::row each) {
            replayed(each);
            enter(std::move(each));
        });
    thread_ = std::thread{[this] { work(); }};
}

bool archive::keep(std::vector<explain::row> rows, std::function<void(std::error_code)> done) {
    job next{.rows = std::move(rows), .kept = std::move(done)};
    for (const explain::row& each : next.rows) (next.lines += to_line(each)) += '\n';
    return enqueue(std::move(next));
}

bool archive::draw_page(std::function<void(const std::string&)> done) {
    return enqueue({.drawn = std::move(done)});
}

void archive::sync() const noexcept {
    if (file_) file_->sync();
}

void archive::close() {
    {
        const std::lock_guard lock{mutex_};
        closed_ = true;
    }
    has_work_.notify_one();
    if (thread_.joinable()) thread_.join();
}

bool archive::enqueue(job next) {
    {
        const std::lock_guard lock{mutex_};
        if (closed_ || queue_.size() >= most_jobs || queued_bytes_ >= most_queued_bytes)
            return false;
        queued_bytes_ += next.lines.size();
        queue_.push_back(std::move(next));
    }
    has_work_.notify_one();
    return true;
}

void archive::work() {
    for (std::vector<job> jobs;; jobs.clear()) {
        std::unique_lock lock{mutex_};
        has_work_.wait(lock, [this] { return closed_ || !queue_.empty(); });
        if (queue_.empty()) return;
        jobs.swap(queue_);
        queued_bytes_ = 0;
        lock.unlock();
        finish(jobs);
    }
}

/// With one write for all of them.
void archive::finish(std::vector<job>& jobs) {
    std::string lines;
    for (const job& each : jobs) lines += each.lines;
    const std::error_code failure = file_ ? file_->append(lines) : std::error_code{};
    if (!lines.empty() && std::exchange(last_failure_, failure) != failure)
        print_notice(failure ? "cannot write rows: " + failure.message()
                             : "rows are being written again");

    for (job& next : jobs) {
        if (failure) next.rows.clear();
        for (explain::row& each : next.rows) series_->take(each, enter(each));
        if (next.kept) next.kept(failure);
    }
    for (const job& next : jobs)
        if (next.drawn) next.drawn(page());
}

explain::arrival archive::enter(explain::row each) try {
    page_.clear();
    return ledger_.add(std::move(each));
} catch (const explain::too_many_tables&) {
    ++beyond_the_ledger_;
    return explain::arrival::first;
}

const std::string& archive::page() {
    if (!page_.empty()) return page_;
    explain::digest_options options;
    if (beyond_the_ledger_ > 0)
        options.losses.push_back(
            fmt::format("{} reports are of tables beyond the first {}, and are not on this page",
                        beyond_the_ledger_, explain::most_tables));
    return page_ = digest_html(explain::digest{ledger_, options});
}

} // namespace collect
