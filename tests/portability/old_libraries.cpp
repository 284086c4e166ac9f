// Uses what differs between versions of fmt and of Boost, and prints the results.
#include <icemetrics/icemetrics.hpp>
#include <icemetrics/json.hpp>

#include <boost/json/src.hpp>

namespace im = icemetrics;

struct compaction {};

template <>
struct fmt::formatter<compaction> : fmt::formatter<fmt::string_view> {
    auto format(compaction, fmt::format_context& context) const {
        return fmt::format_to(context.out(), "compacted");
    }
};

int main() {
    fmt::print("fmt {}, Boost {}\n", FMT_VERSION / 100, BOOST_VERSION / 100);
    const im::logging_reporter log{[](std::string_view line) { fmt::print("{}\n", line); }};
    log.report(compaction{});

    im::scan_report sent{.table_name = "t", .filter = im::filter::gt("id", 1)};
    sent.metrics.set(im::scan_metric::total_file_size_in_bytes, 3584);
    const auto read = boost::json::value_to<im::scan_report>(boost::json::value_from(sent));
    fmt::print("[{:>8}]\n{}", read.filter, im::explain(read));
}
