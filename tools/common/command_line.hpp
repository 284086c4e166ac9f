#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;      // NOLINT(readability-identifier-naming)
} // namespace CLI

namespace common {

/// What a program answers with the exit status 2.
struct bad_usage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws `bad_usage`: `--threads takes a number, not "x"`.
[[noreturn]] void refuse_value(std::string_view option, std::string_view wanted,
                               std::string_view given);

/// A program's options, parsed by CLI11 and refused in the same words by every program.
class command_line {
public:
    using value_reader = std::function<void(std::string_view)>;

    /// The help is `introduction`, the options, and `footer`.
    explicit command_line(std::string introduction, const std::string& footer = {});
    ~command_line();

    void flag(const std::string& name, bool& given, const std::string& help);

    /// `value` names the value in the help. `read` may throw `bad_usage`.
    void option(const std::string& name, const std::string& value, const std::string& help,
                value_reader read);
    void repeatable_option(const std::string& name, const std::string& value,
                           const std::string& help, value_reader read);

    /// `read` is given only a number from `least` to `most`, or only one of the `choices`.
    void number(const std::string& name, const std::string& value, const std::string& help,
                std::int64_t least, std::int64_t most,
                const std::function<void(std::int64_t)>& read);
    void choice(const std::string& name, const std::vector<std::string>& choices,
                const std::string& help, value_reader read);

    /// `-p KEY=VALUE`, which may be repeated.
    void properties(const std::string& help,
                    std::function<void(std::string_view, std::string_view)> read);

    /// Between options that have been declared.
    void exclude(const std::string& name, const std::vector<std::string>& others);
    void need(const std::string& name, const std::string& other);

    /// Takes the arguments after the program's name, and gives those that are no option. With
    /// `--help` it prints the help and gives nothing. Throws `bad_usage`.
    std::optional<std::vector<std::string>> parse(std::span<char* const> arguments);

private:
    std::unique_ptr<CLI::App> app_;
};

} // namespace common
