// libicemetrics: the functions of icemetrics.h, for hosts that compile no C++.
#ifdef _WIN32
#define ICEMETRICS_API __declspec(dllexport)
#else
#define ICEMETRICS_API __attribute__((visibility("default")))
#endif

#include <icemetrics/src.hpp>
