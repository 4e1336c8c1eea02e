/* Acquisitions say how much an experiment is worth. Each gives a key, which ranks candidates and
 * cannot underflow; the score that users see follows from the key. */
#ifndef BGO_ACQUIRE_ACQUISITION_H
#define BGO_ACQUIRE_ACQUISITION_H

#include "acquire/model_list.h"

typedef enum {
    KEY_LOG_GAIN, /* the log of an amount of the target */
    KEY_LOG,      /* the log of a pure number */
    KEY_LOG_ODDS, /* of a probability */
    KEY_LEVEL     /* a value of the target */
} KeyKind;

typedef enum {
    ACQUISITION_BOUNDED = 1 << 0,     /* given upper bounds, `score` gives one too */
    ACQUISITION_USES_BEST = 1 << 1,   /* --best and --xi apply */
    ACQUISITION_LIKELY = 1 << 2,      /* its support leaves out what will probably fail */
    ACQUISITION_DIMINISHING = 1 << 3, /* a pending point raises no key, unless a goal is a match */
} AcquisitionTrait;

typedef enum {
    FOR_OPTIMUM = 1 << SEEK_OPTIMUM,
    FOR_MATCH = 1 << SEEK_MATCH,
    FOR_COMPROMISE = 1 << SEEK_COMPROMISE,
    FOR_FRONT = 1 << SEEK_FRONT,
    FOR_BOUNDARY = 1 << SEEK_BOUNDARY,
    FOR_ONE_MERIT = FOR_OPTIMUM | FOR_MATCH | FOR_COMPROMISE
} GoalsSuited;

typedef struct Scorer Scorer;

typedef struct {
    const char *name;
    unsigned needs; /* model traits */
    unsigned goals;
    unsigned traits;
    KeyKind key;
    size_t support; /* how many candidates it wants the joint posterior of */

    /* Does all that is random or can fail, and leaves the result in `state`. May be NULL. */
    bool (*prepare)(Scorer *scorer);
    void (*release)(void *state);

    /* Pure. */
    void (*score)(const Scorer *scorer, const PosteriorList *posteriors, double *keys);
} Acquisition;

typedef struct {
    const char *name; /* NULL for the one that suits the goals */
    Best best;
    double xi;   /* in the target's units */
    double beta; /* the weight of the standard deviation in `ucb` */
} AcquisitionSettings;

/* An acquisition, ready to score under one model list. Set the members up to `seed`. */
struct Scorer {
    const Acquisition *acquisition;
    const AcquisitionSettings *settings;
    const ModelList *models;
    const double *support; /* candidates, drawn in proportion to expected improvement */
    size_t support_count;
    bool unweighted; /* by any chance of failing or of breaking a limit */
    const Runtime *runtime;
    Error *error; /* for scorer_prepare */
    uint64_t seed;

    double level; /* the best so far plus xi, in standard units */
    Joint *joint; /* if the acquisition has a support */
    void *state;
};

extern const Acquisition expected_improvement, probability_of_improvement, augmented_improvement,
    quantile_improvement, reinterpolated_improvement, upper_confidence_bound, posterior_mean,
    posterior_std, predictive_entropy_search, max_value_entropy_search, knowledge_gradient,
    thompson_sampling, density_ratio, probability_of_good, hypervolume_improvement, label_entropy,
    label_margin, label_least_confident;

/* Each name once; NULL past the last. */
const char *acquisition_name_at(size_t index);

/* Fails, naming those that do, if the acquisition makes no sense for the model or the goals. */
const Acquisition *acquisition_find(const char *name, const ModelType *model, Seeking seeking,
                                    Error *error);

/* Call it again whenever the model list has changed. */
bool scorer_prepare(Scorer *scorer);
void scorer_release(Scorer *scorer);

/* The keys of a block, weighed by the chance of success and of meeting the limits. A point whose
 * expected gain does not pay for its risk of failing falls behind the others. */
void scorer_keys(const Scorer *scorer, const PosteriorList *posteriors, double *keys);

/* The score that a key stands for, in the target's units where it has any. */
double scorer_score(const Scorer *scorer, double key);

#endif
