#pragma once

#include <icemetrics/report/fwd.hpp>
#include <icemetrics/reporters/reporter_concept.hpp>
#include <icemetrics/support/detail/only_declared.hpp>

namespace icemetrics {

/// A reporter, or any class while it or the reports are only declared, so that a header can name
/// a context's type cheaply. That is checked when the context is used.
template <class R>
concept reporter_or_incomplete =
    detail::only_declared<scan_report, R> || detail::only_declared<R> || reporter<R>;

template <reporter_or_incomplete... Reporters>
class chain;

struct noop_reporter;
class any_reporter;
class in_memory_reporter;
class logging_reporter;

} // namespace icemetrics
