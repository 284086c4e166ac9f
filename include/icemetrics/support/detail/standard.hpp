#pragma once

// Each public header is empty without this macro, so that an older standard gets one error and not
// hundreds. MSVC's __cplusplus, and g++ 10's, say less than they should.
#if (__cplusplus > 201703L || defined(_MSVC_LANG)) && defined(__cpp_concepts)
#define ICEMETRICS_HAS_CXX20
#else
#error \
    "icemetrics needs C++20: compile with -std=c++20, or use the C interface, <icemetrics/icemetrics.h>"
#endif
