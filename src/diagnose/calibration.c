#include "diagnose/calibration.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "table/json.h"

/* The few largest scores are mostly luck. A level that would rest on them is reached from a lower
 * one, along the tail of Student's t. */
enum { TOO_FEW_ABOVE = 5, TAIL_FREEDOM = 6 };
static const double lowest_anchor = 0.8;

/* Models misjudge where they are sure, so each variance is mixed with the typical one. */
static const double own_share = 0.8;

typedef struct {
    double score, weight; /* a setting's rows have a weight of 1 between them */
} Scored;

static double tempered(double spread, double typical)
{
    return sqrt(own_share * spread * spread + (1 - own_share) * typical * typical);
}

Calibration calibrate(const OutcomeModel *fitted, const Validation *validation)
{
    Calibration calibration = {.scores = allocate(validation->settings, sizeof(double))};
    if (!dataset_varies(&fitted->data))
        return calibration;
    double squares = 0;
    for (size_t row = 0; row < validation->count; row++) {
        squares += pow(validation->guesses[row].spread, 2);
        calibration.widest = fmax(calibration.widest, validation->guesses[row].spread);
    }
    calibration.typical = sqrt(squares / (double)validation->count);
    Scored *scored = allocate(validation->count, sizeof *scored);
    size_t count = 0;
    for (size_t setting = 0; setting < validation->settings; setting++) {
        const size_t first = count;
        for (size_t row = validation->starts[setting]; row < validation->starts[setting + 1];
             row++) {
            Guess guess = validation->guesses[row];
            guess.spread = tempered(guess.spread, calibration.typical);
            if (!outcome_model_winsorises(fitted, row))
                scored[count++].score = guess_surprise(fitted, row, guess);
        }
        for (size_t i = first; i < count; i++)
            scored[i].weight = 1 / (double)(count - first);
    }
    qsort(scored, count, sizeof *scored, compare_doubles);
    /* Replicates are not further evidence about new settings, so one score stands for each. */
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        weight += scored[i].weight;
        if (weight > (double)calibration.count + 1 - 1e-7)
            calibration.scores[calibration.count++] = scored[i].score;
    }
    free(scored);
    return calibration;
}

void calibration_save(const Calibration *calibration, cJSON *object)
{
    cJSON *own = json_add(object, "calibration", cJSON_CreateObject());
    json_add_number(own, "typical", calibration->typical);
    json_add_number(own, "widest", calibration->widest);
    json_add_numbers(own, "scores", calibration->scores, calibration->count);
}

bool calibration_load(Calibration *calibration, const cJSON *object, Error *error)
{
    const cJSON *own = json_member(object, "calibration");
    *calibration = (Calibration){0};
    if (!json_array(own, "scores", &calibration->count, error))
        return false;
    calibration->scores = allocate(calibration->count, sizeof(double));
    if (!json_number(own, "typical", 0, 1e30, &calibration->typical, error) ||
        !json_number(own, "widest", 0, 1e30, &calibration->widest, error) ||
        !json_numbers(own, "scores", 0, 1e30, calibration->count, calibration->scores, error))
        return false;
    qsort(calibration->scores, calibration->count, sizeof(double), compare_doubles);
    return true;
}

/* A new score is below the kth smallest of n with probability k / (n + 1). */
static double conformal_quantile(const Calibration *calibration, double level)
{
    const double count = (double)calibration->count;
    const double anchor = fmin(level, fmax(1 - TOO_FEW_ABOVE / (count + 1), lowest_anchor));
    const double rank = fmin(anchor * (count + 1), count);
    const size_t whole = MIN((size_t)rank, calibration->count - 1);
    const double below = whole ? calibration->scores[whole - 1] : 0;
    const double score = below + (rank - (double)whole) * (calibration->scores[whole] - below);
    const double freedom = fmin(count, TAIL_FREEDOM);
    return score * gsl_cdf_tdist_Qinv((1 - level) / 2, freedom) /
           gsl_cdf_tdist_Qinv((1 - rank / (count + 1)) / 2, freedom);
}

Margin calibration_margin(const Calibration *calibration, double level)
{
    const double plain = gsl_cdf_ugaussian_Qinv((1 - level) / 2);
    return (Margin){calibration->count ? conformal_quantile(calibration, level) : plain, plain,
                    calibration->typical, calibration->widest};
}

Prediction prediction_of(const OutcomeModel *outcome_model, Margin margin, Guess guess)
{
    /* Small errors near the samples are no reason to be bolder than the model far from them. */
    const double untested = fmax(guess.spread * guess.spread - margin.widest * margin.widest, 0);
    const double shortfall =
        fmax(margin.plain * margin.plain - own_share * margin.factor * margin.factor, 0);
    const double tested = margin.factor * tempered(guess.spread, margin.typical);
    const double reach = sqrt(tested * tested + shortfall * untested);
    const double mean = transform_confine(&outcome_model->transform, guess.mean);
    const double one = transform_undo(&outcome_model->transform, mean - reach);
    const double other = transform_undo(&outcome_model->transform, mean + reach);
    return (Prediction){transform_undo(&outcome_model->transform, guess.mean),
                        transform_spread(&outcome_model->transform, guess.mean, guess.std),
                        MIN(one, other), MAX(one, other)};
}

void predict_block(const OutcomeModel *outcome_model, Margin margin, const double *points,
                   size_t count, Scratch *scratch, Prediction *predictions)
{
    const Model *model = outcome_model->model;
    Posterior posterior;
    model->type->predict(model, points, count, scratch, &posterior);
    for (size_t i = 0; i < count; i++) {
        const double std = posterior.std[i];
        predictions[i] = prediction_of(
            outcome_model, margin, (Guess){posterior.mean[i], std, sqrt(std * std + model->noise)});
    }
}
