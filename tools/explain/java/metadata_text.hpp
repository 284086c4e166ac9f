#pragma once

#include "cursor.hpp"

namespace explain::java {

/// Reads what follows `metadata={`, as far as the brace that closes the whole report.
void read_metadata(cursor& in, im::string_map& metadata, reading& state);

} // namespace explain::java
