#pragma once

/// Declarations only, for an engine's widely included headers: the context, its handles and
/// policies, and the reports. Needs nothing heavier than <chrono>.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/record/fwd.hpp>

#include <cstdint>

namespace icemetrics {

enum class scan_metric : std::uint8_t;
enum class commit_metric : std::uint8_t;
class filter;

} // namespace icemetrics
#endif
