#include "schema/labels.h"

#include <ctype.h>
#include <stdlib.h>

enum { FEWEST_AMOUNTS = 3, TIMES_RARER = 3 };

static bool is_only_in(const Group *group, const GroupCounts *other)
{
    return group->key && group_counts_lacks_key(other, group->key);
}

size_t labels_count(const GroupCounts *samples, const GroupCounts *candidates)
{
    size_t count = group_counts_totals(candidates).distinct;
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

static Buffer *read_labels(const Table *table, const GroupCounts *groups)
{
    Buffer *texts = allocate(groups->capacity, sizeof *texts);
    for (size_t i = 0; i < groups->capacity; i++)
        if (groups->slots[i].key)
            table_cell(table, groups->slots[i].first, groups->columns[0], &texts[i]);
    return texts;
}

static void free_labels(Buffer *texts, const GroupCounts *groups)
{
    for (size_t i = 0; texts && i < groups->capacity; i++)
        buffer_release(&texts[i]);
    free(texts);
}

bool labels_check_spelling(const Table *samples, const GroupCounts *sample_labels,
                           const Table *candidates, const GroupCounts *candidate_labels,
                           Error *error)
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
                             "is nearly \"%.60s\" in %s:%zu; " SPELLING_ADVICE,
                             buffer_text(&known[j]).bytes, candidates->name,
                             table_line(candidates, candidate_labels->slots[j].first));
    }
    free_labels(known, candidate_labels);
    buffer_release(&label);
    return ok;
}

void labels_warn_of_slips(const GroupCounts *sample_labels, const Table *candidates,
                          const GroupCounts *candidate_labels, const Runtime *runtime)
{
    const Group *slots = candidate_labels->slots;
    const size_t slot_count =
        candidate_labels->count > MOST_COMPARED ? 0 : candidate_labels->capacity;
    Buffer *texts = NULL;
    for (size_t i = 0; i < slot_count; i++) {
        for (size_t j = 0; is_only_in(&slots[i], sample_labels) && j < slot_count; j++) {
            if (slots[j].rows / TIMES_RARER < slots[i].rows)
                continue;
            texts = texts ? texts : read_labels(candidates, candidate_labels);
            if (!labels_look_alike(buffer_text(&texts[i]), buffer_text(&texts[j])))
                continue;
            table_warn(candidates, slots[i].first, candidate_labels->columns[0], runtime,
                       "counts as a new label, though it is nearly \"%.60s\" in line "
                       "%zu; " SPELLING_ADVICE,
                       buffer_text(&texts[j]).bytes, table_line(candidates, slots[j].first));
            break;
        }
    }
    free_labels(texts, candidate_labels);
}

/* How many samples have the label, and the first that does. */
static size_t count_label(const Samples *samples, size_t axis, const Label *entry, RowId *first)
{
    size_t count = 0;
    *first = NO_ROW;
    for (size_t i = 0; i < samples->count; i++) {
        if (samples_point(samples, i)[axis] != entry->code)
            continue;
        *first = MIN(*first, samples->items[i].row);
        count++;
    }
    return count;
}

static bool check_unlike(const Table *table, const Samples *samples, size_t axis, size_t column,
                         const Label *a, const Label *b, Error *error)
{
    if (!isnan(a->value) || !isnan(b->value) ||
        !labels_look_alike(text_of(a->text), text_of(b->text)))
        return true;
    RowId rows[2];
    const bool b_is_rarer =
        count_label(samples, axis, a, &rows[0]) > count_label(samples, axis, b, &rows[1]);
    return FAIL_AT(table, rows[b_is_rarer], column, error,
                   "is nearly \"%.60s\" in line %zu; " SPELLING_ADVICE, (b_is_rarer ? a : b)->text,
                   table_line(table, rows[!b_is_rarer]));
}

bool labels_check_unlike(const Sheet *sheet, const Samples *samples, const Domain *domain,
                         const ColumnSettings *settings, const Runtime *runtime, Error *error)
{
    const Names names = sheet->table->columns;
    unsigned *declared = declarations_of(settings, names);
    bool ok = true;
    for (size_t i = 0; ok && i < domain->count; i++) {
        const Feature *feature = &domain->features[i];
        const size_t column = names_find(names, feature->name);
        if (feature->scale != SCALE_CATEGORY || feature->labels > MOST_COMPARED ||
            feature->descriptors || (declared[column] & DECLARED_CATEGORY))
            continue;
        Dictionary known = {0};
        ok = dictionary_read(&known, sheet, column, runtime, error);
        for (size_t a = 0; ok && a < known.count; a++)
            for (size_t b = 0; ok && b < a; b++)
                ok = check_unlike(sheet->table, samples, feature->axis, column, &known.entries[a],
                                  &known.entries[b], error);
        dictionary_release(&known);
    }
    free(declared);
    return ok;
}

/* Whether a label is a number and what could be its unit, which the a of compound 1a is not. */
static bool read_unit(const Buffer *label, Text *unit)
{
    static const char numeric[] = "0123456789.,-";
    static const char *const currencies[] = {"$", "€", "£", "¥"};
    const char *text = buffer_text(label).bytes;
    for (size_t i = 0; i < COUNT_OF(currencies); i++) {
        *unit = text_of(currencies[i]);
        if (!text_starts_with(buffer_text(label), currencies[i]))
            continue;
        const Text amount = text_trim(text_after(buffer_text(label), unit->length));
        return amount.length && strspn(amount.bytes, numeric) == amount.length;
    }
    *unit = text_of(text + strspn(text, numeric));
    return is_digit(text[*text == '-']) && unit->length > 1 && !strpbrk(unit->bytes, "0123456789");
}

bool labels_are_amounts(const Table *table, const GroupCounts *groups)
{
    if (groups->count < FEWEST_AMOUNTS || groups->count > MOST_COMPARED)
        return false;
    Buffer *labels = read_labels(table, groups);
    Text first = {0};
    bool amounts = true;
    for (size_t i = 0; amounts && i < groups->capacity; i++) {
        Text unit;
        if (!groups->slots[i].key)
            continue;
        amounts = read_unit(&labels[i], &unit) && (!first.bytes || text_equal(unit, first));
        first = unit;
    }
    free_labels(labels, groups);
    return amounts;
}
