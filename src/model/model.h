/* What every model offers. Models work in standard units, in which larger is always better. */
#ifndef BGO_MODEL_MODEL_H
#define BGO_MODEL_MODEL_H

#include "base/vector.h"
#include "platform/runtime.h"
#include "schema/axes.h"

typedef enum { KERNEL_MATERN52, KERNEL_MATERN32, KERNEL_RBF } KernelShape;

/* NULL past the last. */
const char *kernel_shape_name(size_t shape);

typedef struct {
    Axes axes;
    size_t count;
    const double *points;
    const double *values; /* 1 or -1 for a classifier */
    const double *noise;  /* each value's variance, or NULL to learn one for all */
} Dataset;

/* The median of the given variances, or 0 if there are none. */
double dataset_typical_noise(const Dataset *data);

bool dataset_varies(const Dataset *data);

enum { MOST_TIERS = 3 };

typedef struct ModelType ModelType;

typedef struct {
    const ModelType *type;
    KernelShape kernel;
    double gamma; /* the share of results that TPE calls good; NaN for its default */
    bool independent;
    bool continuous;  /* candidates can lie as close to a sample as is wanted */
    bool may_warp;    /* a long tail of poor results may be compressed */
    bool favour_best; /* accuracy near the largest values matters most */
} ModelSettings;

/* Each model's own struct begins with this. */
typedef struct {
    const ModelType *type;
    Axes axes;
    double noise;            /* the variance of a new measurement about the true response */
    size_t tiers;            /* of bounds that are worth trying */
    double log_odds_of_good; /* TPE's, before the settings are known */
} Model;

/* Of the true response at up to BLOCK points. */
typedef struct {
    double mean[BLOCK];
    double std[BLOCK];             /* given the results */
    double conditioned_std[BLOCK]; /* what will be left once the pending experiments are in */
    double log_ratio[BLOCK];       /* TPE's l(x) / g(x) */
} Posterior;

typedef enum {
    MODEL_GAUSSIAN = 1 << 0, /* has a joint posterior, which model/joint.h offers */
    MODEL_DENSITIES = 1 << 1 /* fills in `log_ratio` */
} ModelTrait;

struct ModelType {
    const char *name;
    unsigned traits;
    size_t most_samples;

    /* The dataset is copied. */
    Model *(*fit)(const Dataset *data, const ModelSettings *settings, const Runtime *runtime,
                  Error *error);
    Model *(*fit_classifier)(const Dataset *data, const ModelSettings *settings,
                             const Runtime *runtime, Error *error);
    void (*destroy)(Model *model);

    /* A point's posterior does not depend on the other points. */
    void (*predict)(const Model *model, const double *points, size_t count, Scratch *scratch,
                    Posterior *posterior);

    /* Upper bounds on `mean`, `conditioned_std` and `log_ratio`, for points within [0, 1]. Each
     * tier from 0 is tighter and dearer than the last, and all are cheaper than `predict`. */
    void (*bound)(const Model *model, size_t tier, const double *points, size_t count,
                  Scratch *scratch, Posterior *posterior);

    /* For a classifier: the log of the probability that a point's value is 1. */
    double (*log_chance)(double mean, double std);

    /* Takes note of an experiment with no result yet. It changes `conditioned_std` and `log_ratio`.
     */
    void (*add_pending)(Model *model, const double *point, Scratch *scratch);

    /* The posterior for each of the first `count` fitted points from all the others. */
    void (*leave_one_out)(const Model *model, size_t count, const Runtime *runtime, double *mean,
                          double *std);
};

extern const ModelType gp_model, tpe_model;

/* NULL past the last. */
const ModelType *model_type_at(size_t index);

void model_free(Model *model);

#endif
