// A PostgreSQL extension that plans scans from Iceberg statistics kept in two tables (schema.sql),
// and reports each one through icemetrics.
#include "postgres.h"

#include <icemetrics/icemetrics.h>

#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <funcapi.h>
#include <miscadmin.h>
#include <storage/ipc.h>
#include <utils/builtins.h>
#include <utils/guc.h>

PG_MODULE_MAGIC;
PG_FUNCTION_INFO_V1(iceberg_plan);
PG_FUNCTION_INFO_V1(iceberg_last_report);
void _PG_init(void);

static char* catalog_uri;

// ---- One context for each connection

static icemetrics_context* metrics;
static bool metrics_opened;
static char* last_report;

/// Callbacks may not leave by `longjmp`, so this keeps clear of `palloc` and `ereport`.
static void keep_report(void* user_data, const char* json, size_t size, icemetrics_report* report) {
    const char* explained = icemetrics_report_explain(report, NULL);
    free(last_report);
    last_report = strdup(explained ? explained : json);
}

/// It may run on a worker's thread, where nothing of PostgreSQL's may be called.
static void log_error(void* user_data, const char* line, size_t size) {
    fprintf(stderr, "icemetrics: %s\n", line);
}

static void close_metrics(int code, Datum argument) {
    icemetrics_context_close(metrics);
}

/// On first use, and so never in the postmaster: a worker's thread would not survive its `fork`.
static icemetrics_context* connection_metrics(void) {
    if (metrics_opened) return metrics;
    metrics_opened = true;

    const icemetrics_pair properties[] = {
        {icemetrics_str("metrics-reporter-impl"), icemetrics_str(*catalog_uri ? "rest" : "")},
        {icemetrics_str("uri"), icemetrics_str(catalog_uri)},
        // Only a backend that is exiting waits for the catalog, and no longer than this.
        {icemetrics_str("rest-metrics-reporting-timeout-ms"), icemetrics_str("2000")}};
    const icemetrics_options options = {.struct_size = sizeof options,
                                        .properties = properties,
                                        .property_count = lengthof(properties),
                                        .on_report = keep_report};
    icemetrics_error error;
    icemetrics_set_error_handler(log_error, NULL);
    metrics = icemetrics_context_open(&options, &error);
    if (!metrics) ereport(WARNING, errmsg("scans are not reported: %s", error.message));
    on_proc_exit(close_metrics, 0);
    return metrics;
}

// ---- Planning

/// The files of one table that may hold an `id` from `low` to `high`.
typedef struct request {
    text* table;
    int64 low;
    int64 high;
    int64 snapshot_id;
    icemetrics_scan* scan;
    ReturnSetInfo* result;
} request;

static SPITupleTable* select_rows(const char* query, Oid type, Datum key) {
    if (SPI_execute_with_args(query, 1, &type, &key, NULL, true, 0) != SPI_OK_SELECT)
        elog(ERROR, "could not run: %s", query);
    return SPI_tuptable;
}

static Datum value_in(SPITupleTable* rows, uint64 row, const char* column) {
    bool is_null;
    const Datum value =
        SPI_getbinval(rows->vals[row], rows->tupdesc, SPI_fnumber(rows->tupdesc, column), &is_null);
    if (is_null) ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED), errmsg("%s is missing", column));
    return value;
}

static int64 number_in(SPITupleTable* rows, uint64 row, const char* column) {
    return DatumGetInt64(value_in(rows, row, column));
}

static bool may_match(const request* wanted, SPITupleTable* rows, uint64 row) {
    return number_in(rows, row, "max_id") >= wanted->low &&
           number_in(rows, row, "min_id") <= wanted->high;
}

static void plan_manifest(const request* wanted, int64 manifest) {
    SPITupleTable* files = select_rows("SELECT * FROM data_files WHERE manifest = $1 ORDER BY path",
                                       INT8OID, Int64GetDatum(manifest));
    icemetrics_scan_manifest_scanned(wanted->scan, ICEMETRICS_DATA);
    for (uint64 row = 0; row < files->numvals; ++row) {
        CHECK_FOR_INTERRUPTS();
        if (!may_match(wanted, files, row)) {
            icemetrics_scan_file_skipped(wanted->scan, ICEMETRICS_DATA);
            continue;
        }
        const icemetrics_file file = {.struct_size = sizeof file,
                                      .size_in_bytes = number_in(files, row, "size_in_bytes"),
                                      .record_count = number_in(files, row, "record_count"),
                                      .flags = ICEMETRICS_HAS_RECORD_COUNT};
        Datum path = value_in(files, row, "path");
        bool is_null = false;
        tuplestore_putvalues(wanted->result->setResult, wanted->result->setDesc, &path, &is_null);
        icemetrics_scan_task_planned(wanted->scan, &file, NULL, 0);
    }
    SPI_freetuptable(files);
}

static void plan(request* wanted) {
    SPI_connect();
    const Datum table = PointerGetDatum(wanted->table);
    SPITupleTable* found =
        select_rows("SELECT * FROM iceberg_tables WHERE name = $1", TEXTOID, table);
    if (found->numvals == 0)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("no such Iceberg table"));
    wanted->snapshot_id = number_in(found, 0, "snapshot_id");

    SPITupleTable* manifests =
        select_rows("SELECT * FROM manifests WHERE table_name = $1 ORDER BY id", TEXTOID, table);
    icemetrics_scan_manifests_listed(wanted->scan, ICEMETRICS_DATA, (int64)manifests->numvals);
    for (uint64 row = 0; row < manifests->numvals; ++row) {
        if (may_match(wanted, manifests, row))
            plan_manifest(wanted, number_in(manifests, row, "id"));
        else
            icemetrics_scan_manifest_skipped(wanted->scan, ICEMETRICS_DATA);
    }
    SPI_finish();
}

// ---- The life of a scan

static icemetrics_scan* start_scan(const text* name) {
    const icemetrics_text level = icemetrics_str("sales");
    const icemetrics_text own = {VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name)};
    icemetrics_table* table =
        icemetrics_table_open(connection_metrics(), icemetrics_str("pg"), &level, 1, own, NULL);
    icemetrics_scan* scan = icemetrics_scan_start(table);
    icemetrics_table_free(table);
    return scan;
}

static icemetrics_filter* compare_id(int op, int64 bound) {
    const icemetrics_literal value = {.kind = ICEMETRICS_INTEGER, .integer = bound};
    return icemetrics_filter_predicate(op, icemetrics_str("id"), icemetrics_str(""), &value, 1,
                                       NULL);
}

/// `failure` is null for a scan that ran to its end. Nothing here can `longjmp`.
static void end_scan(const request* wanted, const char* failure) {
    char backend[16];
    snprintf(backend, sizeof backend, "%d", MyProcPid);
    const icemetrics_pair metadata = {icemetrics_str("backend-pid"), icemetrics_str(backend)};
    icemetrics_filter* filter = icemetrics_filter_and(compare_id(ICEMETRICS_GT_EQ, wanted->low),
                                                      compare_id(ICEMETRICS_LT_EQ, wanted->high));
    const int32_t field_id = 1;
    const icemetrics_text field_name = icemetrics_str("id");
    const icemetrics_scan_info info = {.struct_size = sizeof info,
                                       .snapshot_id = wanted->snapshot_id,
                                       .projected_field_ids = &field_id,
                                       .projected_field_names = &field_name,
                                       .projected_field_count = 1,
                                       .filter = filter,
                                       .metadata = &metadata,
                                       .metadata_count = 1};
    if (failure)
        icemetrics_scan_fail(wanted->scan, icemetrics_str(failure), &info);
    else
        icemetrics_scan_finish(wanted->scan, &info);
    icemetrics_filter_free(filter);
    icemetrics_scan_free(wanted->scan);
}

// ---- The SQL functions

Datum iceberg_plan(PG_FUNCTION_ARGS) {
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    // Not on the stack, where what `plan` writes to it would be indeterminate after a `longjmp`.
    request* const wanted = palloc0(sizeof(request));
    wanted->table = PG_GETARG_TEXT_PP(0);
    wanted->low = PG_GETARG_INT64(1);
    wanted->high = PG_GETARG_INT64(2);
    wanted->result = (ReturnSetInfo*)fcinfo->resultinfo;
    wanted->scan = start_scan(wanted->table);

    // An error and a cancel both come here. The reason is the SQLSTATE: a message may quote data.
    PG_TRY();
    {
        plan(wanted);
    }
    PG_CATCH();
    {
        char reason[32];
        snprintf(reason, sizeof reason, "SQLSTATE %s", unpack_sql_state(geterrcode()));
        end_scan(wanted, reason);
        PG_RE_THROW();
    }
    PG_END_TRY();
    end_scan(wanted, NULL);
    PG_RETURN_VOID();
}

Datum iceberg_last_report(PG_FUNCTION_ARGS) {
    if (!last_report) PG_RETURN_NULL();
    PG_RETURN_TEXT_P(cstring_to_text(last_report));
}

void _PG_init(void) {
    DefineCustomStringVariable("iceberg_plan.catalog_uri",
                               "The REST catalog that gets scan reports.",
                               "It is read at a connection's first scan.", &catalog_uri, "",
                               PGC_SUSET, 0, NULL, NULL, NULL);
}
