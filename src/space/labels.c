#include "space/labels.h"

#include <ctype.h>
#include <stdlib.h>

/* Among this many labels, some that differ only in case are meant to, as SMILES strings do. */
enum { MOST_COMPARED = 500 };

static bool is_only_in(const Group *group, const Census *other)
{
    return group->key && census_lacks_key(other, group->key);
}

size_t labels_count(const Census *samples, const Census *candidates)
{
    size_t count = census_totals(candidates).distinct;
    for (size_t i = 0; i < samples->capacity; i++)
        count += is_only_in(&samples->slots[i], candidates);
    return count;
}

static Text skip_ignored(Text text, bool ascii_only)
{
    while (text.length && (text.bytes[0] == ' ' || (ascii_only && (text.bytes[0] & 0x80)) ||
                           (text.length == 1 && text.bytes[0] == '.')))
        text = text_after(text, 1);
    return text;
}

static bool is_ascii(Text text)
{
    while (text.length && !(text.bytes[0] & 0x80))
        text = text_after(text, 1);
    return text.length == 0;
}

bool labels_look_alike(Text a, Text b)
{
    const bool ascii_only = !is_ascii(a) && !is_ascii(b) && text_is_utf8(a) != text_is_utf8(b);
    for (;; a = text_after(a, 1), b = text_after(b, 1)) {
        a = skip_ignored(a, ascii_only);
        b = skip_ignored(b, ascii_only);
        if (a.length == 0 || b.length == 0)
            return a.length == b.length;
        if (tolower((unsigned char)a.bytes[0]) != tolower((unsigned char)b.bytes[0]))
            return false;
    }
}

static Buffer *read_labels(const Table *table, const Census *census)
{
    Buffer *texts = allocate(census->capacity, sizeof *texts);
    for (size_t i = 0; i < census->capacity; i++)
        if (census->slots[i].key)
            table_cell(table, census->slots[i].first, census->columns[0], &texts[i]);
    return texts;
}

bool labels_check_spelling(const Table *samples, const Census *sample_labels,
                           const Table *candidates, const Census *candidate_labels, Error *error)
{
    if (candidate_labels->count > MOST_COMPARED)
        return true;
    Buffer *known = NULL;
    Buffer label = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sample_labels->capacity; i++) {
        const Group *group = &sample_labels->slots[i];
        if (!is_only_in(group, candidate_labels))
            continue;
        known = known ? known : read_labels(candidates, candidate_labels);
        label.length = 0;
        table_cell(samples, group->first, sample_labels->columns[0], &label);
        for (size_t j = 0; ok && j < candidate_labels->capacity; j++)
            if (known[j].length && labels_look_alike(buffer_text(&label), buffer_text(&known[j])))
                ok = FAIL_AT(samples, group->first, sample_labels->columns[0], error,
                             "is nearly \"%.60s\" in %s:%zu; spell and encode them alike, or give "
                             "--categorical to take labels as they are typed",
                             known[j].bytes, candidates->name,
                             table_line(candidates, candidate_labels->slots[j].first));
    }
    for (size_t j = 0; known && j < candidate_labels->capacity; j++)
        buffer_release(&known[j]);
    free(known);
    buffer_release(&label);
    return ok;
}
