/* Any bytes either are refused or give a table whose every row can be read again. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platform/io.h"
#include "schema/sheet.h"

static bool read_again(void *table, RowId id, const Value *row, Error *error)
{
    (void)row;
    Record record = {0};
    const bool ok = table_record(table, id, &record, error) && table_line(table, id) > 1;
    record_release(&record);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("table", 0);
    if (file < 0 || !write_whole(file, (Text){(const char *)data, size}))
        abort();
    char path[NUMBER_SIZE];
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    const char *target = "yield";
    const TableSettings settings = {0};
    Runtime *runtime = runtime_new(1, (Monitor){0});
    Error error;
    Table *table = table_open(path, &settings, (Names){&target, 1}, runtime, &error);
    Sheet sheet = {.table = table};
    if (table &&
        !(sheet_summarise(&sheet, runtime, &error) && sheet.row_count == table->row_count &&
          sheet_visit(&sheet, read_again, table, runtime, &error)))
        abort();
    sheet_release(&sheet);
    table_free(table);
    runtime_free(runtime);
    close(file);
    return 0;
}
