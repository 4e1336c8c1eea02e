/* Leaving a row out in closed form flatters a model whose hyperparameters were chosen with that
 * row, most of all with few rows and many columns. So they are chosen anew for each of a few parts
 * of the data, without that part. */
#include "diagnose/calibration.h"

enum {
    LITTLE_WORK = 2000000, /* fits times rows² times axes */
    FEW_ROWS = 100,
    MANY_ROWS = 1000, /* beyond this, one row has no say in the hyperparameters */
    FEWEST_VALIDATED = 2000,
    MOST_PAIRS = 1000000000
};

/* Keeps a score finite where the model is certain. */
static const double least_noise = 1e-9;

/* Some settings, and a model to guess them by. */
typedef struct {
    const OutcomeModel *fitted;
    Validation *validation;
    size_t parts;
    bool in_closed_form; /* the model has their rows, and leaves them out itself */
    size_t first, end;
    Model *model;
    double center; /* what was taken from the model's values */
} Part;

double guess_surprise(const OutcomeModel *fitted, size_t row, Guess guess)
{
    const Transform *transform = &fitted->transform;
    const double value = transform_apply(transform, fitted->results[row]);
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

/* Chooses the hyperparameters without the held rows, and leaves them out of the model too unless
 * that is done in closed form. Values are centred on the others, since the overall mean too would
 * give a held result away. */
static bool refit(Part *part, const bool *held, const Runtime *runtime, Error *error)
{
    const Dataset *data = &part->fitted->data;
    const size_t width = data->axes.count;
    double *centred = allocate(data->count * (width + 3), sizeof *centred);
    double *values = centred + data->count;
    double *noise = values + data->count;
    double *points = noise + data->count;
    Dataset kept = {data->axes, 0, points, values, data->noise ? noise : NULL};
    for (size_t row = 0; row < data->count; row++) {
        if (held[row])
            continue;
        memcpy(points + kept.count * width, data->points + row * width, width * sizeof *points);
        noise[kept.count] = dataset_noise(data, row, NAN);
        values[kept.count++] = data->values[row];
        part->center += data->values[row];
    }
    part->center /= (double)kept.count;
    for (size_t row = 0; row < data->count; row++) {
        values[row] -= part->center;
        centred[row] = data->values[row] - part->center;
    }
    const Dataset all = {data->axes, data->count, data->points, centred, data->noise};
    const ModelSettings *settings = &part->fitted->settings;
    part->model =
        settings->type->fit(part->in_closed_form ? &all : &kept, &kept, settings, runtime, error);
    free(centred);
    return part->model != NULL;
}

static Guess guess_at(const Part *part, size_t row, double mean, double std)
{
    const double noise = dataset_noise(&part->fitted->data, row, part->model->noise);
    return (Guess){part->center + mean, std, sqrt(std * std + fmax(noise, least_noise))};
}

bool guess_held_rows(const OutcomeModel *fitted, const bool *held, const Runtime *runtime,
                     Guess *guesses, Error *error)
{
    const Dataset *data = &fitted->data;
    Part part = {fitted};
    const bool ok = refit(&part, held, runtime, error);
    for (size_t row = 0; ok && row < data->count; row++) {
        if (!held[row])
            continue;
        Posterior posterior;
        part.model->type->predict(part.model, data->points + row * data->axes.count, 1,
                                  runtime->scratch, &posterior);
        guesses[row] = guess_at(&part, row, posterior.mean[0], posterior.std[0]);
    }
    model_free(part.model);
    return ok;
}

static bool guess_block(void *job, size_t block, const Worker *worker)
{
    const Part *part = job;
    const Model *model = part->model;
    const size_t width = model->axes.count;
    const size_t count = MIN(part->end - part->first - block * BLOCK, BLOCK);
    const size_t *starts = part->validation->starts + part->first + block * BLOCK;
    Posterior posterior;
    if (part->in_closed_form) {
        model->type->leave_out(model, starts, count, worker->scratch, posterior.mean,
                               posterior.std);
    } else {
        double *points = scratch_take(worker->scratch, count * width, sizeof *points);
        for (size_t i = 0; i < count; i++)
            memcpy(points + i * width, part->fitted->data.points + starts[i] * width,
                   width * sizeof *points);
        model->type->predict(model, points, count, worker->scratch, &posterior);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t row = starts[i]; row < starts[i + 1]; row++)
            part->validation->guesses[row] =
                guess_at(part, row, posterior.mean[i], posterior.std[i]);
    return true;
}

static bool guess_part(Part *part, const Runtime *runtime)
{
    return run_tasks(runtime, "validating", divide_up(part->end - part->first, BLOCK), guess_block,
                     part, NULL);
}

/* Settings come in an order that looks random, so each run of them is a fair part. */
static bool validate_part(Part part, size_t index, const Runtime *runtime, Error *error)
{
    const Validation *validation = part.validation;
    part.first = validation->settings * index / part.parts;
    part.end = validation->settings * (index + 1) / part.parts;
    bool *held = allocate(part.fitted->data.count, sizeof *held);
    for (size_t row = validation->starts[part.first]; row < validation->starts[part.end]; row++)
        held[row] = true;
    const bool ok = refit(&part, held, runtime, error) && guess_part(&part, runtime);
    model_free(part.model);
    free(held);
    return ok;
}

static bool validate_part_alone(void *whole, size_t index, const Worker *worker)
{
    const Runtime alone = runtime_within(worker);
    return validate_part(*(const Part *)whole, index, &alone, worker->error);
}

static void list_settings(const Dataset *data, size_t fewest, Validation *validation)
{
    const size_t enough = MAX(FEWEST_VALIDATED, MOST_PAIRS / data->count);
    for (size_t row = 0; row < data->count; row++) {
        const bool starts = starts_setting(data, row);
        if (starts && row >= enough && validation->settings >= fewest)
            break;
        validation->settings += starts;
        validation->count = validation->starts[validation->settings] = row + 1;
    }
}

bool validate(const OutcomeModel *fitted, size_t folds, const Runtime *runtime,
              Validation *validation, Error *error)
{
    const Dataset *data = &fitted->data;
    *validation = (Validation){.starts = allocate(data->count + 1, sizeof(size_t)),
                               .guesses = allocate(data->count, sizeof(Guess))};
    list_settings(data, MAX(folds, FEW_ROWS), validation);
    /* Which settings share a part is arbitrary, so where that is cheap each has its own. */
    const size_t settings = validation->settings;
    const double work = pow((double)data->count, 2) * (double)(settings * data->axes.count);
    const size_t most = data->count <= FEW_ROWS ? 10 : 5;
    const size_t parts = work <= LITTLE_WORK ? settings : MIN(settings, most);
    Part whole = {fitted,
                  validation,
                  .parts = folds ? folds : parts,
                  .in_closed_form = folds == 0 && fitted->model->type->leave_out,
                  .end = settings,
                  .model = fitted->model};
    if (data->count <= MANY_ROWS)
        return run_tasks(runtime, "validating", whole.parts, validate_part_alone, &whole, error);
    if (whole.in_closed_form)
        return guess_part(&whole, runtime);
    /* One model at a time, on all cores, since each takes much memory. */
    bool ok = true;
    for (size_t index = 0; ok && index < whole.parts; index++)
        ok = validate_part(whole, index, runtime, error);
    return ok;
}

void validation_release(Validation *validation)
{
    free(validation->starts);
    free(validation->guesses);
}
