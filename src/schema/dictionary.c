#include "schema/dictionary.h"

#include <stdlib.h>

void dictionary_add(Dictionary *dictionary, Value value, Text text)
{
    APPEND(dictionary->entries, dictionary->count,
           (Label){label_code(value), value, text_copy(text)});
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

void dictionary_read(Dictionary *dictionary, const Sheet *sheet, size_t column)
{
    size_t settled = 0; /* how many entries can be found so far */
    Buffer text = {0};
    FOR_EACH_ROW (row, sheet) {
        const Value value = row.cells[column];
        if (dictionary_find(&(Dictionary){dictionary->entries, settled}, label_code(value)))
            continue;
        text.length = 0;
        if (isnan(value))
            table_cell(sheet->table, row.id, column, &text);
        else
            buffer_add(&text, text_of(number_format_exact(value).text));
        dictionary_add(dictionary, value, buffer_text(&text));
        if (dictionary->count > 2 * settled) {
            dictionary_settle(dictionary);
            settled = dictionary->count;
        }
    }
    buffer_release(&text);
    dictionary_settle(dictionary);
}

void dictionary_release(Dictionary *dictionary)
{
    for (size_t i = 0; i < dictionary->count; i++)
        free(dictionary->entries[i].text);
    free(dictionary->entries);
    *dictionary = (Dictionary){0};
}
