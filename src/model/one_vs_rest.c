#include "model/one_vs_rest.h"

#include "base/normal.h"

bool one_vs_rest_list(OneVsRest *one_vs_rest, const Samples *samples)
{
    *one_vs_rest = (OneVsRest){0};
    for (size_t i = 0; i < samples->count; i++) {
        const Value label = samples->items[i].results[0];
        size_t place = 0;
        while (place < one_vs_rest->count && bits_of(one_vs_rest->labels[place]) < bits_of(label))
            place++;
        if (value_is_blank(label) ||
            (place < one_vs_rest->count && value_equal(one_vs_rest->labels[place], label)))
            continue;
        if (one_vs_rest->count == MOST_CLASSES)
            return false;
        memmove(one_vs_rest->labels + place + 1, one_vs_rest->labels + place,
                (one_vs_rest->count++ - place) * sizeof label);
        one_vs_rest->labels[place] = label;
    }
    return true;
}

bool one_vs_rest_fit(OneVsRest *one_vs_rest, const Samples *samples, const ModelSettings *settings,
                     const Runtime *runtime, Error *error)
{
    signed char *signs = allocate(samples->count, sizeof *signs);
    one_vs_rest->model_count = one_vs_rest->count == 2 ? 1 : one_vs_rest->count;
    bool ok = true;
    for (size_t class = 0; ok && class < one_vs_rest->model_count; class ++) {
        for (size_t i = 0; i < samples->count; i++) {
            const Value label = samples->items[i].results[0];
            signs[i] = (signed char)(value_is_blank(label)                            ? 0
                                     : value_equal(label, one_vs_rest->labels[class]) ? 1
                                                                                      : -1);
        }
        one_vs_rest->models[class] = classifier_fit(samples, signs, settings, runtime, error);
        ok = one_vs_rest->models[class] != NULL;
    }
    free(signs);
    return ok;
}

void one_vs_rest_release(OneVsRest *one_vs_rest)
{
    for (size_t class = 0; class < one_vs_rest->count; class ++)
        model_free(one_vs_rest->models[class]);
}

void one_vs_rest_predict(const OneVsRest *one_vs_rest, const double *points, size_t count,
                         Scratch *scratch, Verdicts *verdicts)
{
    verdicts->count = one_vs_rest->count;
    memset(verdicts->log_openness, 0, sizeof verdicts->log_openness);
    Posterior latent;
    for (size_t class = 0; class < one_vs_rest->count; class ++) {
        const bool mirrored = class == 1 && one_vs_rest->model_count == 1;
        const Model *model = one_vs_rest->models[mirrored ? 0 : class];
        if (!mirrored)
            model->type->predict(model, points, count, scratch, &latent);
        for (size_t i = 0; i < count; i++) {
            verdicts->log_chances[class][i] =
                model_log_chance(model, mirrored ? -latent.mean[i] : latent.mean[i], latent.std[i]);
            verdicts->log_openness[i] +=
                log(latent.conditioned_std[i] / latent.std[i]) / (double)one_vs_rest->count;
        }
    }
    for (size_t i = 0; one_vs_rest->count > 2 && i < count; i++) {
        double log_total = -HUGE_VAL;
        for (size_t class = 0; class < one_vs_rest->count; class ++)
            log_total = log_add(log_total, verdicts->log_chances[class][i]);
        for (size_t class = 0; class < one_vs_rest->count; class ++)
            verdicts->log_chances[class][i] -= log_total;
    }
}

void one_vs_rest_add_pending(OneVsRest *one_vs_rest, const double *point, Scratch *scratch)
{
    for (size_t class = 0; class < one_vs_rest->model_count; class ++)
        model_add_pending(one_vs_rest->models[class], point, scratch);
}

size_t verdicts_likeliest(const Verdicts *verdicts, size_t point, size_t except)
{
    size_t best = except == 0;
    for (size_t class = 0; class < verdicts->count; class ++)
        if (class != except &&
            verdicts->log_chances[class][point] > verdicts->log_chances[best][point])
            best = class;
    return best;
}
