#include "run/resume.h"

#include <stdlib.h>

typedef struct {
    const Trials *trials;
    const Layout *layout;
    const Filter *where;
    size_t *sources; /* each setting's column among the candidates' */
    bool *allowed;   /* each trial */
} Sieve;

/* The candidates' table has read a label such as 64,32 as a number. */
static bool is_same(const Sieve *sieve, const Trial *trial, size_t setting, const Value *row)
{
    Value value = trial->settings[setting].value;
    if (sieve->layout->settings[setting].tuples)
        number_parse(text_of(trial->settings[setting].text), sieve->layout->table.mark, &value);
    return value_equal(row[sieve->sources[setting]], value);
}

static void allow_matches(const Sieve *sieve, const Value *row)
{
    for (size_t t = 0; t < sieve->trials->count; t++) {
        const Trial *trial = &sieve->trials->items[t];
        bool same = true;
        for (size_t i = 0; same && i < trial->setting_count; i++)
            same = !sieve->layout->settings[i].feature || is_same(sieve, trial, i, row);
        sieve->allowed[t] |= same && filter_test(sieve->where, row) == TRUTH_TRUE;
    }
}

static void allow_within(const Sieve *sieve, const Space *space)
{
    Value *row = allocate(space->count, sizeof *row);
    for (size_t t = 0; t < sieve->trials->count; t++) {
        for (size_t i = 0; i < space->count; i++) {
            const size_t setting = names_find(sieve->layout->names, space->names[i]);
            row[i] = setting != NOT_FOUND          ? sieve->trials->items[t].settings[setting].value
                     : space_is_constant(space, i) ? parameter_value(space_parameter(space, i), 0)
                                                   : value_empty();
        }
        sieve->allowed[t] = space_admits(space, row);
    }
    free(row);
}

void resume_sift(Trials *leftovers, Trials *ruled_out, const Layout *layout, const Space *space,
                 const Study *study)
{
    if (leftovers->count == 0)
        return;
    Sieve sieve = {leftovers, layout, &study->where, allocate(layout->names.count, sizeof(size_t)),
                   allocate(leftovers->count, sizeof(bool))};
    for (size_t i = 0; i < layout->names.count; i++)
        sieve.sources[i] = names_find(study->candidate_names, layout->names.items[i]);
    const Sheet whole = {.table = study->candidate_table};
    if (space)
        allow_within(&sieve, space);
    else
        FOR_EACH_ROW (row, &whole)
            allow_matches(&sieve, row.cells);
    size_t kept = 0;
    for (size_t t = 0; t < leftovers->count; t++) {
        if (sieve.allowed[t])
            leftovers->items[kept++] = leftovers->items[t];
        else
            trials_add(ruled_out, leftovers->items[t]);
    }
    leftovers->count = kept;
    free(sieve.sources);
    free(sieve.allowed);
}
