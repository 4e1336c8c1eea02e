#include "schema/validate.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

/* More labels than this come from a program, and are not typed. */
enum { MOST_COMPARED = 500, SHORTEST_WORD = 3 };

#define ADVICE "spell and encode them alike, or give --categorical to take labels as they are typed"

/* A label, and the first row that has it on each side. One from a space or a model has none. */
typedef struct {
    char *text;
    char *key;   /* what is left of it without the differences that are slips */
    char *ascii; /* the same without other characters, by which two encodings are compared */
    bool utf8;
    RowId first[SIDES];
} Sighting;

/* Whether the text starts with a pattern, in which 9 is one digit, 0 is one or two, a is three
 * letters, and - is any of the marks between the parts of a date. */
static bool starts_like(const char *text, const char *pattern)
{
    for (; *pattern; pattern++) {
        const size_t digits = strspn(text, "0123456789");
        size_t length = *pattern == '-' ? *text && strchr("-/.", *text) : *text == *pattern;
        if (*pattern == '9' || *pattern == '0')
            length = MIN(digits, *pattern == '9' ? 1U : 2U);
        else if (*pattern == 'a')
            length = isupper((unsigned char)text[0]) && islower((unsigned char)text[1]) &&
                             isalpha((unsigned char)text[2])
                         ? 3
                         : 0;
        if (length == 0)
            return false;
        text += length;
    }
    return !*text || *text == ' ' || *text == 'T';
}

static bool is_like_any(const char *text, Names patterns)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (starts_like(text, patterns.items[i]))
            return true;
    return false;
}

bool label_is_date(Text label)
{
    static const char *const dates[] = {"9999-99-99", "0-0-2099", "0-0-1999", "0-a-99", "0-a-9999"};
    return is_like_any(label.bytes, NAMES_OF(dates));
}

/* What a spreadsheet makes of 3:1, 1-2 or SEPT2. */
static bool is_date_or_time(const char *label)
{
    static const char *const forms[] = {"0:99:99", "0:99", "0-a", "a-0", "0-99-99"};
    return label_is_date(text_of(label)) ||
           (is_like_any(label, NAMES_OF(forms)) &&
            (strstr(label, ":0") || label[0] == '0' || strpbrk(label, "JFMASOND")));
}

/* Only the atoms that need no brackets, and a ring: without one, no atom is in lower case. */
static bool is_cyclic_smiles(const char *text)
{
    unsigned open_rings = 0;
    bool cyclic = false;
    for (; *text; text++) {
        if (*text == '[' && strchr(text, ']'))
            text = strchr(text, ']');
        else if (is_digit(*text))
            cyclic |= !((open_rings ^= 1U << (*text - '0')) & 1U << (*text - '0'));
        else if (!strchr("BCNOPSFIlrbcnops()=#-+/\\.%:*", *text))
            return false;
    }
    return cyclic && !open_rings;
}

/* Empty, NA or NaN: what programs write for "none". */
static bool is_missing(Text label)
{
    return value_is_blank(value_of_word(label)) || text_equal_folded(label, text_of("nan"));
}

static char *without(const char *text, bool non_ascii)
{
    char *kept = allocate(strlen(text) + 1, 1);
    for (char *end = kept; *text; text++)
        if ((unsigned char)*text > ' ' && !(non_ascii && (*text & 0x80)) &&
            (*text != '.' || text[1]))
            *end++ = (char)tolower((unsigned char)*text);
    return kept;
}

static Sighting sighting_of(Text label)
{
    Sighting sighting = {.text = text_copy(label), .first = {NO_ROW, NO_ROW}};
    utf8proc_uint8_t *folded = NULL;
    sighting.utf8 =
        utf8proc_map((const utf8proc_uint8_t *)label.bytes, (utf8proc_ssize_t)label.length, &folded,
                     UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE |
                         UTF8PROC_LUMP) >= 0;
    const char *plain = is_missing(label) ? "\t" : sighting.utf8 ? (char *)folded : sighting.text;
    sighting.key = is_cyclic_smiles(sighting.text) ? text_copy(label) : without(plain, false);
    sighting.ascii = without(sighting.text, true);
    free(folded);
    return sighting;
}

/* Whether two labels differ only in case, spacing, a final full stop, the form of a character or
 * encoding, or both stand for a missing value. In SMILES with rings, case is chemistry. */
static bool are_alike(const Sighting *a, const Sighting *b)
{
    const bool both_lose = strcmp(a->key, a->ascii) != 0 && strcmp(b->key, b->ascii) != 0;
    return a->utf8 == b->utf8 ? strcmp(a->key, b->key) == 0
                              : both_lose && strcmp(a->ascii, b->ascii) == 0;
}

/* The words of a feature: the known ones, then the candidates', then the samples'. */
static size_t list_words(const Schema *schema, const Column *column, Sighting *words)
{
    size_t count = 0;
    for (size_t i = 0; i < column->known.count; i++)
        if (isnan(column->known.entries[i].value))
            words[count++] = sighting_of(text_of(column->known.entries[i].text));
    for (Side side = SIDES; side-- > SAMPLES;) {
        FOR_EACH_GROUP (group, &column->values[side]) {
            const Group *offered = group_counts_find(&column->values[CANDIDATES], group->value);
            const Group *sampled = group_counts_find(&column->values[SAMPLES], group->value);
            if (!isnan(group->value) || group->first == NO_ROW || !schema->tables[side] ||
                (side == SAMPLES && offered) ||
                dictionary_find(&column->known, label_code(group->value)))
                continue;
            char *cell = schema_cell(schema, column, side, group->first);
            words[count] = sighting_of(text_of(cell));
            words[count].first[CANDIDATES] = offered ? offered->first : NO_ROW;
            words[count++].first[SAMPLES] = sampled ? sampled->first : NO_ROW;
            free(cell);
        }
    }
    return count;
}

static void free_words(Sighting *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(words[i].text);
        free(words[i].key);
        free(words[i].ascii);
    }
    free(words);
}

static Side side_of(const Sighting *word)
{
    return word->first[CANDIDATES] != NO_ROW ? CANDIDATES : SAMPLES;
}

static RowId row_of(const Sighting *word)
{
    return word->first[side_of(word)];
}

/* `later` comes after `earlier` in the list of words. */
static bool check_pair(const Schema *schema, const Column *column, const Sighting *earlier,
                       const Sighting *later, Error *error)
{
    if (row_of(later) == NO_ROW || !are_alike(earlier, later))
        return true;
    const Table *table = schema->tables[side_of(later)];
    if (row_of(earlier) == NO_ROW)
        return FAIL_AT(table, row_of(later), column->in[side_of(later)], error,
                       "is nearly %s \"%.60s\"; " ADVICE,
                       schema->space ? "the choice" : "the samples'", earlier->text);
    const Table *other = schema->tables[side_of(earlier)];
    /* Symbols such as Co and CO differ, if the list of candidates has both. */
    if (other == table && table == schema->tables[CANDIDATES] && *later->key &&
        MAX(strlen(earlier->text), strlen(later->text)) < SHORTEST_WORD)
        return true;
    /* The blame falls on the later row, or on the rows that a model has not seen. */
    if (other == table ? row_of(later) < row_of(earlier)
                       : schema->scaled_by_samples && side_of(later) == SAMPLES)
        return check_pair(schema, column, later, earlier, error);
    return FAIL_AT(table, row_of(later), column->in[side_of(later)], error,
                   "is nearly \"%.60s\" in %s:%zu; " ADVICE, earlier->text, other->name,
                   table_line(other, row_of(earlier)));
}

/* Fails if one file has dates or times, and the labels from elsewhere have none. */
static bool check_unconverted(const Schema *schema, const Column *column, const Sighting *words,
                              size_t count, Error *error)
{
    for (Side side = SAMPLES; side < SIDES; side++) {
        const Sighting *converted = NULL;
        bool elsewhere = false;
        bool any_elsewhere = false;
        for (const Sighting *word = words; word < words + count; word++) {
            const bool own = word->first[side] != NO_ROW && word->first[!side] == NO_ROW;
            any_elsewhere |= !own;
            elsewhere |= !own && is_date_or_time(word->text);
            if (own && is_date_or_time(word->text) &&
                (!converted || word->first[side] < converted->first[side]))
                converted = word;
        }
        if (converted && any_elsewhere && !elsewhere &&
            schema->tables[SAMPLES] != schema->tables[CANDIDATES])
            return FAIL_AT(schema->tables[side], converted->first[side], column->in[side], error,
                           "looks like a label that a spreadsheet has turned into a date or a "
                           "time; format the column as text and type it again, or give "
                           "--categorical if it is right");
    }
    return true;
}

/* Whether a spreadsheet stores the label as this number: 3:1 as a time in days, or 1-2 as the day
 * of a date from 2000 to 2049. */
static bool is_serial_of(const char *label, double number)
{
    if (starts_like(label, "0-0"))
        return !strchr(label, '.') && number == floor(number) && number >= 36526 && number < 54789;
    double days = 0;
    double unit = 24;
    for (char *end = NULL; is_digit(*label); label = end + (*end == ':')) {
        days += (double)strtoul(label, &end, 10) / unit;
        unit *= 60;
    }
    return !*label && unit > 24 * 60 && days > 0 && fabs(number - days) < 1e-6;
}

/* Fails at the first number that only this side has, and that stands for one of the words. */
static bool check_serials(const Schema *schema, const Column *column, Side side,
                          const Sighting *words, size_t count, Error *error)
{
    RowId first = NO_ROW;
    FOR_EACH_GROUP (group, &column->values[side])
        for (size_t i = 0; i < count; i++)
            if (is_serial_of(words[i].text, group->value) &&
                !group_counts_find(&column->values[!side], group->value))
                first = MIN(first, group->first);
    return first == NO_ROW ||
           FAIL_AT(schema->tables[side], first, column->in[side], error,
                   "looks like a label that a spreadsheet has turned into the number of a date or "
                   "a time; format the column as text and type it again");
}

bool serials_validate(const Schema *schema, const Column *column, Error *error)
{
    const ColumnStats all = schema_all_stats(schema, column);
    if (!all.numbers || !(all.words || column->scale == SCALE_CATEGORY))
        return true;
    /* A column that was taken for numbers has not had the samples' values counted. */
    Column counted = *column;
    counted.values[SAMPLES] = (GroupCounts){0};
    group_column(schema->sheets[SAMPLES], column->in[SAMPLES], &counted.values[SAMPLES]);
    const size_t most =
        column->known.count + counted.values[SAMPLES].count + column->values[CANDIDATES].count;
    Sighting *words = allocate(most, sizeof *words);
    const size_t count = most > MOST_COMPARED ? 0 : list_words(schema, &counted, words);
    const bool ok = check_serials(schema, &counted, SAMPLES, words, count, error) &&
                    check_serials(schema, &counted, CANDIDATES, words, count, error);
    free_words(words, count);
    group_counts_release(&counted.values[SAMPLES]);
    return ok;
}

bool labels_validate(const Schema *schema, const Column *column, Error *error)
{
    const size_t most =
        column->known.count + column->values[SAMPLES].count + column->values[CANDIDATES].count;
    if (group_counts_union(&column->values[SAMPLES], &column->values[CANDIDATES]) > MOST_COMPARED)
        return true;
    Sighting *words = allocate(most, sizeof *words);
    const size_t count = list_words(schema, column, words);
    bool ok = check_unconverted(schema, column, words, count, error);
    for (size_t later = 0; ok && later < count; later++)
        for (size_t earlier = 0; ok && earlier < later; earlier++)
            ok = check_pair(schema, column, &words[earlier], &words[later], error);
    free_words(words, count);
    return ok;
}
