#pragma once

#include "explain/ledger/ledger.hpp"
#include "rows_file.hpp"
#include "series.hpp"

#include <condition_variable>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace collect {

/// Keeps rows, on a thread of its own: first in the file, and only then in the ledger and the
/// series. So a row that could not be written has counted nowhere, and may be sent again.
class archive {
public:
    /// Starts from the rows in the file, which it also shows to `replayed`. Borrows `shown`.
    archive(const std::optional<std::filesystem::path>& file, const series& shown,
            const std::function<void(const explain::row&)>& replayed);

    /// These two return false if the queue is full or closed. Otherwise they call `done` once, on
    /// the archive's thread. The rows must have been masked; all are kept, or none.
    bool keep(std::vector<explain::row> rows, std::function<void(std::error_code)> done);
    bool draw_page(std::function<void(const std::string&)> done);

    /// Makes what has been kept survive a crash of the machine.
    void sync() const noexcept;

    /// Does what is queued, and takes no more.
    void close();
    ~archive() { close(); }

private:
    struct job {
        std::vector<explain::row> rows{};
        std::string lines{};
        std::function<void(std::error_code)> kept{};
        std::function<void(const std::string&)> drawn{};
    };

    bool enqueue(job next);
    void work();
    void finish(std::vector<job>& jobs);
    explain::arrival enter(explain::row each);
    const std::string& page();

    const series* series_;
    explain::ledger ledger_;
    std::int64_t beyond_the_ledger_ = 0;
    std::string page_; // empty once the ledger has changed
    std::error_code last_failure_;
    std::optional<rows_file> file_;

    std::mutex mutex_; // guards the next four
    std::condition_variable has_work_;
    std::vector<job> queue_;
    std::size_t queued_bytes_ = 0;
    bool closed_ = false;
    std::thread thread_;
};

} // namespace collect
