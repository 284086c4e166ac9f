#pragma once

#include "digest.hpp"

#include <cstddef>
#include <optional>
#include <string>

// The three forms of a digest. `top` limits each of its lists.
namespace explain {

/// By default, what fits a screen.
std::string digest_text(const digest& all, std::optional<std::size_t> top);

/// One object on one line; by default with every problem.
std::string digest_json(const digest& all, std::optional<std::size_t> top);

/// One page with no script, which fetches nothing.
std::string digest_html(const digest& all, std::optional<std::size_t> top);

// The sentences that the text and the page share.
std::string counts_sentence(const digest& all);
std::string span_sentence(const digest& all);
std::string work_sentence(const digest& all);
std::string culprit_phrase(const culprits::share& culprit);

} // namespace explain
