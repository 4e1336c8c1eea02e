/* Brings a belief's models together into one outlook for a block of points. */
#include "acquire/belief.h"
#include "base/normal.h"

/* The mean and variance of the distance from 0 of a normal variable: the folded normal. */
static void fold(double *mean, double *variance)
{
    const double std = sqrt(*variance);
    const double gap = fabs(*mean);
    const double added = 2 * exp(log_improvement(-gap, std, 0));
    *mean = gap + added;
    *variance -= added * (2 * gap + added);
}

/* The goals' models are independent, so a weighted sum's variances add. */
static void combine(const Belief *belief, Outlook *outlook)
{
    const Goals *goals = belief->goals;
    for (size_t i = 0; i < outlook->count; i++) {
        double mean = 0;
        double variance = 0;
        for (size_t j = 0; j < goals->objectives; j++) {
            const Goal *goal = &goals->items[j];
            const double weight = goals->objectives > 1 ? goal->weight : 1;
            double own_mean = outlook->outcomes[j].mean[i];
            double own_variance = pow(outlook->outcomes[j].open_std[i], 2);
            if (goal->aim == AIM_MATCH) {
                own_mean -= response_standardise(&belief->responses[j], goal->value);
                fold(&own_mean, &own_variance);
                own_mean = -own_mean;
            }
            mean += weight * own_mean;
            variance += weight * weight * own_variance;
        }
        outlook->combined.mean[i] = mean;
        outlook->combined.open_std[i] = sqrt(variance);
    }
}

static void judge_contour(const Belief *belief, Outlook *outlook)
{
    const Forecast *forecast = &outlook->outcomes[0];
    const double level = response_standardise(&belief->responses[0], belief->goals->items[0].value);
    Verdicts *verdicts = &outlook->verdicts;
    verdicts->count = 2;
    for (size_t i = 0; i < outlook->count; i++) {
        const double z = (forecast->mean[i] - level) / forecast->std[i];
        verdicts->log_chances[0][i] = normal_log_cdf(-z);
        verdicts->log_chances[1][i] = normal_log_cdf(z);
        verdicts->log_openness[i] = log(forecast->open_std[i] / forecast->std[i]);
    }
}

static void weigh_limit(const Goal *goal, const Response *response, const Forecast *forecast,
                        Outlook *outlook)
{
    const double a = response_standardise(response, goal->low);
    const double b = response_standardise(response, goal->high);
    for (size_t i = 0; i < outlook->count; i++)
        outlook->log_feasible[i] +=
            normal_log_between((MIN(a, b) - forecast->mean[i]) / forecast->std[i],
                               (MAX(a, b) - forecast->mean[i]) / forecast->std[i]);
}

static void weigh_chances(const Belief *belief, Scratch *scratch, Outlook *outlook)
{
    for (size_t j = 0; j < belief->goals->count; j++)
        if (goal_is_limited(&belief->goals->items[j]))
            weigh_limit(&belief->goals->items[j], &belief->responses[j], &outlook->outcomes[j],
                        outlook);
    memcpy(outlook->log_chance, outlook->log_feasible, sizeof outlook->log_chance);
    const Model *success = belief->success;
    if (!success)
        return;
    Forecast latent;
    success->type->predict(success, outlook->points, outlook->count, scratch, &latent);
    for (size_t i = 0; i < outlook->count; i++)
        outlook->log_chance[i] += success->type->log_chance(latent.mean[i], latent.std[i]);
}

void outlook_consult(const Outlook *outlook, const Model *model, Scratch *scratch,
                     Forecast *forecast)
{
    if (outlook->is_bound)
        model->type->bound(model, outlook->tier, outlook->points, outlook->count, scratch,
                           forecast);
    else
        model->type->predict(model, outlook->points, outlook->count, scratch, forecast);
}

static void look(const Belief *belief, const double *points, size_t count, bool is_bound,
                 Scratch *scratch, Outlook *outlook)
{
    const Goals *goals = belief->goals;
    outlook->points = points;
    outlook->count = count;
    outlook->is_bound = is_bound;
    outlook->merit = &outlook->outcomes[0];
    memset(outlook->log_feasible, 0, sizeof outlook->log_feasible);
    memset(outlook->log_chance, 0, sizeof outlook->log_chance);
    for (size_t j = 0; j < (is_bound ? goals->objectives : goals->count); j++)
        if (belief->responses[j].model)
            outlook_consult(outlook, belief->responses[j].model, scratch, &outlook->outcomes[j]);
    if (belief->ranker)
        outlook_consult(outlook, belief->ranker, scratch, &outlook->combined);
    if (goals->items[0].aim == AIM_LABELS) {
        labeller_predict(&belief->labeller, points, count, scratch, &outlook->verdicts);
    } else if (goals->items[0].aim == AIM_CONTOUR) {
        judge_contour(belief, outlook);
    } else if (goals->seeking == SEEK_FRONT) {
        outlook->merit = &outlook->combined;
    } else if (goals->seeking != SEEK_OPTIMUM || belief->ranker) {
        combine(belief, outlook);
        outlook->merit = &outlook->combined;
    }
}

void belief_predict(const Belief *belief, const double *points, size_t count, Scratch *scratch,
                    Outlook *outlook)
{
    look(belief, points, count, false, scratch, outlook);
    weigh_chances(belief, scratch, outlook);
}

size_t belief_tiers(const Belief *belief)
{
    for (size_t j = 0; j < belief->goals->objectives; j++)
        if (belief->goals->items[j].aim > AIM_MINIMIZE)
            return 0;
    return belief_model(belief)->tiers;
}

void belief_bound(const Belief *belief, size_t tier, const double *points, size_t count,
                  Scratch *scratch, Outlook *outlook)
{
    outlook->tier = tier;
    look(belief, points, count, true, scratch, outlook);
}
