#include "model/labeller.h"

#include <stdlib.h>

#include "base/normal.h"

bool labeller_list(Labeller *labeller, const Samples *samples)
{
    *labeller = (Labeller){0};
    for (size_t i = 0; i < samples->count; i++) {
        const Value label = samples->items[i].results[0];
        size_t place = 0;
        while (place < labeller->count && bits_of(labeller->labels[place]) < bits_of(label))
            place++;
        if (value_is_blank(label) ||
            (place < labeller->count && value_equal(labeller->labels[place], label)))
            continue;
        if (labeller->count == MOST_CLASSES)
            return false;
        memmove(labeller->labels + place + 1, labeller->labels + place,
                (labeller->count++ - place) * sizeof label);
        labeller->labels[place] = label;
    }
    return true;
}

size_t labeller_model_count(const Labeller *labeller)
{
    return labeller->count == 2 ? 1 : labeller->count;
}

bool labeller_fit(Labeller *labeller, const Samples *samples, const ModelSettings *settings,
                  const Runtime *runtime, Error *error)
{
    signed char *signs = allocate(samples->count, sizeof *signs);
    bool ok = true;
    for (size_t class = 0; ok && class < labeller_model_count(labeller); class ++) {
        for (size_t i = 0; i < samples->count; i++) {
            const Value label = samples->items[i].results[0];
            signs[i] = (signed char)(value_is_blank(label)                         ? 0
                                     : value_equal(label, labeller->labels[class]) ? 1
                                                                                   : -1);
        }
        labeller->models[class] = classifier_fit(samples, signs, settings, runtime, error);
        ok = labeller->models[class] != NULL;
    }
    free(signs);
    return ok;
}

void labeller_release(Labeller *labeller)
{
    for (size_t class = 0; class < labeller->count; class ++)
        model_free(labeller->models[class]);
    *labeller = (Labeller){0};
}

void labeller_predict(const Labeller *labeller, const double *points, size_t count,
                      Scratch *scratch, Verdicts *verdicts)
{
    verdicts->count = labeller->count;
    memset(verdicts->log_openness, 0, sizeof verdicts->log_openness);
    Forecast latent;
    for (size_t class = 0; class < labeller->count; class ++) {
        const bool mirrored = class == labeller_model_count(labeller);
        const Model *model = labeller->models[mirrored ? 0 : class];
        if (!mirrored)
            model->type->predict(model, points, count, scratch, &latent);
        for (size_t i = 0; i < count; i++) {
            verdicts->log_chances[class][i] =
                model->type->log_chance(mirrored ? -latent.mean[i] : latent.mean[i], latent.std[i]);
            verdicts->log_openness[i] +=
                log(latent.open_std[i] / latent.std[i]) / (double)labeller->count;
        }
    }
    for (size_t i = 0; labeller->count > 2 && i < count; i++) {
        double log_total = -HUGE_VAL;
        for (size_t class = 0; class < labeller->count; class ++)
            log_total = log_add(log_total, verdicts->log_chances[class][i]);
        for (size_t class = 0; class < labeller->count; class ++)
            verdicts->log_chances[class][i] -= log_total;
    }
}

void labeller_add_pending(Labeller *labeller, const double *point, Scratch *scratch)
{
    for (size_t class = 0; class < labeller_model_count(labeller); class ++)
        labeller->models[class]->type->add_pending(labeller->models[class], point, scratch);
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
