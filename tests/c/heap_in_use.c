// An SQL function for the tests: the bytes that this backend holds from malloc, and so from new.
#include "postgres.h"

#include <fmgr.h>
#include <malloc.h>

PG_MODULE_MAGIC;
PG_FUNCTION_INFO_V1(heap_in_use);

Datum heap_in_use(PG_FUNCTION_ARGS) {
    const struct mallinfo2 heap = mallinfo2();
    PG_RETURN_INT64((int64)(heap.uordblks + heap.hblkhd));
}
