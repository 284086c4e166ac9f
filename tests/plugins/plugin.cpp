#include "plugin.hpp"

void count_in_plugin(const icemetrics::scan<host_metrics>& scan, int times) {
    const auto local = scan.local();
    for (int i = 0; i < times; ++i) {
        scan.file_skipped(icemetrics::content::data);
        local.file_skipped(icemetrics::content::deletes);
    }
    scan.add("from-plugins", times);
}

void time_in_plugin(const icemetrics::scan<host_metrics>& scan) {
    const auto local = scan.local();
    const auto step = scan.time("in-plugin");
}
