#include "space/glossary.h"

#include <stdlib.h>

typedef struct {
    Glossary *glossary;
    size_t settled; /* how many entries can be found so far */
    const Table *table;
    size_t column;
    Record record;
} Reader;

void glossary_add(Glossary *glossary, Value value, Text text)
{
    glossary->entries =
        reserve(glossary->entries, &glossary->capacity, glossary->count + 1, sizeof(Gloss));
    glossary->entries[glossary->count++] = (Gloss){label_code(value), value, text_copy(text)};
}

/* A number has many spellings, and which is kept must not depend on the order of rows. */
static int compare_entries(const void *a, const void *b)
{
    const int order = compare_doubles(a, b);
    return order ? order : strcmp(((const Gloss *)a)->text, ((const Gloss *)b)->text);
}

void glossary_settle(Glossary *glossary)
{
    Gloss *entries = glossary->entries;
    if (glossary->count > 1)
        qsort(entries, glossary->count, sizeof *entries, compare_entries);
    size_t kept = 0;
    for (size_t i = 0; i < glossary->count; i++) {
        if (kept && entries[i].code == entries[kept - 1].code)
            free(entries[i].text);
        else
            entries[kept++] = entries[i];
    }
    glossary->count = kept;
}

const Gloss *glossary_find(const Glossary *glossary, double code)
{
    return glossary->count
               ? bsearch(&code, glossary->entries, glossary->count, sizeof(Gloss), compare_doubles)
               : NULL;
}

static bool read_label(void *context, RowId id, const Value *row, Error *error)
{
    Reader *reader = context;
    Glossary *glossary = reader->glossary;
    const Value value = row[reader->column];
    if (glossary_find(&(Glossary){glossary->entries, reader->settled, 0}, label_code(value)))
        return true;
    if (!table_record(reader->table, id, &reader->record, error))
        return false;
    const Numeral numeral = number_format_exact(isnan(value) ? 0 : value);
    glossary_add(glossary, value,
                 isnan(value) ? record_cell(&reader->record, reader->column)
                              : text_of(numeral.text));
    if (glossary->count > 2 * reader->settled) {
        glossary_settle(glossary);
        reader->settled = glossary->count;
    }
    return true;
}

bool glossary_read(Glossary *glossary, const Sheet *sheet, size_t column, const Runtime *runtime,
                   Error *error)
{
    Reader reader = {.glossary = glossary, .table = sheet->table, .column = column};
    const bool ok = sheet_visit(sheet, read_label, &reader, runtime, error);
    record_release(&reader.record);
    glossary_settle(glossary);
    return ok;
}

void glossary_release(Glossary *glossary)
{
    for (size_t i = 0; i < glossary->count; i++)
        free(glossary->entries[i].text);
    free(glossary->entries);
    *glossary = (Glossary){0};
}
