#include "iceberg_files.hpp"

#include "connection_metrics.hpp"
#include "curl_client.hpp"
#include "file_list.hpp"

#include <duckdb.hpp>
#include <duckdb/main/extension/extension_loader.hpp>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace iceberg {
namespace {

using duckdb::ClientContext;
using duckdb::LogicalType;
using duckdb::Value;

struct extension_info : duckdb::TableFunctionInfo {
    im::any_reporter always;
};

/// Holds no scan: a plan may be explained and never run, or prepared and run many times.
struct bound_scan : duckdb::TableFunctionData {
    struct loaded {
        loaded(const std::string& path, const plan::options& chosen)
            : source(plan::load_table(path)), request(plan::make_scan_request(source, chosen)) {}

        plan::table source;
        plan::scan_request request;
    };

    std::shared_ptr<const loaded> table;
    std::vector<std::string> name;
    im::any_reporter always;
};

struct running_scan : duckdb::GlobalTableFunctionState {
    [[nodiscard]] duckdb::idx_t MaxThreads() const override {
        return list && list->manifests() > 0 ? list->manifests() : 1;
    }

    std::shared_ptr<file_list> list; // null for a table with no snapshot
};

struct thread_rows : duckdb::LocalTableFunctionState {
    file_list::batch batch;
    std::size_t next = 0;
};

/// Gives the planner's errors the type that DuckDB's users expect.
template <std::derived_from<duckdb::Exception> Error>
auto planning(std::invocable auto step) {
    try {
        return step();
    } catch (const std::runtime_error& failure) {
        throw Error("%s", failure.what());
    }
}

duckdb::unique_ptr<duckdb::FunctionData> bind(ClientContext&, duckdb::TableFunctionBindInput& input,
                                              duckdb::vector<LogicalType>& types,
                                              duckdb::vector<std::string>& names) {
    if (input.inputs[0].IsNull()) throw duckdb::BinderException("the table must not be NULL");
    auto bound = duckdb::make_uniq<bound_scan>();
    plan::options chosen;
    for (const auto& [key, value] : input.named_parameters) {
        if (value.IsNull()) continue;
        const std::string option = duckdb::StringUtil::Lower(key);
        if (option == "filter") chosen.filter_json = value.ToString();
        if (option == "snapshot") chosen.snapshot_id = value.GetValue<std::int64_t>();
        if (option == "name") bound->name = duckdb::StringUtil::Split(value.ToString(), '.');
    }
    bound->table = planning<duckdb::InvalidInputException>(
        [&] { return std::make_shared<bound_scan::loaded>(input.inputs[0].ToString(), chosen); });
    if (bound->name.empty()) { // as a Hadoop catalog lays its tables out
        const auto folder = std::filesystem::canonical(bound->table->source.directory);
        bound->name = {folder.parent_path().filename(), folder.filename()};
    }
    bound->always = input.info->Cast<extension_info>().always;

    names = {"path", "size_in_bytes", "record_count", "delete_files"};
    types = {LogicalType::VARCHAR, LogicalType::BIGINT, LogicalType::BIGINT, LogicalType::UBIGINT};
    return bound;
}

duckdb::unique_ptr<duckdb::GlobalTableFunctionState> start(ClientContext& context,
                                                           duckdb::TableFunctionInitInput& input) {
    const auto& bound = input.bind_data->Cast<bound_scan>();
    auto running = duckdb::make_uniq<running_scan>();
    if (!bound.table->request.version) return running;
    running->list =
        context.registered_state->GetOrCreate<connection_metrics>("icemetrics", bound.always)
            ->start_scan(context, bound.name, {bound.table, &bound.table->request});
    planning<duckdb::IOException>([&] { running->list->open(); });
    return running;
}

duckdb::unique_ptr<duckdb::LocalTableFunctionState>
start_thread(duckdb::ExecutionContext&, duckdb::TableFunctionInitInput&,
             duckdb::GlobalTableFunctionState*) {
    return duckdb::make_uniq<thread_rows>();
}

void produce_rows(ClientContext& context, duckdb::TableFunctionInput& input,
                  duckdb::DataChunk& out) {
    const auto& list = input.global_state->Cast<running_scan>().list;
    auto& rows = input.local_state->Cast<thread_rows>();
    while (list && rows.next == rows.batch.files.size()) {
        if (context.interrupted) throw duckdb::InterruptException();
        auto batch = planning<duckdb::IOException>([&] { return list->next(); });
        if (!batch) return;
        rows.batch = std::move(*batch);
        rows.next = 0;
    }
    duckdb::idx_t row = 0;
    for (; row < STANDARD_VECTOR_SIZE && rows.next < rows.batch.files.size(); ++row) {
        const plan::content_file& file = rows.batch.files[rows.next++];
        out.SetValue(0, row, Value{file.path});
        out.SetValue(1, row, Value::BIGINT(file.size_in_bytes));
        out.SetValue(2, row, Value::BIGINT(file.records));
        out.SetValue(3, row, Value::UBIGINT(list->open_file(file).size()));
    }
    out.SetCardinality(row);
}

/// Lets DuckDB run the scan on several threads and still keep the order of its rows.
duckdb::OperatorPartitionData batch_of(ClientContext&,
                                       duckdb::TableFunctionGetPartitionInput& input) {
    return duckdb::OperatorPartitionData{input.local_state->Cast<thread_rows>().batch.number};
}

double progress(ClientContext&, const duckdb::FunctionData*,
                const duckdb::GlobalTableFunctionState* state) {
    const auto& list = state->Cast<running_scan>().list;
    return list ? list->progress() : 100;
}

/// The operator's box in EXPLAIN ANALYZE. DuckDB asks each thread as it ends, and keeps one answer.
duckdb::InsertionOrderPreservingMap<std::string>
profile(duckdb::TableFunctionDynamicToStringInput& input) {
    using enum im::scan_metric;
    duckdb::InsertionOrderPreservingMap<std::string> box;
    const auto& list = input.global_state->Cast<running_scan>().list;
    if (!list) return box;
    const auto counts = list->settled_counts();
    for (const auto& [label, metric] : {std::pair{"Manifests Read", scanned_data_manifests},
                                        {"Manifests Pruned", skipped_data_manifests},
                                        {"Files Kept", result_data_files},
                                        {"Files Pruned", skipped_data_files}})
        if (const auto value = counts[metric]) box[label] = std::to_string(*value);
    return box;
}

} // namespace

void load_extension(duckdb::DuckDB& database, const im::any_reporter& always) {
    duckdb::TableFunction files{"iceberg_files", {LogicalType::VARCHAR}, produce_rows, bind, start,
                                start_thread};
    files.named_parameters = {{"filter", LogicalType::VARCHAR},
                              {"snapshot", LogicalType::BIGINT},
                              {"name", LogicalType::VARCHAR}};
    files.get_partition_data = batch_of;
    files.table_scan_progress = progress;
    files.dynamic_to_string = profile;
    auto info = duckdb::make_shared_ptr<extension_info>();
    info->always = always;
    files.function_info = std::move(info);

    duckdb::ExtensionLoader{*database.instance, "iceberg_files"}.RegisterFunction(files);
    duckdb::DBConfig& config = duckdb::DBConfig::GetConfig(*database.instance);
    config.AddExtensionOption(token_setting, "The bearer token for the REST catalog",
                              LogicalType::VARCHAR, Value{""});
    config.AddExtensionOption(catalog_setting, "The URI of the REST catalog that gets scan reports",
                              LogicalType::VARCHAR, Value{""});
}

} // namespace iceberg
