#pragma once

#include "selection.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace explain {

struct options {
    bool json = false;
    bool sanitize = false;
    bool summary = false;
    bool digest = false;
    std::optional<std::size_t> top{};
    std::optional<std::string> html{}; ///< `-` is standard output.
    selection wanted{};
    std::vector<std::string> files{}; ///< Never empty; `-` is standard input.
};

/// Takes the arguments after the program's name. Empty once it has printed the help. Throws
/// `common::bad_usage`.
std::optional<options> parse_options(std::span<char* const> arguments);

} // namespace explain
