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

/* Stands for any accented letter, whether it is one character or has a combining mark. */
enum { ACCENTED = 0x110000, END = ACCENTED + 1 };

static bool is_combining(uint32_t code)
{
    return code >= 0x300 && code < 0x370;
}

static bool is_ignored(uint32_t code)
{
    return code <= ' ' || code == 0xA0 || (code >= 0x2000 && code <= 0x200F) || code == 0xFEFF;
}

static uint32_t fold(uint32_t code)
{
    if (code > 0xFF00 && code < 0xFF5F) /* full width */
        code -= 0xFF00 - ' ';
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
        return '-';
    if (code == 0xB5) /* the micro sign */
        return 0x3BC;
    return code < 0x80 ? (uint32_t)tolower((int)code) : code;
}

static uint32_t take_code(Text *text)
{
    uint32_t code = END;
    const size_t step = text->length ? text_decode(*text, &code) : 0;
    *text = text_after(*text, text->length ? MAX(step, 1) : 0);
    return code;
}

/* The next character that counts, in its plainest form. */
static uint32_t take_letter(Text *text, bool ascii_only)
{
    uint32_t code = take_code(text);
    while (code != END &&
           (is_ignored(code) || (ascii_only && code >= 0x80) || (code == '.' && !text->length)))
        code = take_code(text);
    for (Text rest = *text; is_combining(take_code(&rest)); *text = rest)
        code = ACCENTED;
    return fold(code);
}

static bool letters_agree(uint32_t a, uint32_t b)
{
    return a == b || (MAX(a, b) == ACCENTED && MIN(a, b) >= 0xC0);
}

static bool has_combining_mark(Text text)
{
    while (text.length)
        if (is_combining(take_code(&text)))
            return true;
    return false;
}

/* Empty, NA or NaN: what programs write for "none". */
static bool is_missing(Text label)
{
    return value_is_blank(value_of_word(label)) || text_equal_folded(label, text_of("nan"));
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
    if (is_missing(a) || is_missing(b))
        return is_missing(a) && is_missing(b);
    if (has_combining_mark(a) && has_combining_mark(b))
        return text_equal_folded(a, b);
    for (uint32_t letter = 0; letter != END;) {
        letter = take_letter(&a, ascii_only);
        if (!letters_agree(letter, take_letter(&b, ascii_only)))
            return false;
    }
    return true;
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
            if (candidate_labels->slots[j].key &&
                labels_look_alike(buffer_text(&label), buffer_text(&known[j])))
                ok = FAIL_AT(samples, group->first, sample_labels->columns[0], error,
                             "is nearly \"%.60s\" in %s:%zu; spell and encode them alike, or give "
                             "--categorical to take labels as they are typed",
                             buffer_text(&known[j]).bytes, candidates->name,
                             table_line(candidates, candidate_labels->slots[j].first));
    }
    for (size_t j = 0; known && j < candidate_labels->capacity; j++)
        buffer_release(&known[j]);
    free(known);
    buffer_release(&label);
    return ok;
}
