#include "model/outcome_model.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>

#include "table/json.h"

/* The arrays behind `results`, in multiples of the number of rows. */
enum { DEVIATIONS = 1, VALUES, NOISE, POINTS };

/* The log of odds of 20 to 1. */
static const double clear_evidence = 3;

/* In standard units: less than the first is rounding, and no fitted value comes near the second. */
static const double least_value = 1e-12;
static const double largest_value = 1e6;

static const double largest_noise = 1e12;

static OutcomeModel with_room(Axes axes, size_t count, ModelSettings settings)
{
    double *arrays = allocate(count * (POINTS + axes.count), sizeof *arrays);
    return (OutcomeModel){.settings = settings,
                          .data = {axes, count, arrays + POINTS * count, arrays + VALUES * count},
                          .results = arrays,
                          .deviations = arrays + DEVIATIONS * count};
}

/* Makes the data from the results. */
static void set_transform(OutcomeModel *outcome_model, const Transform *transform)
{
    const size_t count = outcome_model->data.count;
    double *values = outcome_model->results + VALUES * count;
    double *noise = outcome_model->results + NOISE * count;
    outcome_model->transform = *transform;
    outcome_model->winsorised = 0;
    for (size_t row = 0; row < count; row++) {
        const double result = transform_winsorise(transform, outcome_model->results[row]);
        const double value = transform_apply(transform, result);
        const double unit = transform_unit(transform, result);
        outcome_model->winsorised += result != outcome_model->results[row];
        values[row] = fabs(value) < least_value ? 0 : value;
        const double variance = pow(outcome_model->deviations[row] / unit, 2);
        noise[row] = variance > largest_noise ? largest_noise : variance;
        if (!isnan(variance))
            outcome_model->data.noise = noise;
    }
}

/* A smooth bowl has a long tail too, and warping would give it a spike. So the transform that is
 * kept is the one under which the results are likeliest (Snelson, Rasmussen and Ghahramani 2004),
 * and the first unless another is clearly better. A model without a likelihood takes the results
 * for independent and normal, as Box and Cox (1964) do, which leaves only the Jacobian. */
static bool fit_likeliest(OutcomeModel *outcome_model, const Transform *transforms, size_t count,
                          const Runtime *runtime, Error *error)
{
    const ModelSettings *settings = &outcome_model->settings;
    const ModelType *type = settings->type;
    const Dataset *data = &outcome_model->data;
    size_t best = 0;
    double best_evidence = -HUGE_VAL;
    for (size_t i = 0; count > 1 && i < count; i++) {
        set_transform(outcome_model, &transforms[i]);
        double evidence =
            transform_log_jacobian(&transforms[i], outcome_model->results, data->count) -
            (i ? clear_evidence : 0);
        Model *model = NULL;
        if (type->log_evidence) {
            model = type->fit(data, data, settings, runtime, error);
            if (!model)
                return false;
            evidence += type->log_evidence(model);
        }
        const bool better = evidence > best_evidence;
        model_free(better ? outcome_model->model : model);
        if (!better)
            continue;
        outcome_model->model = model;
        best = i;
        best_evidence = evidence;
    }
    set_transform(outcome_model, &transforms[best]);
    if (!outcome_model->model)
        outcome_model->model = type->fit(data, data, settings, runtime, error);
    return outcome_model->model != NULL;
}

/* Where the gains of a search are made. */
static double sought_result(const OutcomeModel *outcome_model, const Goal *goal)
{
    const Dataset *data = &outcome_model->data;
    if (aim_has_value(goal->aim))
        return goal->value;
    return goal->aim == AIM_NONE
               ? transform_undo(&outcome_model->transform, 0)
               : outcome_model->results[gsl_stats_max_index(data->values, 1, data->count)];
}

bool outcome_model_fit(OutcomeModel *outcome_model, const Samples *samples, const Goals *goals,
                       size_t outcome, const ModelSettings *settings, const Runtime *runtime,
                       Error *error)
{
    const Goal *goal = &goals->items[outcome];
    const size_t width = samples->axes.count;
    const size_t count = samples_count_results(samples, outcome);
    *outcome_model = with_room(samples->axes, count, *settings);
    outcome_model->samples = allocate(count, sizeof(size_t));
    outcome_model->ids = allocate(count, sizeof(RowId));
    outcome_model->outcome = outcome;
    if (samples->count > settings->type->most_samples)
        return FAIL(error, STATUS_DATA,
                    "%zu samples are more than the limit of %zu for --model %s; use --model tpe",
                    samples->count, settings->type->most_samples, settings->type->name);
    double *points = outcome_model->results + POINTS * count;
    double least_noise = NAN;
    for (size_t i = 0, row = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        if (value_is_blank(sample->results[outcome]))
            continue;
        memcpy(points + row * width, samples_point(samples, i), width * sizeof *points);
        outcome_model->results[row] = sample->results[outcome];
        outcome_model->deviations[row] = outcome == 0 ? sample->noise : (double)NAN;
        least_noise = fmin(least_noise, outcome_model->deviations[row]);
        outcome_model->ids[row] = sample->row;
        outcome_model->samples[row++] = i;
    }
    Transform transforms[MOST_TRANSFORMS];
    const size_t tried =
        transforms_for(goal, outcome_model->results, count, least_noise, transforms);
    if (tried == 0)
        return FAIL(error, STATUS_DATA,
                    "column \"%s\" has a result of 0 or less, so it cannot have a log scale; leave "
                    "it out of --log",
                    goal->name);
    /* With a second goal, middling results matter as much as the best; and so does a cliff. */
    outcome_model->settings.favour_best = goals->seeking == SEEK_OPTIMUM &&
                                          goal_seeks_extreme(goal) &&
                                          !results_show_cliff(goal, outcome_model->results, count);
    if (!fit_likeliest(outcome_model, transforms, tried, runtime, error))
        return false;
    outcome_model->unit =
        transform_unit(&outcome_model->transform, sought_result(outcome_model, goal));
    return true;
}

void outcome_model_save(const OutcomeModel *outcome_model, cJSON *object)
{
    const Model *model = outcome_model->model;
    json_add_numbers(object, "results", outcome_model->results, outcome_model->data.count);
    if (outcome_model->data.noise)
        json_add_numbers(object, "noise", outcome_model->deviations, outcome_model->data.count);
    cJSON *fit = json_add(object, "fit", cJSON_CreateObject());
    json_add_text(fit, "model", model->type->name);
    transform_save(&outcome_model->transform, fit);
    if (model->type->save)
        model->type->save(model, fit);
}

/* A deviation is null where it is not known, and the array is absent if none is. */
static bool load_deviations(const cJSON *object, size_t count, double *deviations, Error *error)
{
    const cJSON *array = json_member(object, "noise");
    const cJSON *item = array ? array->child : NULL;
    bool ok = !array || (cJSON_IsArray(array) && (size_t)cJSON_GetArraySize(array) == count);
    for (size_t row = 0; ok && row < count; row++, item = item ? item->next : NULL) {
        deviations[row] = cJSON_GetNumberValue(item);
        ok = !item || cJSON_IsNull(item) || (deviations[row] >= 0 && isfinite(deviations[row]));
    }
    return ok || json_refuse("noise", error);
}

/* "rows" lists the points that have a result, and is absent if all do. */
static bool load_points(OutcomeModel *outcome_model, const cJSON *object, const double *points,
                        size_t rows, Error *error)
{
    const size_t count = outcome_model->data.count;
    const size_t width = outcome_model->data.axes.count;
    const bool listed = json_member(object, "rows") != NULL;
    double *places = allocate(count, sizeof *places);
    const bool ok =
        !listed || json_numbers(object, "rows", 0, (double)rows - 1, count, places, error);
    for (size_t row = 0; ok && row < count; row++)
        memcpy(outcome_model->results + POINTS * count + row * width,
               points + (listed ? (size_t)places[row] : row) * width, width * sizeof *points);
    free(places);
    return ok;
}

bool outcome_model_load(OutcomeModel *outcome_model, const cJSON *object, Axes axes,
                        const double *points, size_t rows, const Runtime *runtime, Error *error)
{
    const cJSON *fit = json_member(object, "fit");
    const char *name = json_text(fit, "model", error);
    const ModelType *type = name ? model_type_named(name) : NULL;
    const cJSON *listed = json_member(object, "rows");
    const size_t count = listed ? MIN((size_t)cJSON_GetArraySize(listed), rows) : rows;
    *outcome_model = with_room(axes, count, (ModelSettings){.type = type, .gamma = NAN});
    if (listed && count == 0)
        return json_refuse("rows", error);
    if (!type || count == 0 || count > type->most_samples)
        return json_refuse(type ? "results" : "model", error);
    Transform transform;
    if (!load_points(outcome_model, object, points, rows, error) ||
        !transform_load(&transform, fit, error) ||
        !json_numbers(object, "results", -DBL_MAX, DBL_MAX, count, outcome_model->results, error) ||
        !load_deviations(object, count, outcome_model->deviations, error))
        return false;
    set_transform(outcome_model, &transform);
    const Dataset *data = &outcome_model->data;
    for (size_t row = 0; row < count; row++)
        if (!(fabs(data->values[row]) < largest_value))
            return json_refuse("results", error);
    outcome_model->model = type->load
                               ? type->load(fit, data, runtime, error)
                               : type->fit(data, data, &outcome_model->settings, runtime, error);
    return outcome_model->model != NULL;
}

void outcome_model_release(OutcomeModel *outcome_model)
{
    model_free(outcome_model->model);
    free(outcome_model->samples);
    free(outcome_model->ids);
    free(outcome_model->results);
}

Model *classifier_fit(const Samples *samples, const signed char *labels,
                      const ModelSettings *settings, const Runtime *runtime, Error *error)
{
    const size_t width = samples->axes.count;
    double *values = allocate(samples->count * (width + 1), sizeof *values);
    double *points = values + samples->count;
    Dataset data = {samples->axes, 0, points, values, NULL};
    for (size_t i = 0; i < samples->count; i++) {
        if (!labels[i])
            continue;
        memcpy(points + data.count * width, samples_point(samples, i), width * sizeof *points);
        values[data.count++] = labels[i];
    }
    const ModelType *type = settings->type;
    Model *model = type->fit_classifier ? type->fit_classifier(&data, settings, runtime, error)
                                        : type->fit(&data, &data, settings, runtime, error);
    free(values);
    return model;
}
