#include "acquire/acquisition.h"

#include <float.h>

#include "acquire/support.h"
#include "base/normal.h"

/* The fall in a logarithmic key for each unit of risk that is not worth taking: beyond any tail. */
static const double penalty_slope = 1e8;

/* Of several with one name, or when none is named, the first that suits is used. */
static const Acquisition *const registry[] = {
    &density_ratio,
    &expected_improvement,
    &hypervolume_improvement,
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
    &label_entropy,
    &label_margin,
    &label_least_confident,
};

const char *acquisition_name_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(registry); i++)
        if ((i == 0 || strcmp(registry[i]->name, registry[i - 1]->name) != 0) && index-- == 0)
            return registry[i]->name;
    return NULL;
}

static const Acquisition *find_suitable(const char *name, const ModelType *model, Seeking seeking)
{
    for (size_t i = 0; i < COUNT_OF(registry); i++)
        if ((!name || strcmp(registry[i]->name, name) == 0) &&
            !(registry[i]->needs & ~model->traits) && (registry[i]->goals & 1U << seeking))
            return registry[i];
    return NULL;
}

const Acquisition *acquisition_find(const char *name, const ModelType *model, Seeking seeking,
                                    Error *error)
{
    static const char *const goal_names[] = {[SEEK_OPTIMUM] = "--maximize or --minimize",
                                             [SEEK_MATCH] = "--match",
                                             [SEEK_COMPROMISE] = "--weights",
                                             [SEEK_FRONT] = "several goals",
                                             [SEEK_BOUNDARY] = "--boundary"};
    const Acquisition *found = find_suitable(name, model, seeking);
    if (found)
        return found;
    error_set(error, STATUS_USAGE, "--acq %s does not suit --model %s with %s; these do:", name,
              model->name, goal_names[seeking]);
    const char *separator = " ";
    for (size_t i = 0; acquisition_name_at(i); i++) {
        if (find_suitable(acquisition_name_at(i), model, seeking)) {
            error_append(error, "%s%s", separator, acquisition_name_at(i));
            separator = ", ";
        }
    }
    for (size_t i = 0; model_type_at(i); i++)
        if (find_suitable(name, model_type_at(i), seeking))
            error_append(error, " (%s needs --model %s)", name, model_type_at(i)->name);
    return NULL;
}

bool scorer_prepare(Scorer *scorer)
{
    scorer_release(scorer);
    const Incumbent *incumbent = &scorer->models->incumbent;
    scorer->level = incumbent->best + scorer->settings->xi / incumbent->unit;
    if (scorer->acquisition->support)
        scorer->joint = support_joint(scorer);
    const bool ok = !scorer->acquisition->prepare || scorer->acquisition->prepare(scorer);
    scorer->level = incumbent_reachable(incumbent, scorer->level);
    return ok;
}

void scorer_release(Scorer *scorer)
{
    if (scorer->state)
        scorer->acquisition->release(scorer->state);
    if (scorer->joint)
        scorer->joint->destroy(scorer->joint);
    scorer->state = scorer->joint = NULL;
}

/* The part of a point's risk that its expected gain does not pay for. Were failures free, a search
 * that had found all there is would go on where it expects to fail, since only there is any gain
 * left to expect. The key serves as the gain if it is one, or if there is no one merit. */
static double unpaid_risk(const Scorer *scorer, const PosteriorList *posteriors, size_t i,
                          double key)
{
    if (posteriors->risk[i] == 0 || scorer->models->failure_cost == 0)
        return 0;
    const Posterior *merit = posteriors->merit;
    if (scorer->acquisition->key != KEY_LOG_GAIN &&
        (FOR_ONE_MERIT & 1U << scorer->models->goals->seeking))
        key = log_improvement(merit->mean[i], merit->conditioned_std[i], scorer->level);
    const double gain = exp(key + posteriors->log_chance[i] + posteriors->log_overlap[i]);
    return fmax(posteriors->risk[i] - gain / scorer->models->failure_cost, 0);
}

static double weigh(const Scorer *scorer, const PosteriorList *posteriors, size_t i, double key)
{
    const double log_chance = posteriors->log_chance[i] + posteriors->log_overlap[i];
    const double penalty = penalty_slope * unpaid_risk(scorer, posteriors, i, key);
    switch (scorer->acquisition->key) {
    case KEY_LOG_ODDS:
        return log_chance - log_add(log_subtract(0, log_chance), -key) - penalty;
    case KEY_LEVEL: {
        /* A loss is worse than the worst result and than this one, whatever their signs. The
         * last term keeps the order where the chance itself underflows. */
        const double loss = fmin(key, scorer->models->incumbent.worst) - 1;
        const double kept = exp(posteriors->log_feasible[i] + posteriors->log_overlap[i] - penalty);
        return loss + kept * (key - loss) + 1e-3 * log_chance;
    }
    default:
        return key + log_chance - penalty;
    }
}

void scorer_keys(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const size_t depth = posteriors->scratch->depth;
    scorer->acquisition->score(scorer, posteriors, keys);
    posteriors->scratch->depth = depth;
    for (size_t i = 0; i < posteriors->count && !scorer->unweighted; i++)
        if (posteriors->log_chance[i] < 0)
            keys[i] = weigh(scorer, posteriors, i, keys[i]);
}

double scorer_score(const Scorer *scorer, double key)
{
    const Incumbent *incumbent = &scorer->models->incumbent;
    switch (scorer->acquisition->key) {
    case KEY_LOG_GAIN:
        return fmin(exp(key + log(fmin(incumbent->unit, DBL_MAX))), DBL_MAX);
    case KEY_LOG_ODDS:
        return exp(-log_add(0, -key));
    case KEY_LEVEL:
        if (incumbent->goals->seeking != SEEK_OPTIMUM)
            return incumbent->unit * key;
        return goal_merit(incumbent->goals->items,
                          transform_undo(&incumbent->outcome_models->transform, key));
    default:
        return fmin(exp(key), DBL_MAX);
    }
}
