// A libFuzzer target for the readers of logs and the digest. docs/architecture.md says how to run
// it.

#include "explain/digest/views.hpp"
#include "explain/input/log_reader.hpp"

#include <boost/json/parse.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

/// Whatever is read, from whichever form, can be written as a row that reads back the same; and the
/// digest of it all is JSON.
// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    explain::ledger all;
    explain::log_reader reader{[&all](explain::row each) {
                                   const std::string line = explain::to_line(each);
                                   const auto again = explain::parse_row(line);
                                   if (!again || explain::to_line(*again) != line) std::abort();
                                   all.add(std::move(each));
                               },
                               [](const explain::remark& said) {
                                   if (said.text.empty()) std::abort();
                               }};
    reader.read_lines("fuzzed", 1, std::string{data, data + size});
    reader.finish();
    const explain::digest result{all};
    boost::json::parse(icemetrics::printable_json(explain::digest_json(result, {})));
    explain::digest_text(result, {});
    explain::digest_html(result);
    return 0;
}
