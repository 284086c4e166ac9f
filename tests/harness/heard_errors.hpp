#pragma once

#include <icemetrics/core.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace harness {

/// Is the error handler while it lives, and keeps the messages.
class heard_errors {
public:
    heard_errors() {
        icemetrics::set_error_handler([log = log_](const icemetrics::error& failure) {
            const std::lock_guard lock{log->mutex};
            log->messages.push_back(failure.message());
        });
    }

    heard_errors(const heard_errors&) = delete;
    heard_errors& operator=(const heard_errors&) = delete;
    ~heard_errors() { icemetrics::set_error_handler(nullptr); }

    [[nodiscard]] std::vector<std::string> messages() const {
        const std::lock_guard lock{log_->mutex};
        return log_->messages;
    }

private:
    struct shared_log {
        std::mutex mutex;
        std::vector<std::string> messages;
    };

    std::shared_ptr<shared_log> log_ = std::make_shared<shared_log>();
};

} // namespace harness
