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

/* bgo writes at most one variant of a name each time. */
static bool is_written_with(Names columns, const char *name, const char *first, const char *second,
                            Names targets)
{
    const size_t outputs =
        MIN(count_variants(columns, first, targets), count_variants(columns, second, targets));
    return count_variants(columns, name, targets) <= outputs;
}

/* A user's own column may have any of these names, so each is known by its company. */
bool is_added_column(Names columns, size_t column, Names targets)
{
    static const char *const suggested[] = {"rank",     "score", "mean",       "std",
                                            "feasible", "label", "probability"};
    static const char *const predicted[] = {"mean", "std", "score", "low", "high"};
    const char *name = columns.items[column];
    if (without_prefixes(name) != name || is_prediction_of(name, targets))
        return true;
    if (is_among(NAMES_OF(suggested), name) &&
        is_written_with(columns, name, "rank", "score", targets) &&
        (targets.count > 1 || is_among(columns, "probability") ||
         (count_variants(columns, "mean", targets) && count_variants(columns, "std", targets))))
        return true;
    return is_among(NAMES_OF(predicted), name) &&
           is_written_with(columns, name, "mean", "std", targets) &&
           (count_variants(columns, "score", targets) || count_variants(columns, "low", targets));
}

static bool has_suffixed(Names columns, const char *name, const char *suffix)
{
    Buffer whole = {0};
    buffer_format(&whole, "%s%s", name, suffix);
    const bool found = is_among(columns, whole.bytes);
    buffer_release(&whole);
    return found;
}

Names targets_past_and_present(Names columns, Names samples, Names targets, const char ***storage)
{
    const char **names = *storage = allocate(targets.count + samples.count, sizeof *names);
    size_t count = 0;
    for (; count < targets.count; count++)
        names[count] = targets.items[count];
    const bool is_output =
        count_variants(columns, "rank", targets) && count_variants(columns, "score", targets);
    for (size_t i = 0; is_output && i < samples.count; i++) {
        const char *name = samples.items[i];
        if (!is_among(targets, name) && has_suffixed(columns, name, "_mean") &&
            has_suffixed(columns, name, "_std"))
            names[count++] = name;
    }
    return (Names){names, count};
}
