// For timing the compiler: two well-known headers, and no code.
#include <boost/json.hpp>
#include <fmt/format.h>
