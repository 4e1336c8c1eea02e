#include "schema/added.h"

#include <stdlib.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/memory.h"

static const char prefix[] = "bgo_";

static const char *without_prefixes(const char *name)
{
    while (strncasecmp(name, prefix, sizeof prefix - 1) == 0)
        name += sizeof prefix - 1;
    return name;
}

static bool is_among(Names names, const char *name)
{
    return text_is_among(text_of(name), names);
}

char *added_name(const char *target, const char *name, Names samples, Names carried)
{
    Buffer chosen = {0};
    buffer_format(&chosen, "%s%s%s", target ? target : "", target ? "_" : "", name);
    for (bool taken = is_among(samples, chosen.bytes); taken || is_among(carried, chosen.bytes);
         taken = false) {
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
                 !is_among(targets, columns.items[i]);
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
    if (is_among(NAMES_OF(ranked), name) && count_rankings(columns, targets))
        return count_named(columns, stem, name, targets) <= count_rankings(columns, targets);
    /* The scores of a plate may be pasted back without its ranks. */
    if (!is_among(NAMES_OF(predicted), ending) && strcasecmp(name, "score") != 0)
        return false;
    if (stem.length && text_is_among((Text){name, stem.length - 1}, targets))
        return true;
    const bool in_company = count_named(columns, stem, "low", targets) ||
                            (stem.length ? count_rankings(columns, targets)
                                         : count_named(columns, stem, "score", targets));
    return in_company &&
           count_named(columns, stem, ending, targets) <= count_pairs(columns, stem, targets);
}
