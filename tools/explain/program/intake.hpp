#pragma once

#include "options.hpp"

namespace explain {

/// Reads the files, hands their rows to the chosen mode, and tells the user of all else. Gives the
/// exit status. Throws for what ends the run at once.
int run(const options& chosen);

} // namespace explain
