#include "schema/dictionary.h"

#include <stdlib.h>

typedef struct {
    Dictionary *dictionary;
    size_t settled; /* how many entries can be found so far */
    const Table *table;
    size_t column;
    Record record;
} Reader;

void dictionary_add(Dictionary *dictionary, Value value, Text text)
{
    dictionary->entries =
        reserve(dictionary->entries, &dictionary->capacity, dictionary->count + 1, sizeof(Label));
    dictionary->entries[dictionary->count++] = (Label){label_code(value), value, text_copy(text)};
}

/* A number has many spellings, and which is kept must not depend on the order of rows. */
static int compare_entries(const void *a, const void *b)
{
    const int order = compare_doubles(a, b);
    return order ? order : strcmp(((const Label *)a)->text, ((const Label *)b)->text);
}

void dictionary_settle(Dictionary *dictionary)
{
    Label *entries = dictionary->entries;
    if (dictionary->count > 1)
        qsort(entries, dictionary->count, sizeof *entries, compare_entries);
    size_t kept = 0;
    for (size_t i = 0; i < dictionary->count; i++) {
        if (kept && entries[i].code == entries[kept - 1].code)
            free(entries[i].text);
        else
            entries[kept++] = entries[i];
    }
    dictionary->count = kept;
}

const Label *dictionary_find(const Dictionary *dictionary, double code)
{
    return dictionary->count ? bsearch(&code, dictionary->entries, dictionary->count, sizeof(Label),
                                       compare_doubles)
                             : NULL;
}

static bool read_label(void *context, RowId id, const Value *row, Error *error)
{
    Reader *reader = context;
    Dictionary *dictionary = reader->dictionary;
    const Value value = row[reader->column];
    if (dictionary_find(&(Dictionary){dictionary->entries, reader->settled, 0}, label_code(value)))
        return true;
    if (!table_record(reader->table, id, &reader->record, error))
        return false;
    const Numeral numeral = number_format_exact(isnan(value) ? 0 : value);
    dictionary_add(dictionary, value,
                   isnan(value) ? record_cell(&reader->record, reader->column)
                                : text_of(numeral.text));
    if (dictionary->count > 2 * reader->settled) {
        dictionary_settle(dictionary);
        reader->settled = dictionary->count;
    }
    return true;
}

bool dictionary_read(Dictionary *dictionary, const Sheet *sheet, size_t column,
                     const Runtime *runtime, Error *error)
{
    Reader reader = {.dictionary = dictionary, .table = sheet->table, .column = column};
    const bool ok = sheet_visit(sheet, read_label, &reader, runtime, error);
    record_release(&reader.record);
    dictionary_settle(dictionary);
    return ok;
}

void dictionary_release(Dictionary *dictionary)
{
    for (size_t i = 0; i < dictionary->count; i++)
        free(dictionary->entries[i].text);
    free(dictionary->entries);
    *dictionary = (Dictionary){0};
}
