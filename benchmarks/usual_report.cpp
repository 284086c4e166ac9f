// Prints the report that the benchmarks use, for the peers that run in another process.
#include "harness.hpp"

#include <cstdio>

int main() {
    std::puts(im::to_json(bench::usual_report()).c_str());
}
