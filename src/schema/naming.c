#include "schema/naming.h"

#include <ctype.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/memory.h"

static bool is_word_byte(char byte)
{
    return isalpha((unsigned char)byte) || byte == '%' || (byte & 0x80);
}

/* Takes the next word of a name such as `run_id`, `RunID` or `od600`; it is empty past the last. */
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

/* `list` has a space on both sides of each word. */
static bool is_listed(Text word, const char *list)
{
    for (; *list && list[1]; list += 1 + strcspn(list + 1, " "))
        if (text_equal_folded(word, (Text){list + 1, strcspn(list + 1, " ")}))
            return true;
    return false;
}

/* The first kind that a word of the name has, if every word has one of these or only goes with
 * them. So "Plate Well" is a well, and "well depth" is not. */
static Naming bookkeeping_naming(const char *name)
{
    static const struct {
        Naming naming;
        const char *words;
    } kinds[] = {
        {NAMED_NOTES, " note notes comment comments remark remarks status done "},
        {NAMED_DATE, " date dates datum datetime timestamp "},
        {NAMED_REPLICATE,
         " replicate replicates replication rep repl repetition replica duplicate dup "},
        {NAMED_RUN, " run runid runorder stdorder trial experiment exp expt expid rxn versuch "
                    "entry obs well wells vial barcode "},
        {NAMED_CIRCUMSTANCE,
         " plate batch lot day position location slot col operator user analyst chemist "
         "scientist technician instrument repeat "},
        {NAMED_ID, " id no nr num number index idx row rowid sample sampleid specimen serial "
                   "candidate unnamed "},
        {NAMED_PLAINLY, " std order test reaction name case point design s sr sl start end time "
                        "of technical biological tech bio "}};
    enum { KINDS = sizeof kinds / sizeof *kinds };
    size_t first = KINDS - 1;
    for (Text word = take_word(&name); word.length; word = take_word(&name)) {
        size_t kind = 0;
        while (kind < KINDS && !is_listed(word, kinds[kind].words))
            kind++;
        /* A run time is a duration. */
        const bool timed = is_listed(word, " time ") && kinds[first].naming != NAMED_DATE;
        if (kind == KINDS || timed)
            return NAMED_PLAINLY;
        first = kind < first ? kind : first;
    }
    return kinds[first].naming;
}

Naming naming_of(const char *name)
{
    static const char results[] =
        " yield purity impurity impurities conversion conv selectivity recovery ee reading "
        "readings measured observed result results outcome titre titer absorbance score accuracy ";
    /* These may also describe a setting, as in output_size, unless they come last. */
    static const char last_results[] = " measurement response output signal od loss error rmse mae "
                                       "auc cost sd stdev stddev sem avg average ";
    if (strcmp(name, "NO") == 0) /* nitric oxide */
        return NAMED_PLAINLY;
    const Naming naming = bookkeeping_naming(name);
    /* With a number, rep2 is one of several readings, and NO2 is a gas. */
    if (strpbrk(name, "0123456789") && !name_includes(name, "unnamed") &&
        naming >= NAMED_REPLICATE && naming <= NAMED_ID)
        return naming == NAMED_ID ? NAMED_PLAINLY : NAMED_RESULT;
    if (naming != NAMED_PLAINLY)
        return naming;
    Text last = {name, 0};
    const char *rest = name;
    const char *unit = name + strcspn(name, "([");
    for (Text word = take_word(&rest); word.length && word.bytes < unit; word = take_word(&rest)) {
        if (is_listed(word, results))
            return NAMED_RESULT;
        last = word;
    }
    /* R's readr calls an unnamed column "...1". */
    if (is_listed(last, " id ") || strcmp(name, "#") == 0 || strncmp(name, "...", 3) == 0)
        return NAMED_ID;
    if (name_includes(name, "std order"))
        return NAMED_RUN;
    return is_listed(last, last_results) ? NAMED_RESULT : NAMED_PLAINLY;
}

bool name_includes(const char *name, const char *part)
{
    for (const char *start = name; *start; take_word(&start)) {
        const char *rest = start;
        const char *wanted = part;
        Text word = take_word(&wanted);
        while (word.length && text_equal_folded(word, take_word(&rest)))
            word = take_word(&wanted);
        if (word.length == 0)
            return rest != start;
    }
    return false;
}

static const char prefix[] = "bgo_";

static const char *without_prefixes(const char *name)
{
    while (strncasecmp(name, prefix, sizeof prefix - 1) == 0)
        name += sizeof prefix - 1;
    return name;
}

char *added_name(const char *target, const char *name, Names samples, Names carried)
{
    Buffer chosen = {0};
    buffer_format(&chosen, "%s%s%s", target ? target : "", target ? "_" : "", name);
    for (bool taken = text_is_among(text_of(chosen.bytes), samples);
         taken || text_is_among(text_of(chosen.bytes), carried); taken = false) {
        Buffer shorter = chosen;
        chosen = (Buffer){0};
        buffer_format(&chosen, "%s%s", prefix, shorter.bytes);
        buffer_release(&shorter);
    }
    return chosen.bytes;
}

/* How many columns are the stem and the ending, with or without prefixes, and not a target. */
static size_t count_named(Names columns, Text stem, const char *ending, Names targets)
{
    size_t count = 0;
    for (size_t i = 0; i < columns.count; i++) {
        const char *name = without_prefixes(columns.items[i]);
        count += strncasecmp(name, stem.bytes, stem.length) == 0 &&
                 strcasecmp(name + stem.length, ending) == 0 &&
                 !text_is_among(text_of(columns.items[i]), targets);
    }
    return count;
}

/* Such as "yield_" of "yield_mean"; empty if there is none. */
static Text stem_of(const char *name)
{
    const char *last = strrchr(name, '_');
    return (Text){name, last ? (size_t)(last + 1 - name) : 0};
}

/* How many times a mean and a std have been written with this stem. */
static size_t count_pairs(Names columns, Text stem, Names targets)
{
    return MIN(count_named(columns, stem, "mean", targets),
               count_named(columns, stem, "std", targets));
}

/* How many times suggest has written here: a rank, a score, and what a model said. */
static size_t count_rankings(Names columns, Names targets)
{
    const Text bare = text_of("");
    const size_t ends = MIN(count_named(columns, bare, "rank", targets),
                            count_named(columns, bare, "score", targets));
    bool modelled = ends && count_named(columns, bare, "probability", targets);
    for (size_t i = 0; ends && !modelled && i < columns.count; i++)
        modelled = count_pairs(columns, stem_of(without_prefixes(columns.items[i])), targets);
    return modelled ? ends : 0;
}

/* A user's own column may have any of these names, so each is known by its company. bgo writes a
 * name once each time, with a prefix if it is taken. */
bool is_added_column(Names columns, size_t column, Names targets)
{
    static const char *const ranked[] = {"rank", "score", "feasible", "label", "probability"};
    static const char *const predicted[] = {"mean", "std", "low", "high"};
    const char *name = columns.items[column];
    const Text stem = stem_of(name);
    const char *ending = name + stem.length;
    if (without_prefixes(name) != name)
        return true;
    if (text_is_among(text_of(name), NAMES_OF(ranked)) && count_rankings(columns, targets))
        return count_named(columns, stem, name, targets) <= count_rankings(columns, targets);
    /* The scores of a plate may be pasted back without its ranks. */
    if (!text_is_among(text_of(ending), NAMES_OF(predicted)) && strcasecmp(name, "score") != 0)
        return false;
    if (stem.length && text_is_among((Text){name, stem.length - 1}, targets))
        return true;
    const bool in_company = count_named(columns, stem, "low", targets) ||
                            (stem.length ? count_rankings(columns, targets)
                                         : count_named(columns, stem, "score", targets));
    return in_company &&
           count_named(columns, stem, ending, targets) <= count_pairs(columns, stem, targets);
}
