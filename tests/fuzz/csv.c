/* Any bytes either are refused or give a table whose every row can be read again. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platform/io.h"
#include "schema/sheet.h"

static void read_again(Sheet *sheet)
{
    Record record = {0};
    Error error;
    sheet_summarise(sheet);
    if (sheet->row_count != sheet->table->row_count)
        abort();
    FOR_EACH_ROW (row, sheet)
        if (!table_record(sheet->table, row.id, &record, &error) ||
            table_line(sheet->table, row.id) <= 1)
            abort();
    record_release(&record);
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
    if (table)
        read_again(&sheet);
    free(sheet.stats);
    table_free(table);
    runtime_free(runtime);
    close(file);
    return 0;
}
