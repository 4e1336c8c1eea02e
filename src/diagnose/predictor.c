#include "diagnose/predictor.h"

static bool check_enough(const Study *study, const Goal *goal, size_t count, Error *error)
{
    return count >= FEWEST_SETTINGS ||
           FAIL(error, STATUS_DATA,
                "%s: a model needs results for \"%s\" at %d different settings, and has %zu; bgo "
                "suggest gives a first design",
                study->sample_table->name, goal->name, FEWEST_SETTINGS, count);
}

bool predictor_fit(Predictor *predictor, const Study *study, const ModelSettings *settings,
                   const Runtime *runtime, Error *error)
{
    const Goals *goals = &study->goals;
    if (goals->items[0].aim == AIM_LABELS)
        return FAIL(error, STATUS_USAGE,
                    "a boundary between labels has no number to predict; bgo report shows its map");
    for (size_t i = 0; i < study->sample_table->columns.count; i++)
        name_list_add(&predictor->columns, text_of(study->sample_table->columns.items[i]));
    predictor->one_target = goals->targets == 1;
    for (size_t i = 0; i < goals->count; i++) {
        const Goal *goal = &goals->items[i];
        OutcomeModel *model = &predictor->models[i];
        name_list_add(&predictor->targets, text_of(goal->name));
        if (!check_enough(study, goal, samples_count_results(&study->samples, i), error) ||
            !outcome_model_fit(model, &study->samples, goals, i, settings, runtime, error) ||
            !check_enough(study, goal, count_settings(&model->data), error))
            return false;
    }
    return true;
}

bool predictor_calibrate(Predictor *predictor, const Runtime *runtime, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < predictor->targets.count; i++) {
        const OutcomeModel *fitted = &predictor->models[i];
        Validation validation = {0};
        if (!predictor->calibrations[i].scores &&
            (ok = validate(fitted, 0, runtime, &validation, error)))
            predictor->calibrations[i] = calibrate(fitted, &validation);
        if (ok && predictor->calibrations[i].count == 0)
            runtime_warn(runtime, "every \"%s\" is the same, so the intervals are a guess",
                         predictor->targets.items[i]);
        validation_release(&validation);
    }
    return ok;
}

void predictor_release(Predictor *predictor)
{
    for (size_t i = 0; i < predictor->targets.count; i++) {
        outcome_model_release(&predictor->models[i]);
        free(predictor->calibrations[i].scores);
    }
    name_list_release(&predictor->columns);
    name_list_release(&predictor->targets);
}
