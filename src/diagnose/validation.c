/* Leaving a row out in closed form flatters a model whose hyperparameters were chosen with that
 * row, most of all with few rows and many columns. So they are chosen anew for each of a few parts
 * of the data, without that part. */
#include "diagnose/validation.h"

#include <stdlib.h>

enum {
    LITTLE_WORK = 2000000, /* fits times rows² times axes */
    FEW_ROWS = 100,
    MANY_ROWS = 1000, /* beyond this, one row has no say in the hyperparameters */
    FEWEST_VALIDATED = 2000,
    MOST_PAIRS = 1000000000
};

/* Keeps a score finite where the model is certain. */
static const double least_noise = 1e-9;

typedef struct {
    const Fitted *fitted;
    Validation *validation;
    size_t parts;
    bool in_closed_form;
} Job;

/* The rows that are not held, and after them room for all the rows. Values are centred on the
 * former, since the overall mean too would give a held result away. */
typedef struct {
    Dataset kept, all;
    double center;
    double *storage;
} Split;

bool fitted_is_winsorised(const Fitted *fitted, size_t row)
{
    const double result = fitted_result(fitted, row);
    return transform_winsorise(&fitted->outcome_model->transform, result) != result;
}

double guess_surprise(const Fitted *fitted, size_t row, Guess guess)
{
    const Transform *transform = &fitted->outcome_model->transform;
    const double value = transform_apply(transform, fitted_result(fitted, row));
    return fabs(value - transform_confine(transform, guess.mean)) / guess.spread;
}

static bool starts_setting(const Dataset *data, size_t row)
{
    const double *point = data->points + row * data->axes.count;
    return row == 0 ||
           point_hash(data->axes, point) != point_hash(data->axes, point - data->axes.count);
}

size_t count_settings(const Dataset *data)
{
    size_t count = 0;
    for (size_t row = 0; row < data->count; row++)
        count += starts_setting(data, row);
    return count;
}

static Split split_off(const Dataset *data, const bool *held, size_t count)
{
    const size_t width = data->axes.count;
    Split split = {.storage = allocate(data->count * (width + 3), sizeof(double))};
    double *all_values = split.storage;
    double *values = all_values + data->count;
    double *noise = values + data->count;
    double *points = noise + data->count;
    size_t kept = 0;
    for (size_t row = 0; row < data->count; row++) {
        if (row < count && held[row])
            continue;
        memcpy(points + kept * width, data->points + row * width, width * sizeof *points);
        noise[kept] = data->noise ? data->noise[row] : 0;
        values[kept++] = data->values[row];
        split.center += data->values[row];
    }
    split.center /= (double)kept;
    for (size_t row = 0; row < data->count; row++) {
        values[row] -= split.center;
        all_values[row] = data->values[row] - split.center;
    }
    split.kept = (Dataset){data->axes, kept, points, values, data->noise ? noise : NULL};
    split.all = (Dataset){data->axes, data->count, data->points, all_values, data->noise};
    return split;
}

static Guess guess_at(const Dataset *data, size_t row, const Model *model, double mean, double std)
{
    const double noise = dataset_noise(data, row, model->noise);
    return (Guess){mean, std, sqrt(std * std + fmax(noise, least_noise))};
}

static Model *refit(const Fitted *fitted, const Dataset *data, const Dataset *tuning,
                    const Runtime *runtime, Error *error)
{
    const ModelSettings *settings = &fitted->outcome_model->settings;
    return settings->type->fit(data, tuning, settings, runtime, error);
}

bool guess_held_rows(const Fitted *fitted, const bool *held, size_t count, const Runtime *runtime,
                     Guess *guesses, Error *error)
{
    const Dataset *data = &fitted->outcome_model->data;
    const Split split = split_off(data, held, count);
    Model *model = refit(fitted, &split.kept, &split.kept, runtime, error);
    for (size_t row = 0; model && row < count;) {
        size_t run = 0;
        while (run < BLOCK && row + run < count && held[row + run])
            run++;
        Posterior posterior;
        if (run)
            model->type->predict(model, data->points + row * data->axes.count, run,
                                 runtime->scratch, &posterior);
        for (size_t i = 0; i < run; i++)
            guesses[row + i] =
                guess_at(data, row + i, model, split.center + posterior.mean[i], posterior.std[i]);
        row += MAX(run, 1);
    }
    const bool ok = model != NULL;
    model_free(model);
    free(split.storage);
    return ok;
}

/* Some settings, to be left out of one model in closed form. */
typedef struct {
    const Job *job;
    const Model *model;
    double center;
    size_t first, end;
} LeaveOut;

static bool leave_block_out(void *context, size_t block, const Worker *worker)
{
    const LeaveOut *out = context;
    const Validation *validation = out->job->validation;
    const size_t first = out->first + block * BLOCK;
    const size_t count = MIN(out->end - first, BLOCK);
    const size_t *starts = validation->starts + first;
    double mean[BLOCK];
    double std[BLOCK];
    out->model->type->leave_out(out->model, starts, count, worker->scratch, mean, std);
    for (size_t i = 0; i < count; i++)
        for (size_t row = starts[i]; row < starts[i + 1]; row++)
            validation->guesses[row] = guess_at(&out->job->fitted->outcome_model->data, row,
                                                out->model, out->center + mean[i], std[i]);
    return true;
}

static bool leave_out(LeaveOut out, const Runtime *runtime)
{
    return run_tasks(runtime, "validating", divide_up(out.end - out.first, BLOCK), leave_block_out,
                     &out, NULL);
}

/* Settings come in an order that looks random, so each run of them is a fair part. */
static bool validate_part(const Job *job, size_t part, const Runtime *runtime, Error *error)
{
    const Validation *validation = job->validation;
    const size_t first = validation->settings * part / job->parts;
    const size_t end = validation->settings * (part + 1) / job->parts;
    const size_t rows = validation->starts[end];
    bool *held = allocate(rows, sizeof *held);
    for (size_t row = validation->starts[first]; row < rows; row++)
        held[row] = true;
    bool ok = false;
    if (job->in_closed_form) {
        const Split split = split_off(&job->fitted->outcome_model->data, held, rows);
        Model *model = refit(job->fitted, &split.all, &split.kept, runtime, error);
        ok = model && leave_out((LeaveOut){job, model, split.center, first, end}, runtime);
        model_free(model);
        free(split.storage);
    } else {
        ok = guess_held_rows(job->fitted, held, rows, runtime, validation->guesses, error);
    }
    free(held);
    return ok;
}

static bool validate_part_alone(void *job, size_t part, const Worker *worker)
{
    const Runtime alone = runtime_within(worker);
    return validate_part(job, part, &alone, worker->error);
}

/* One model at a time, on all cores, since each takes much memory. */
static bool validate_many(const Job *job, const Runtime *runtime, Error *error)
{
    const Model *model = job->fitted->outcome_model->model;
    if (job->in_closed_form)
        return leave_out((LeaveOut){job, model, 0, 0, job->validation->settings}, runtime);
    bool ok = true;
    for (size_t part = 0; ok && part < job->parts; part++)
        ok = validate_part(job, part, runtime, error);
    return ok;
}

static void list_settings(const Dataset *data, size_t fewest, Validation *validation)
{
    const size_t enough = MAX(FEWEST_VALIDATED, MOST_PAIRS / data->count);
    size_t row = 0;
    for (; row < data->count; row++) {
        if (!starts_setting(data, row))
            continue;
        if (row >= enough && validation->settings >= fewest)
            break;
        validation->starts[validation->settings++] = row;
    }
    validation->count = validation->starts[validation->settings] = row;
}

/* Which settings share a part is arbitrary, so where that is cheap each has its own. */
static size_t parts_for(const Dataset *data, size_t settings)
{
    const double work = pow((double)data->count, 2) * (double)(settings * data->axes.count);
    return work <= LITTLE_WORK ? settings : MIN(settings, data->count <= FEW_ROWS ? 10U : 5U);
}

bool validate(const Fitted *fitted, size_t folds, const Runtime *runtime, Validation *validation,
              Error *error)
{
    const Dataset *data = &fitted->outcome_model->data;
    *validation = (Validation){.starts = allocate(data->count + 1, sizeof(size_t)),
                               .guesses = allocate(data->count, sizeof(Guess))};
    list_settings(data, MAX(folds, FEW_ROWS), validation);
    Job job = {fitted, validation, folds ? folds : parts_for(data, validation->settings),
               folds == 0 && fitted->outcome_model->model->type->leave_out};
    return data->count > MANY_ROWS
               ? validate_many(&job, runtime, error)
               : run_tasks(runtime, "validating", job.parts, validate_part_alone, &job, error);
}

void validation_release(Validation *validation)
{
    free(validation->starts);
    free(validation->guesses);
    *validation = (Validation){0};
}
