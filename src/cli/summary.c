#include "cli/summary.h"

#include <stdlib.h>

#include "diagnose/assessment.h"

enum { MOST_NAMED = 30, MOST_OF_FRONT = 12 };

static void add_item(Buffer *list, size_t index, const char *item)
{
    if (index <= MOST_NAMED)
        buffer_format(list, "%s%s", index ? ", " : "", index < MOST_NAMED ? item : "...");
}

static void note_features(Console *console, const Study *study)
{
    const Domain *domain = &study->domain;
    Buffer list = {0};
    for (size_t i = 0; i < domain->count; i++) {
        const Feature *feature = &domain->features[i];
        const ColumnStats *samples =
            &study->sample_sheet.stats[names_find(study->sample_table->columns, feature->name)];
        Buffer item = {0};
        if (feature->scale == SCALE_CATEGORY)
            buffer_format(&item, "%s (%zu labels%s)", feature->name, feature->labels,
                          feature->descriptors ? ", described" : "");
        else
            buffer_format(&item, "%s (%g to %g%s)", feature->name, fmin(feature->low, samples->low),
                          fmax(feature->high, samples->high),
                          feature->scale == SCALE_LOG ? ", log" : "");
        add_item(&list, i, item.bytes);
        buffer_release(&item);
    }
    console_note(console, "features", "%s", buffer_text(&list).bytes);
    buffer_release(&list);
}

static void mark_used(Names columns, const char *name, bool *used)
{
    const size_t column = names_find(columns, name);
    if (column != NOT_FOUND)
        used[column] = true;
}

static void note_unused(Console *console, const Study *study, const Table *table)
{
    bool *used = allocate(table->columns.count, sizeof *used);
    for (size_t i = 0; i < study->domain.count; i++)
        mark_used(table->columns, study->domain.features[i].name, used);
    for (size_t i = 0; i < study->sample_sheet.outcome_count; i++)
        mark_used(table->columns, study->goals.items[i].name, used);
    Buffer list = {0};
    size_t count = 0;
    for (size_t column = 0; column < table->columns.count && count <= MOST_NAMED; column++)
        if (!used[column])
            add_item(&list, count++,
                     *table->columns.items[column] ? table->columns.items[column] : "(unnamed)");
    if (count)
        console_note(console, "not used", "%s in %s", list.bytes, table->name);
    buffer_release(&list);
    free(used);
}

void summarise_study(Console *console, const Study *study)
{
    if (!console->talkative)
        return;
    const Samples *samples = &study->samples;
    console_note(console, "samples", "%zu measured, %zu running, %zu failed",
                 samples_count_in(samples, SAMPLE_MEASURED),
                 samples_count_in(samples, SAMPLE_RUNNING),
                 samples_count_in(samples, SAMPLE_FAILED));
    note_features(console, study);
    note_unused(console, study, study->sample_table);
    if (study->candidate_table != study->sample_table)
        note_unused(console, study, study->candidate_table);
}

static void note_best(Console *console, const Study *study)
{
    const Goals *goals = &study->goals;
    size_t count = 0;
    size_t *front = pareto_samples(&study->samples, goals, &count);
    const size_t shown = MIN(count, goals->objectives > 1 ? MOST_OF_FRONT : 1);
    for (size_t i = 0; i < shown; i++) {
        const Sample *sample = &study->samples.items[front[i]];
        Buffer results = {0};
        for (size_t j = 0; j < goals->count; j++)
            buffer_format(&results, "%s%s %.10g", j ? ", " : "", goals->items[j].name,
                          sample->results[j]);
        console_note(console,
                     i                       ? ""
                     : goals->objectives > 1 ? "front"
                                             : "best",
                     "%s (%s:%zu)", results.bytes, study->sample_table->name,
                     table_line(study->sample_table, sample->row));
        buffer_release(&results);
    }
    if (count > shown && goals->objectives > 1)
        console_note(console, "", "and %zu more", count - shown);
    if (count == 0)
        console_note(console, "best", "no sample is known to meet every condition yet");
    free(front);
}

static void note_fit(Console *console, const char *name, const Fitted *fitted,
                     const Runtime *runtime)
{
    const OutcomeModel *outcome_model = fitted->outcome_model;
    const double r_squared = fitted_r_squared(fitted, runtime);
    if (!dataset_varies(&outcome_model->data))
        console_note(console, "fit", "every %s is the same, so the search explores", name);
    else if (!isnan(r_squared))
        console_note(console, "fit", "%s, leave-one-out R² %.2f for %s%s",
                     outcome_model->model->type->name, r_squared, name,
                     r_squared > 0 ? "" : ": no better than the average yet");
    if (outcome_model->winsorised)
        console_note(console, "outliers",
                     "%zu far worse than the rest, modelled as merely the worst",
                     outcome_model->winsorised);
}

void summarise_search(Console *console, const Study *study, const Suggestions *suggestions,
                      const Runtime *runtime)
{
    const ModelList *models = suggestions->models;
    if (!console->talkative)
        return;
    if (!models) {
        console_note(console, "design", "space-filling, until there are enough results to model");
        return;
    }
    if (study->goals.seeking != SEEK_BOUNDARY)
        note_best(console, study);
    if (models->one_vs_rest.count)
        console_note(console, "labels", "%zu of %s", models->one_vs_rest.count,
                     study->goals.items[0].name);
    for (size_t outcome = 0; outcome < study->goals.count; outcome++)
        if (models->outcome_models[outcome].model)
            note_fit(console, study->goals.items[outcome].name,
                     &(Fitted){&study->samples, outcome, &models->outcome_models[outcome]},
                     runtime);
    if (!suggestions_look_converged(suggestions))
        return;
    if (isnan(suggestions->ratio))
        console_note(console, "converged",
                     "no candidate's expected improvement is above %.2g; consider stopping",
                     suggestions->gain);
    else
        console_note(console, "converged",
                     "l(x)/g(x) is at most %.2g, so no candidate stands out; consider stopping",
                     suggestions->ratio);
}
