// The engine's one C++20 file, which defines the functions of icemetrics.h.
#include <icemetrics/src.hpp>
