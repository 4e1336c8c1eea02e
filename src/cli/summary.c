#include "cli/summary.h"

enum { MOST_NAMED = 30 };

static void add_item(Buffer *list, size_t index, const char *item)
{
    if (index <= MOST_NAMED)
        buffer_format(list, "%s%s", index ? ", " : "", index < MOST_NAMED ? item : "...");
}

static void note_features(Console *console, const Domain *domain)
{
    Buffer list = {0};
    for (size_t i = 0; i < domain->count; i++) {
        const Feature *feature = &domain->features[i];
        Buffer item = {0};
        if (feature->scale == SCALE_CATEGORY)
            buffer_format(&item, "%s (%zu labels)", feature->name, feature->labels);
        else
            buffer_format(&item, "%s (%g to %g%s)", feature->name, feature->low, feature->high,
                          feature->scale == SCALE_LOG ? ", log" : "");
        add_item(&list, i, item.bytes);
        buffer_release(&item);
    }
    console_note(console, "features", "%s", buffer_text(&list).bytes);
    buffer_release(&list);
}

static bool is_used(const Study *study, Names columns, size_t column)
{
    for (size_t i = 0; i < study->domain.count; i++)
        if (names_find(columns, study->domain.features[i].name) == column)
            return true;
    for (size_t i = 0; i < study->sample_sheet.outcome_count; i++)
        if (names_find(columns, study_outcome_name(study, i)) == column)
            return true;
    return false;
}

static void note_unused(Console *console, const Study *study, const Table *table)
{
    Buffer list = {0};
    size_t count = 0;
    for (size_t column = 0; column < table->columns.count && count <= MOST_NAMED; column++)
        if (!is_used(study, table->columns, column))
            add_item(&list, count++,
                     *table->columns.items[column] ? table->columns.items[column] : "(unnamed)");
    if (count)
        console_note(console, "not used", "%s in %s", list.bytes, table->name);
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
    note_features(console, &study->domain);
    note_unused(console, study, study->sample_table);
    if (study->candidate_table != study->sample_table)
        note_unused(console, study, study->candidate_table);
}

static void note_response(Console *console, const Study *study, const Response *response,
                          size_t outcome, const Runtime *runtime)
{
    const char *name = study_outcome_name(study, outcome);
    const Sample *best = NULL;
    for (size_t i = 0; i < response->data.count; i++) {
        const Sample *sample = &study->samples.items[response->samples[i]];
        if (!best ||
            (sample->results[outcome] - best->results[outcome]) * copysign(1, response->scale) > 0)
            best = sample;
    }
    if (best)
        console_note(console, "best", "%s %.10g (%s:%zu)", name, best->results[outcome],
                     study->sample_table->name, table_line(study->sample_table, best->row));
    const double r_squared = response_r_squared(response, runtime);
    if (isnan(r_squared))
        console_note(console, "fit", "every %s is the same, so the search explores", name);
    else
        console_note(console, "fit", "%s, leave-one-out R² %.2f for %s%s",
                     response->model->type->name, r_squared, name,
                     r_squared > 0 ? "" : ": no better than the average yet");
    if (response->tamed)
        console_note(console, "outliers",
                     "%zu far worse than the rest, modelled as merely the worst", response->tamed);
}

void summarise_search(Console *console, const Study *study, const Suggestions *suggestions,
                      const Runtime *runtime)
{
    const Belief *belief = suggestions->belief;
    if (!console->talkative)
        return;
    if (!belief) {
        console_note(console, "design", "space-filling, until there are %d results",
                     FEWEST_RESULTS);
        return;
    }
    for (size_t outcome = 0; outcome < belief->goals->count; outcome++)
        note_response(console, study, &belief->responses[outcome], outcome, runtime);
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
