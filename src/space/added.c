#include "space/added.h"

#include <stdlib.h>
#include <strings.h>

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
    for (size_t i = 0; i < names.count; i++)
        if (strcasecmp(names.items[i], name) == 0)
            return true;
    return false;
}

char *added_name(const char *name, Names samples, Names carried)
{
    char *chosen = text_copy(text_of(name));
    for (bool taken = is_among(samples, name); taken || is_among(carried, chosen); taken = false) {
        Buffer longer = {0};
        buffer_format(&longer, "%s%s", prefix, chosen);
        free(chosen);
        chosen = longer.bytes;
    }
    return chosen;
}

/* How many columns are `name`, with or without prefixes, and not a target. */
static size_t count_variants(Names columns, const char *name, Names targets)
{
    size_t count = 0;
    for (size_t i = 0; i < columns.count; i++)
        count += strcasecmp(without_prefixes(columns.items[i]), name) == 0 &&
                 !is_among(targets, columns.items[i]);
    return count;
}

static bool is_prediction_of(const char *name, Names targets)
{
    const char *suffix = strrchr(name, '_');
    if (!suffix || (strcasecmp(suffix, "_mean") != 0 && strcasecmp(suffix, "_std") != 0))
        return false;
    for (size_t i = 0; i < targets.count; i++)
        if (text_equal_folded(text_of(targets.items[i]), (Text){name, (size_t)(suffix - name)}))
            return true;
    return false;
}

bool is_added_column(Names columns, size_t column, Names targets)
{
    /* A command's columns are known by the two that it always writes. */
    static const struct {
        const char *names[8];
        size_t count;
    } families[] = {
        {{"rank", "score", "mean", "std", "feasible", "label", "probability"}, 7},
        {{"mean", "std", "score", "low", "high"}, 5},
    };
    const char *name = columns.items[column];
    if (without_prefixes(name) != name || is_prediction_of(name, targets))
        return true;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *const *names = families[i].names;
        if (!is_among((Names){names, families[i].count}, name))
            continue;
        const size_t first = count_variants(columns, names[0], targets);
        const size_t second = count_variants(columns, names[1], targets);
        const size_t others =
            count_variants(columns, names[2], targets) + count_variants(columns, names[3], targets);
        const bool several_targets = targets.count > 1 && i == 0;
        if ((others || several_targets || is_among(columns, "probability")) &&
            count_variants(columns, name, targets) <= MIN(first, second))
            return true;
    }
    return false;
}
