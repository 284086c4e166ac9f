// Runs SQL in a DuckDB that has iceberg_files. Each report goes to standard error as a wire line.
#include "iceberg_files.hpp"

#include <icemetrics/delivery.hpp>

#include <duckdb.hpp>
#include <duckdb/common/box_renderer.hpp>

#include <cstdio>
#include <exception>
#include <string>

namespace {

void tell(const std::string& line) {
    std::fprintf(stderr, "%s\n", line.c_str());
}

struct wire_lines {
    template <icemetrics::builtin_report Report>
    static void report(const Report& report) {
        tell(icemetrics::printable_json(icemetrics::to_json(report)));
    }
};

void print(duckdb::ClientContext& context, duckdb::MaterializedQueryResult& result) {
    if (result.HasError()) result.ThrowError();
    if (result.statement_type == duckdb::StatementType::EXPLAIN_STATEMENT)
        std::fputs(result.GetValue(1, 0).ToString().c_str(), stdout);
    else if (result.properties.return_type == duckdb::StatementReturnType::QUERY_RESULT)
        std::fputs(result.ToBox(context, {}).c_str(), stdout);
    std::fflush(stdout);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        tell("usage: icemetrics-duckdb SQL");
        return 2;
    }
    icemetrics::set_error_handler(
        [](const icemetrics::error& failure) { tell("warning: " + failure.message()); });
    try {
        duckdb::DBConfig config;
        config.options.autoinstall_known_extensions = false;
        duckdb::DuckDB database{nullptr, &config};
        iceberg::load_extension(database, wire_lines{});
        duckdb::Connection connection{database};
        for (auto& statement : connection.ExtractStatements(argv[1]))
            print(*connection.context, *connection.Query(std::move(statement)));
        return 0;
    } catch (const std::exception& failure) {
        tell(duckdb::ErrorData{failure}.Message());
        return 1;
    }
}
