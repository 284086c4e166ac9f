#pragma once

#include <icemetrics/icemetrics.hpp>

#include <string>

namespace explain {

/// One line, with null for what the reports do not show.
std::string summary_json(const icemetrics::table_summary& table);

} // namespace explain
