#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace common {

/// Compressed data that ends too early, as that of a file which is still being written does.
struct cut_short : std::runtime_error {
    cut_short() : std::runtime_error{"the compressed data is cut short or damaged"} {}
};

[[noreturn]] inline void refuse_damage(std::string_view cause) {
    throw std::runtime_error{std::string{cut_short{}.what()}.append(": ").append(cause)};
}

/// Bytes that arrive in blocks, with a look ahead. Views are valid until the next `ahead`.
class byte_source {
public:
    byte_source() = default;
    byte_source(const byte_source&) = delete;
    byte_source& operator=(const byte_source&) = delete;
    virtual ~byte_source() = default;

    /// What has arrived: at least `wanted` bytes, unless they end before.
    std::string_view ahead(std::size_t wanted = 1) {
        while (rest_.size() < wanted && !ended_) {
            if (!rest_.empty()) rest_ = held_ = std::string{rest_};
            const std::string_view more = pull();
            ended_ = more.empty();
            rest_ = rest_.empty() ? more : held_.append(more);
        }
        return rest_;
    }

    void skip(std::size_t bytes) noexcept { rest_.remove_prefix(bytes); }

    std::string_view take() {
        const std::string_view all = ahead();
        skip(all.size());
        return all;
    }

protected:
    /// For a source that gives several texts in turn.
    void start_again() noexcept {
        rest_ = {};
        ended_ = false;
    }

private:
    /// The next block, which is empty only at the end. It waits only if nothing has arrived.
    virtual std::string_view pull() = 0;

    std::string held_;
    std::string_view rest_;
    bool ended_ = false;
};

} // namespace common
