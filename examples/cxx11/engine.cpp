// Stands for an engine that is built as C++11.
#include "planning_metrics.hpp"

static_assert(__cplusplus == 201103L, "this file shows that C++11 is enough");

int main() {
    const planning_metrics metrics("prod", "sales", "orders");
    metrics.manifest(false);
    metrics.manifest(true);
    metrics.file_skipped();
    metrics.file_planned(4096);
    metrics.finish(42);
}
