#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

namespace icemetrics {

/// What a program may want to tell apart when it reads JSON.
enum class error_kind : unsigned char {
    other,  ///< Also JSON that is well formed, but not what was asked for.
    syntax, ///< The text is no JSON. `where` is a position in it.
    limit,  ///< The text exceeds one of the `read_limits`.
};

/// What went wrong, as a value.
struct error {
    std::string where{}; ///< The field, property or part at fault; may be empty.
    std::string cause{};
    error_kind kind = error_kind::other;

    /// "where: cause"
    [[nodiscard]] std::string message() const {
        return where.empty() ? cause : where + ": " + cause;
    }

    /// The kind follows from the cause, and so is no part of equality.
    friend bool operator==(const error& a, const error& b) {
        return a.where == b.where && a.cause == b.cause;
    }
};

/// A `T`, or the error that prevented it. Reads like `std::expected`, except that asking an
/// error for its value aborts: the library does not rely on exceptions.
template <class T>
class [[nodiscard]] result {
public:
    result(T value) : value_(std::move(value)) {}
    result(icemetrics::error failure) : error_(std::move(failure)) {}

    [[nodiscard]] bool has_value() const noexcept { return value_.has_value(); }
    explicit operator bool() const noexcept { return has_value(); }

    [[nodiscard]] T& value() & noexcept { return checked(value_); }
    [[nodiscard]] const T& value() const& noexcept { return checked(value_); }
    [[nodiscard]] T&& value() && noexcept { return std::move(checked(value_)); }

    T& operator*() & noexcept { return value(); }
    const T& operator*() const& noexcept { return value(); }
    T&& operator*() && noexcept { return std::move(value()); }
    T* operator->() noexcept { return &value(); }
    const T* operator->() const noexcept { return &value(); }

    /// Empty when there is a value.
    [[nodiscard]] const icemetrics::error& error() const noexcept { return error_; }

private:
    static auto& checked(auto& held) noexcept {
        if (!held) std::abort();
        return *held;
    }

    std::optional<T> value_;
    icemetrics::error error_;
};

/// Success, or the error that prevented it.
template <>
class [[nodiscard]] result<void> {
public:
    result() = default;
    result(icemetrics::error failure) : error_(std::move(failure)), failed_(true) {}

    [[nodiscard]] bool has_value() const noexcept { return !failed_; }
    explicit operator bool() const noexcept { return has_value(); }
    [[nodiscard]] const icemetrics::error& error() const noexcept { return error_; }

private:
    icemetrics::error error_;
    bool failed_ = false;
};

} // namespace icemetrics
