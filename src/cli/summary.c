/* The short account of a run that a terminal shows. */
#include "cli/console.h"
#include "diagnose/assessment.h"

enum { MOST_NAMED = 30, MOST_OF_FRONT = 12, MOST_OF_SETTING = 6 };

static void describe_column(const Schema *schema, const Column *column, Buffer *list)
{
    const ColumnStats *samples = schema_stats(schema, column, SAMPLES);
    buffer_format(list, "%s", *column->name ? column->name : "(unnamed)");
    if (!column_is_feature(column))
        return;
    if (column->scale == SCALE_CATEGORY)
        buffer_format(list, " (%zu labels%s", column->label_count,
                      column->descriptors.width ? ", described" : "");
    else
        buffer_format(list, " (%g to %g%s%s%s",
                      column->zero > 0 ? 0 : fmin(column->low, samples->low),
                      fmax(column->high, samples->high), column->unit ? " " : "",
                      column->unit ? column->unit : "", column->scale == SCALE_LOG ? ", log" : "");
    buffer_format(list, column->empty == EMPTY_INACTIVE ? ", conditional)" : ")");
}

void summarise_schema(Console *console, const Schema *schema)
{
    static const char *const topics[ROLES] = {"settings", "outcomes", "bookkeeping"};
    Buffer list = {0};
    for (size_t i = 0, last_role = ROLES; console->talkative && i < (size_t)ROLES * REASONS; i++) {
        const size_t role = i / REASONS;
        const Reason reason = (Reason)(i % REASONS);
        size_t count = 0;
        list.length = 0;
        FOR_EACH_COLUMN (column, schema) {
            if (column->role != role || column->reason != reason || count++ >= MOST_NAMED)
                continue;
            buffer_format(&list, count > 1 ? ", " : "");
            describe_column(schema, column, &list);
        }
        if (count == 0)
            continue;
        console_note(console, role == last_role ? "" : topics[role], "%s%s: %s", list.bytes,
                     count > MOST_NAMED ? ", ..." : "", reason_text(reason));
        last_role = role;
    }
    buffer_release(&list);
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
    summarise_schema(console, &study->schema);
}

/* Its features as they were typed, in the order of the file. */
static void describe_setting(const Study *study, size_t sample, Buffer *text)
{
    size_t count = 0;
    for (size_t column = 0; column < study->sample_table->columns.count; column++) {
        const Column *feature = study_feature(study, column);
        if (!feature || isnan(samples_point(&study->samples, sample)[feature->axis]) ||
            count++ >= MOST_OF_SETTING)
            continue;
        buffer_format(text, "%s%s ", count > 1 ? ", " : " at ", feature->name);
        const size_t before = text->length;
        table_cell(study->sample_table, study->samples.items[sample].row, column, text);
        buffer_format(text, text->length > before ? "" : "(empty)");
    }
    if (count > MOST_OF_SETTING)
        buffer_format(text, " and %zu more", count - MOST_OF_SETTING);
}

static void note_best(Console *console, const Study *study)
{
    const Goals *goals = &study->goals;
    size_t count = 0;
    size_t *front = pareto_samples(&study->samples, goals, &count);
    const size_t shown = MIN(count, goals->objectives > 1 ? MOST_OF_FRONT : 1);
    const char *topic = goals->objectives > 1 ? "front" : "best";
    for (size_t i = 0; i < shown; i++) {
        const Sample *sample = &study->samples.items[front[i]];
        Buffer results = {0};
        for (size_t j = 0; j < goals->count; j++)
            buffer_format(&results, "%s%s %.10g", j ? ", " : "", goals->items[j].name,
                          sample->results[j]);
        if (goals->objectives == 1)
            describe_setting(study, front[i], &results);
        console_note(console, i ? "" : topic, "%s (%s:%zu)", results.bytes,
                     study->sample_table->name, table_line(study->sample_table, sample->row));
        buffer_release(&results);
    }
    if (count > shown && goals->objectives > 1)
        console_note(console, "", "and %zu more", count - shown);
    if (count == 0)
        console_note(console, "best", "no sample is known to meet every condition yet");
    free(front);
}

static void note_fit(Console *console, const char *name, const OutcomeModel *outcome_model,
                     const Runtime *runtime)
{
    const double r_squared = fitted_r_squared(outcome_model, runtime);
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
            note_fit(console, study->goals.items[outcome].name, &models->outcome_models[outcome],
                     runtime);
    if (!suggestions_look_converged(suggestions))
        return;
    if (models->running)
        console_note(
            console, "waiting",
            "little is left to gain beside the running experiments; wait for their results");
    else if (isnan(suggestions->ratio))
        console_note(console, "converged",
                     "no candidate's expected improvement is above %.2g; consider stopping",
                     suggestions->gain);
    else
        console_note(console, "converged",
                     "l(x)/g(x) is at most %.2g, so no candidate stands out; consider stopping",
                     suggestions->ratio);
}
