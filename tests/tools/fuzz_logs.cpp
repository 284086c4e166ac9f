// A libFuzzer target for the readers of logs. docs/logs.md says how to run it.

#include "explain/input/record_reader.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <variant>

namespace {

namespace im = icemetrics;

/// Whatever is read, from whichever form, can be written as wire JSON that reads back the same.
class round_trip : public explain::record_listener {
    void report(const explain::line_origin&, im::parsed_report& read, std::string_view) override {
        std::visit(
            []<class Report>(const Report& typed) {
                if constexpr (im::builtin_report<Report>) {
                    const std::string json = im::to_json(typed);
                    const auto again = im::parse_report(json);
                    if (!again || im::to_json(std::get<Report>(*again)) != json) std::abort();
                }
            },
            read);
    }

    void doubt(std::string_view) override {}
    void numbers_lost(explain::line_number) override {}

    void problem(explain::line_number, std::string_view cause) override {
        if (cause.empty()) std::abort();
    }
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    round_trip listener;
    explain::record_reader{{std::string{data, data + size}, {}}, listener}.read_all();
    return 0;
}
