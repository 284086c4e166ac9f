#pragma once

#include <icemetrics/icemetrics.h>
#include <icemetrics/report/table_identifier.hpp>

#include <string>
#include <vector>

namespace icemetrics::detail {

/// Borrows it, with its zero.
inline icemetrics_text text_of(const std::string& text) noexcept {
    return {text.c_str(), text.size()};
}

/// A table's identifier as C sees it. It borrows the texts.
class c_identifier {
public:
    explicit c_identifier(const table_identifier& table) {
        levels_.reserve(table.namespace_levels.size());
        for (const std::string& level : table.namespace_levels) levels_.push_back(text_of(level));
        view_ = {text_of(table.catalog), levels_.data(), levels_.size(), text_of(table.name)};
    }

    c_identifier(const c_identifier&) = delete;
    c_identifier& operator=(const c_identifier&) = delete;

    [[nodiscard]] const icemetrics_identifier* get() const noexcept { return &view_; }

private:
    std::vector<icemetrics_text> levels_;
    icemetrics_identifier view_{};
};

} // namespace icemetrics::detail
