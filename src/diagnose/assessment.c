#include "diagnose/assessment.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { FEW_SETTINGS = 10 };

/* A suspect is this many of the usual errors from its guess... */
static const double suspect_surprise = 5;
/* ...and this many standard deviations of the results, so that it matters. */
static const double suspect_distance = 1;

/* Leaves both arrays divided by the largest size, so that their squares stay in range. */
static Errors errors_of(double *measured, double *guessed, size_t count)
{
    double unit = DBL_MIN;
    for (size_t i = 0; i < count; i++)
        unit = fmax(unit, fmax(fabs(measured[i]), fabs(guessed[i])));
    double squares = 0;
    double sizes = 0;
    for (size_t i = 0; i < count; i++) {
        measured[i] /= unit;
        guessed[i] /= unit;
        squares += pow(measured[i] - guessed[i], 2);
        sizes += fabs(measured[i] - guessed[i]);
    }
    return (Errors){unit * sqrt(squares / (double)count), unit * (sizes / (double)count),
                    unit * sqrt(gsl_stats_tss(measured, 1, count) / (double)count)};
}

static Accuracy accuracy_of(const OutcomeModel *fitted, const Validation *validation,
                            bool with_winsorised)
{
    const Transform *transform = &fitted->transform;
    const size_t rows = validation->count;
    double *results = allocate(4 * rows, sizeof *results);
    double *predictions = results + rows;
    double *values = predictions + rows;
    double *means = values + rows;
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!with_winsorised && outcome_model_winsorises(fitted, row))
            continue;
        results[count] = fitted->results[row];
        values[count] = transform_apply(transform, results[count]);
        means[count] = transform_confine(transform, validation->guesses[row].mean);
        predictions[count] = transform_undo(transform, means[count]);
        count++;
    }
    Accuracy accuracy = {count, NAN, NAN, errors_of(results, predictions, count),
                         errors_of(values, means, count)};
    if (dataset_varies(&fitted->data) && accuracy.plain.average_rmse > 0) {
        accuracy.r_squared = 1 - pow(accuracy.standard.rmse / accuracy.standard.average_rmse, 2);
        accuracy.rank_correlation = gsl_stats_spearman(results, 1, predictions, 1, count, values);
    }
    free(results);
    return accuracy;
}

static void find_coverage(Assessment *assessment)
{
    const OutcomeModel *fitted = assessment->fitted;
    for (size_t row = 0; row < assessment->validation.count; row++) {
        if (outcome_model_winsorises(fitted, row))
            continue;
        const double result = fitted->results[row];
        const Prediction prediction = assessment_prediction(assessment, row);
        assessment->coverage += result >= prediction.low && result <= prediction.high;
        assessment->plain_coverage +=
            guess_surprise(fitted, row, assessment->validation.guesses[row]) <=
            assessment->margin.plain;
    }
    assessment->coverage /= (double)assessment->accuracy.count;
    assessment->plain_coverage /= (double)assessment->accuracy.count;
}

static double replicate_noise(const Assessment *assessment)
{
    const OutcomeModel *fitted = assessment->fitted;
    const Validation *validation = &assessment->validation;
    double *values = allocate(validation->count, sizeof *values);
    double squares = 0;
    size_t freedom = 0;
    for (size_t setting = 0; setting < validation->settings; setting++) {
        size_t count = 0;
        for (size_t row = validation->starts[setting]; row < validation->starts[setting + 1]; row++)
            if (!outcome_model_winsorises(fitted, row))
                values[count++] = fitted->results[row] / fitted->unit;
        squares += count > 1 ? gsl_stats_tss(values, 1, count) : 0;
        freedom += count > 1 ? count - 1 : 0;
    }
    free(values);
    return freedom ? fitted->unit * sqrt(squares / (double)freedom) : (double)NAN;
}

/* A result that a replicate bears out is a surprise, and no slip. */
static bool is_borne_out(const Assessment *assessment, size_t setting, size_t row)
{
    const size_t *starts = assessment->validation.starts;
    const double result = assessment->fitted->results[row];
    const double error = fabs(result - assessment_prediction(assessment, row).mean);
    for (size_t other = starts[setting]; other < starts[setting + 1]; other++)
        if (other != row && fabs(assessment->fitted->results[other] - result) < error / 3)
            return true;
    return false;
}

static bool is_far_out(const Assessment *assessment, Margin usual, size_t row, Guess guess)
{
    const double surprise = guess_surprise(assessment->fitted, row, guess);
    return assessment->validation.settings >= FEW_SETTINGS &&
           surprise > suspect_surprise * fmax(usual.factor / usual.plain, 1) &&
           surprise * guess.spread > suspect_distance;
}

/* One slip spoils the guesses at its neighbours, so all are judged again by a model without any. */
static bool find_suspects(Assessment *assessment, const Runtime *runtime, Error *error)
{
    const OutcomeModel *fitted = assessment->fitted;
    const Validation *validation = &assessment->validation;
    const Margin usual = calibration_margin(&assessment->calibration, 0.8);
    bool *held = assessment->is_suspect = allocate(fitted->data.count, sizeof *held);
    Guess *guesses = allocate(validation->count, sizeof *guesses);
    size_t count = 0;
    for (size_t row = 0, setting = 0; row < validation->count; row++) {
        setting += row == validation->starts[setting + 1];
        held[row] = outcome_model_winsorises(fitted, row) ||
                    (is_far_out(assessment, usual, row, validation->guesses[row]) &&
                     !is_borne_out(assessment, setting, row));
        count += held[row];
    }
    const bool ok = !count || guess_held_rows(fitted, held, runtime, guesses, error);
    assessment->suspects = allocate(count, sizeof(Suspect));
    for (size_t row = 0; ok && row < validation->count; row++) {
        held[row] = held[row] && (outcome_model_winsorises(fitted, row) ||
                                  is_far_out(assessment, usual, row, guesses[row]));
        if (held[row])
            assessment->suspects[assessment->suspect_count++] = (Suspect){
                fitted->ids[row], row, prediction_of(fitted, assessment->margin, guesses[row])};
    }
    qsort(assessment->suspects, assessment->suspect_count, sizeof(Suspect), compare_row_ids);
    free(guesses);
    return ok;
}

bool assess_fit(const OutcomeModel *fitted, size_t folds, double level, const Runtime *runtime,
                Assessment *assessment, Error *error)
{
    *assessment = (Assessment){.fitted = fitted};
    if (!validate(fitted, folds, runtime, &assessment->validation, error))
        return false;
    assessment->calibration = calibrate(fitted, &assessment->validation);
    assessment->margin = calibration_margin(&assessment->calibration, level);
    assessment->accuracy = accuracy_of(fitted, &assessment->validation, false);
    assessment->accuracy_all = accuracy_of(fitted, &assessment->validation, true);
    find_coverage(assessment);
    const double noise = fitted->model->noise;
    const bool is_known = fitted->data.noise || (noise > 0 && assessment->calibration.count);
    assessment->noise =
        is_known ? transform_spread(&fitted->transform, 0, sqrt(noise)) : (double)NAN;
    assessment->replicate_noise = replicate_noise(assessment);
    return find_suspects(assessment, runtime, error);
}

double fitted_r_squared(const OutcomeModel *fitted, const Runtime *runtime)
{
    const Dataset *data = &fitted->data;
    Validation validation = {0};
    Error ignored;
    const bool ok = dataset_varies(data) && count_settings(data) >= FEWEST_SETTINGS &&
                    validate(fitted, 0, runtime, &validation, &ignored);
    const double r_squared = ok ? accuracy_of(fitted, &validation, false).r_squared : (double)NAN;
    validation_release(&validation);
    return r_squared;
}

void assessment_release(Assessment *assessment)
{
    validation_release(&assessment->validation);
    free(assessment->calibration.scores);
    free(assessment->suspects);
    free(assessment->is_suspect);
}

/* An error in standard units, in words. Under a warp its size depends on the result. */
static void add_error(const Transform *transform, double error, Buffer *sentence)
{
    const Warp *warp = &transform->warp;
    const double size = fabs(transform->scale) * error;
    if (warp_is_log(warp))
        buffer_format(sentence, "a factor of %s.", brief_number(exp(size / warp->width)).text);
    else
        buffer_format(
            sentence, "%s%s.",
            brief_number(error * transform_unit(transform, transform_undo(transform, 0))).text,
            warp->width > 0 ? " at a middling result" : "");
}

void assessment_verdict(const Assessment *assessment, const char *target, Buffer *sentence)
{
    const Accuracy *accuracy = &assessment->accuracy;
    const double r_squared = accuracy->r_squared;
    const size_t winsorised = assessment->accuracy_all.count - accuracy->count;
    if (isnan(r_squared)) {
        buffer_format(sentence, "Every %s is the same, so the model has nothing to learn from yet.",
                      target);
        return;
    }
    buffer_format(sentence, "The model predicts %s %s. Typical error on new settings: ", target,
                  r_squared >= 0.9    ? "very well"
                  : r_squared >= 0.7  ? "well"
                  : r_squared >= 0.25 ? "roughly"
                  : r_squared > 0     ? "little better than the average"
                                      : "no better than the average");
    const Transform *transform = &assessment->fitted->transform;
    add_error(transform, accuracy->standard.rmse, sentence);
    buffer_format(sentence, " Always guessing the average would give ");
    add_error(transform, accuracy->standard.average_rmse, sentence);
    if (winsorised)
        buffer_format(sentence, " This leaves out %zu result%s far beyond all the others.",
                      winsorised, winsorised > 1 ? "s" : "");
    if (assessment->validation.settings < FEW_SETTINGS)
        buffer_format(sentence, " With only %zu settings, these figures are uncertain.",
                      assessment->validation.settings);
}

Numeral brief_number(double number)
{
    const double size = fabs(number);
    return size >= 100 && size < 1e7 ? number_format(round(number), 7) : number_format(number, 3);
}

Numeral brief_estimate(double mean, double std)
{
    return fabs(mean) < 100 * std ? brief_number(mean)
                                  : number_format(mean, number_digits(mean, std));
}
