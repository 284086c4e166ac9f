// Writing and reading one report, beside JSON libraries used as their experts would.
#include "harness.hpp"

#include <icemetrics/json.hpp>

#include <boost/json.hpp>
#include <nlohmann/json.hpp>
#if __has_include(<simdjson.h>)
#include <simdjson.h>
#endif

#include <cstring>
#include <numeric>
#include <string>
#include <vector>

namespace {

/// The report as a tree of either library: an object is indexed by key and an array is pushed to.
template <class Object, class Array>
Object tree_of(const im::scan_report& report, const auto&... storage) {
    Object root(storage...);
    root["report-type"] = "scan-report";
    root["table-name"] = report.table_name;
    root["snapshot-id"] = report.snapshot_id;
    Object filter(storage...);
    filter["type"] = im::wire_name(report.filter.op());
    filter["term"] = report.filter.term().column();
    filter["value"] = report.filter.values()[0].as_string();
    root["filter"] = std::move(filter);
    root["schema-id"] = report.schema_id;
    Array ids(storage...);
    for (const std::int32_t id : report.projected_field_ids) ids.emplace_back(id);
    root["projected-field-ids"] = std::move(ids);
    Array names(storage...);
    for (const std::string& name : report.projected_field_names) names.emplace_back(name);
    root["projected-field-names"] = std::move(names);

    Object metrics(storage...);
    for (const im::scan_metric metric : im::all_metrics<im::scan_metric>) {
        if (!report.metrics.contains(metric)) continue;
        Object result(storage...);
        if (const auto timer = report.metrics.timer(metric)) {
            result["count"] = timer->count;
            result["time-unit"] = im::wire_name(timer->time_unit);
            result["total-duration"] = timer->total_duration;
        } else if (const auto counter = report.metrics.counter(metric)) {
            result["unit"] = im::wire_name(counter->unit);
            result["value"] = counter->value;
        }
        metrics[im::wire_name(metric)] = std::move(result);
    }
    root["metrics"] = std::move(metrics);
    Object metadata(storage...);
    for (const auto& [key, value] : report.metadata) metadata[key] = value;
    root["metadata"] = std::move(metadata);
    return root;
}

/// Times `write(report)`, which gives the text, and checks that it is the report.
template <class Write>
void time_writing(benchmark::State& state, Write write) {
    im::scan_report report = bench::usual_report();
    benchmark::DoNotOptimize(&report);
    for (auto _ : state) {
        const std::string& text = write(report);
        benchmark::DoNotOptimize(text.data());
    }
    const std::string& text = write(report);
    bench::require(state, boost::json::parse(text) == boost::json::parse(im::to_json(report)));
    state.counters["bytes"] = static_cast<double>(text.size());
}

void write_memcpy(benchmark::State& state) {
    const std::string text = im::to_json(bench::usual_report());
    std::string copy = text;
    time_writing(state, [&](const auto&) -> const std::string& {
        std::memcpy(copy.data(), text.data(), text.size());
        return copy;
    });
}

void write_reusing(benchmark::State& state) {
    std::string buffer;
    time_writing(state, [&](const auto& report) -> const std::string& {
        buffer.clear();
        im::append_json(buffer, report);
        return buffer;
    });
}

void write_ours(benchmark::State& state) {
    time_writing(state, [](const auto& report) { return im::to_json(report); });
}

void write_nlohmann(benchmark::State& state) {
    using nlohmann::json;
    time_writing(state, [](const auto& report) { return tree_of<json, json>(report).dump(); });
}

/// With a monotonic resource on a reused buffer, and a reused serializer and string.
void write_boost(benchmark::State& state) {
    namespace json = boost::json;
    std::vector<unsigned char> memory(65536);
    std::array<char, 4096> chunk{};
    json::serializer writer;
    std::string text;
    time_writing(state, [&](const auto& report) -> const std::string& {
        json::monotonic_resource arena{memory.data(), memory.size()};
        const auto tree = tree_of<json::object, json::array>(report, json::storage_ptr{&arena});
        writer.reset(&tree);
        for (text.clear(); !writer.done();) text += writer.read(chunk.data(), chunk.size());
        return text;
    });
}

/// The usual report as Java and we write it; or with its keys sorted, as Go's maps are.
std::string text_for(const benchmark::State& state) {
    const std::string text = im::to_json(bench::usual_report());
    return state.range() == 0 ? text : nlohmann::json::parse(text).dump();
}

template <class Parse>
void time_parsing(benchmark::State& state, Parse parse) {
    const std::string text = text_for(state);
    for (auto _ : state) {
        const auto parsed = parse(text);
        benchmark::DoNotOptimize(&parsed);
    }
}

void parse_ours(benchmark::State& state) {
    time_parsing(state, [](const std::string& text) { return im::parse_report(text); });
    const auto parsed = im::parse_report(text_for(state));
    bench::require(state, std::get<im::scan_report>(*parsed) == bench::usual_report());
}

void parse_nlohmann(benchmark::State& state) {
    time_parsing(state, [](const std::string& text) { return nlohmann::json::parse(text); });
}

/// With a monotonic resource on a reused buffer, and a reused parser.
void parse_boost(benchmark::State& state) {
    std::vector<unsigned char> memory(65536);
    boost::json::parser parser;
    time_parsing(state, [&](const std::string& text) {
        boost::json::monotonic_resource arena{memory.data(), memory.size()};
        parser.reset(&arena);
        parser.write(text);
        const std::size_t members = parser.release().as_object().size();
        parser.reset();
        return members;
    });
}

#if __has_include(<simdjson.h>)
/// Into its DOM, with a reused parser and a text that is already padded.
void parse_simdjson(benchmark::State& state) {
    const simdjson::padded_string text{text_for(state)};
    simdjson::dom::parser parser;
    for (auto _ : state) benchmark::DoNotOptimize(parser.parse(text));
    bench::require(state, parser.parse(text)["schema-id"].get_int64().value() == 3);
}
BENCHMARK(parse_simdjson)->Name("parse/simdjson")->ArgName("sorted")->Arg(0)->Arg(1);
#endif

/// Builds, masks, writes and reads a set; the time is for each value.
void set_filter(benchmark::State& state) {
    std::vector<std::int64_t> values(static_cast<std::size_t>(state.range()));
    std::iota(values.begin(), values.end(), 1'000'000);
    while (state.KeepRunningBatch(state.range())) {
        const auto read = im::parse_filter(im::to_json(im::mask(im::filter::in("id", values))));
        bench::require(state, read->values().size() == values.size());
    }
}

BENCHMARK(write_memcpy)->Name("write/memcpy");
BENCHMARK(write_reusing)->Name("write/append_json, reused buffer");
BENCHMARK(write_ours)->Name("write/to_json");
BENCHMARK(write_nlohmann)->Name("write/nlohmann");
BENCHMARK(write_boost)->Name("write/Boost.JSON");
BENCHMARK(parse_ours)->Name("parse/parse_report")->ArgName("sorted")->Arg(0)->Arg(1);
BENCHMARK(parse_nlohmann)->Name("parse/nlohmann")->ArgName("sorted")->Arg(0);
BENCHMARK(parse_boost)->Name("parse/Boost.JSON")->ArgName("sorted")->Arg(0)->Arg(1);
BENCHMARK(set_filter)->Name("filter/each value of a set")->Arg(10)->Arg(1000)->Arg(100'000);

} // namespace
