#include "acquire/acquisition.h"

#include <float.h>

#include "base/normal.h"

/* Of two with one name, the first that suits the model is used. */
static const Acquisition *const registry[] = {
    &density_ratio,
    &expected_improvement,
    &probability_of_good,
    &probability_of_improvement,
    &upper_confidence_bound,
    &predictive_entropy_search,
    &max_value_entropy_search,
    &knowledge_gradient,
    &thompson_sampling,
    &augmented_improvement,
    &quantile_improvement,
    &reinterpolated_improvement,
    &posterior_mean,
    &posterior_std,
};

const char *acquisition_name_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(registry); i++)
        if ((i == 0 || strcmp(registry[i]->name, registry[i - 1]->name) != 0) && index-- == 0)
            return registry[i]->name;
    return NULL;
}

static const Acquisition *find_suitable(const char *name, const ModelType *model)
{
    for (size_t i = 0; i < COUNT_OF(registry); i++)
        if (strcmp(registry[i]->name, name) == 0 && !(registry[i]->needs & ~model->traits))
            return registry[i];
    return NULL;
}

const Acquisition *acquisition_find(const char *name, const ModelType *model, Error *error)
{
    const Acquisition *found = find_suitable(name, model);
    if (found)
        return found;
    error_set(error, STATUS_USAGE, "--acq %s needs --model gp; --model %s works with --acq", name,
              model->name);
    const char *separator = " ";
    for (size_t i = 0; acquisition_name_at(i); i++) {
        if (find_suitable(acquisition_name_at(i), model)) {
            error_append(error, "%s%s", separator, acquisition_name_at(i));
            separator = ", ";
        }
    }
    return NULL;
}

bool scorer_prepare(Scorer *scorer, const Runtime *runtime, Error *error)
{
    scorer_release(scorer);
    const Belief *belief = scorer->belief;
    scorer->level = belief->best + scorer->settings->xi / fabs(belief->responses[0].scale);
    return !scorer->acquisition->prepare || scorer->acquisition->prepare(scorer, runtime, error);
}

void scorer_release(Scorer *scorer)
{
    if (scorer->state)
        scorer->acquisition->release(scorer->state);
    scorer->state = NULL;
}

static double weigh(const Scorer *scorer, double key, double log_chance)
{
    switch (scorer->acquisition->key) {
    case KEY_LOG_ODDS:
        return log_chance - log_add(log_subtract(0, log_chance), -key);
    case KEY_LEVEL: {
        /* A failure is worse than the worst result and than this one, whatever their signs. The
         * last term keeps the order where the chance itself underflows. */
        const double failure = fmin(key, scorer->belief->worst) - 1;
        return key - expm1(log_chance) * (failure - key) + 1e-3 * log_chance;
    }
    default:
        return key + log_chance;
    }
}

void scorer_keys(const Scorer *scorer, const Outlook *outlook, Scratch *scratch, double *keys)
{
    const size_t depth = scratch->depth;
    scorer->acquisition->score(scorer, outlook, scratch, keys);
    scratch->depth = depth;
    for (size_t i = 0; i < outlook->count; i++)
        if (outlook->log_chance[i] < 0)
            keys[i] = weigh(scorer, keys[i], outlook->log_chance[i]);
}

double scorer_score(const Scorer *scorer, double key)
{
    const Response *response = &scorer->belief->responses[0];
    switch (scorer->acquisition->key) {
    case KEY_LOG_GAIN:
        return exp(key + log(fabs(response->scale)));
    case KEY_LOG_ODDS:
        return exp(-log_add(0, -key));
    case KEY_LEVEL:
        return copysign(1, response->scale) * response_restore(response, key);
    default:
        return fmin(exp(key), DBL_MAX);
    }
}
