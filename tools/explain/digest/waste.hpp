#pragma once

#include "operation.hpp"

// The cost model: the seconds of work that one operation would have been spared on a well-kept
// table. It gives all problems one scale to be ranked on; docs/digest.md states its constants.
namespace explain::waste {

double in_planning(const figures& scan) noexcept;
double in_unpruned_bytes(const im::scan_report& report, const figures& scan);

double in_deletes(const figures& scan) noexcept;

/// These two take a table's totals, as what one scan of all of it would read; the first also a
/// scan.
double in_small_files(const figures& read) noexcept;
double in_piled_up_deletes(const figures& totals) noexcept;

double in_retries(const figures& commit) noexcept;
double in_committing(const figures& commit) noexcept;

} // namespace explain::waste
