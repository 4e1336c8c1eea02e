#include "schema/bookkeeping.h"

#include <ctype.h>

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '%' || (byte & 0x80);
}

/* Takes the next word of a name such as `run_id` or `RunID`; it is empty past the last. */
static Text take_word(const char **rest)
{
    while (**rest && !is_word_byte(**rest))
        ++*rest;
    const char *start = *rest;
    while (is_word_byte(**rest) && !(*rest > start && islower((unsigned char)(*rest)[-1]) &&
                                     isupper((unsigned char)**rest)))
        ++*rest;
    return (Text){start, (size_t)(*rest - start)};
}

bool is_named_like_an_id(const char *name)
{
    static const char *const enough[] = {
        "id",       "no",       "nr",    "num",        "number",    "index", "idx",   "run",
        "entry",    "row",      "trial", "experiment", "exp",       "expt",  "obs",   "sample",
        "serial",   "unnamed",  "runid", "sampleid",   "candidate", "expid", "rowid", "barcode",
        "runorder", "stdorder", "rxn",   "versuch",    "specimen",  "vial",  "well"};
    /* Alone, each of these may be a setting. */
    static const char *const joined[] = {"std",   "order", "test",  "reaction", "name",
                                         "batch", "case",  "point", "design",   "s",
                                         "sr",    "sl",    "0",     "1",        "2"};
    size_t words = 0;
    size_t known = 0;
    bool sure = false;
    Text last = {name, 0};
    const char *rest = name;
    for (Text word = take_word(&rest); word.length; word = take_word(&rest), words++) {
        sure |= text_is_among(word, NAMES_OF(enough));
        known += text_is_among(word, NAMES_OF(enough)) || text_is_among(word, NAMES_OF(joined));
        last = word;
    }
    if (strcmp(name, "NO") == 0) /* nitric oxide */
        return false;
    /* R's readr calls an unnamed column "...1". */
    sure |= words == 0 || strchr(name, '#') || text_starts_with(text_of(name), "...") ||
            (words == 2 && text_equal_folded(last, text_of("order")) && known == 2);
    return (sure && known == words) || text_equal_folded(last, text_of("id"));
}

bool is_named_like_notes(const char *name)
{
    static const char *const notes[] = {"note",   "notes",   "comment", "comments",
                                        "remark", "remarks", "status",  "done"};
    return text_is_among(text_of(name), NAMES_OF(notes));
}

bool is_sparse(const Sheet *sheet, size_t column)
{
    const ColumnStats *stats = &sheet->stats[column];
    return 2 * (stats->numbers + stats->words) < sheet->row_count;
}
