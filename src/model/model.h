/* What every model offers. Models work in standard units, in which larger is always better. */
#ifndef BGO_MODEL_MODEL_H
#define BGO_MODEL_MODEL_H

#include <cJSON.h>

#include "base/random.h"
#include "base/vector.h"
#include "model/cholesky.h"
#include "schema/axes.h"

typedef enum { KERNEL_MATERN52, KERNEL_MATERN32, KERNEL_RBF } KernelShape;

/* NULL past the last. */
const char *kernel_shape_name(size_t shape);

typedef struct {
    Axes axes;
    size_t count;
    const double *points;
    const double *values; /* 1 or -1 for a classifier */
    const double *noise;  /* each value's variance, or NaN if unknown; NULL if all are unknown */
} Dataset;

/* The median of the given variances, or NaN if there are none. */
double dataset_typical_noise(const Dataset *data);

/* The variance of a row's value: the given one, or else `learned`. */
static inline double dataset_noise(const Dataset *data, size_t row, double learned)
{
    return data->noise && !isnan(data->noise[row]) ? data->noise[row] : learned;
}

bool dataset_varies(const Dataset *data);

enum { MOST_TIERS = 3 };

typedef struct ModelType ModelType;

typedef struct {
    const ModelType *type;
    KernelShape kernel;
    double gamma; /* the share of results that TPE calls good; NaN for its default */
    bool independent;
    bool continuous;  /* candidates can lie as close to a sample as is wanted */
    bool favour_best; /* accuracy near the largest values matters most; outcome_model_fit sets it */
} ModelSettings;

/* Each model's own struct begins with this. */
typedef struct {
    const ModelType *type;
    Axes axes;
    double noise;          /* the variance of a new measurement about the true response */
    double prior_variance; /* of the true response before any result, or 0 if the model has none */
    size_t pending;        /* how many points model_add_pending has added */
    size_t tiers;          /* of bounds that are worth trying; with 0, all is predicted in full */
    double log_odds_of_good; /* TPE's, before the settings are known */
} Model;

/* Of the true response at up to BLOCK points. */
typedef struct {
    double mean[BLOCK];
    double std[BLOCK];             /* given the results */
    double conditioned_std[BLOCK]; /* what will be left once the pending experiments are in */
    double log_ratio[BLOCK];       /* TPE's l(x) / g(x) */
} Posterior;

/* The joint posterior of a MODEL_GAUSSIAN over a set of points, the support, given its results and
 * pending points. Matrices are column-major. Each model's own struct begins with this. */
typedef struct Joint Joint;
struct Joint {
    const Model *model;
    size_t count, stride; /* of the support, and of every matrix here */
    double *mean;
    Matrix root; /* U, where the covariance is UᵀU */

    /* Column i, in scratch, is point i's covariance with the support. */
    double *(*covariances)(const Joint *joint, const double *points, size_t count,
                           Scratch *scratch);

    /* The first fixes the draw that these normal numbers give, once. The second then turns any
     * points' posterior means into their expected values given that draw. */
    void (*fix_draw)(Joint *joint, const double *normals);
    void (*add_draw)(const Joint *joint, const double *points, size_t count, Scratch *scratch,
                     double *mean);

    void (*destroy)(Joint *joint);
};

/* Column i, in scratch, holds point i's loadings on the normal numbers behind a draw: the draw's
 * expected value there is the mean plus their dot product. */
double *joint_loadings(const Joint *joint, const double *points, size_t count, Scratch *scratch);

/* The normal numbers behind an even number of draws, one to a column. The second half mirrors the
 * first. The caller frees them. */
double *joint_normals(const Joint *joint, size_t draws, uint64_t seed);

/* The draws that such numbers give, as an allocated array. */
double *joint_values(const Joint *joint, const double *normals, size_t draws);

typedef enum {
    MODEL_GAUSSIAN = 1 << 0, /* has `at_samples`, `joint` and `reinterpolate` */
    MODEL_DENSITIES = 1 << 1 /* has `draw`, and fills in `log_ratio` */
} ModelTrait;

/* A model copies all that it is given. Functions of points take up to BLOCK of them. */
struct ModelType {
    const char *name, *title; /* for --model, and for prose */
    unsigned traits;
    size_t most_samples;

    /* A model of `data`, with hyperparameters that are chosen on `tuning` alone. */
    Model *(*fit)(const Dataset *data, const Dataset *tuning, const ModelSettings *settings,
                  const Runtime *runtime, Error *error);
    void (*destroy)(Model *model);

    /* A point's posterior does not depend on the other points. */
    void (*predict)(const Model *model, const double *points, size_t count, Scratch *scratch,
                    Posterior *posterior);

    /* Conditions on an experiment with no result yet. Only `conditioned_std` and `log_ratio`
     * change. */
    void (*add_pending)(Model *model, const double *point, Scratch *scratch);

    /* Any member below may be NULL. */

    /* Write and read the hyperparameters, trusting nothing. Without them, loading is fitting. */
    void (*save)(const Model *model, cJSON *fit);
    Model *(*load)(const cJSON *fit, const Dataset *data, const Runtime *runtime, Error *error);

    /* The posterior for each of up to BLOCK groups of replicates, from all the other rows. Group i
     * is rows starts[i] to starts[i + 1] - 1. Without it, cross-validation fits again. */
    void (*leave_out)(const Model *model, const size_t *starts, size_t count, Scratch *scratch,
                      double *mean, double *std);

    /* The log marginal likelihood of the values. */
    double (*log_evidence)(const Model *model);

    /* The means alone, where they cost less than `predict`. */
    void (*means)(const Model *model, const double *points, size_t count, Scratch *scratch,
                  double *mean);

    /* A classifier of values that are 1 or -1, and the log of the probability of 1 from its
     * posterior. Without them, `fit` regresses on the values. */
    Model *(*fit_classifier)(const Dataset *data, const ModelSettings *settings,
                             const Runtime *runtime, Error *error);
    double (*log_chance)(double mean, double std);

    /* Builds what only a search needs, such as bounds and densities, from the data that were
     * fitted. It sets `tiers`. */
    void (*prepare_search)(Model *model, const Dataset *data, const ModelSettings *settings,
                           const Runtime *runtime);

    /* Upper bounds on `mean`, `conditioned_std` and `log_ratio`, for points within [0, 1]. Each
     * tier from 0 is tighter and dearer than the last, and all are cheaper than `predict`. */
    void (*bound)(const Model *model, size_t tier, const double *points, size_t count,
                  Scratch *scratch, Posterior *posterior);

    /* Draws a point from l(x). An axis is NaN where the draw is uniform, since only the caller
     * knows all that a parameter can be. */
    void (*draw)(const Model *model, gsl_rng *random, double *point);

    /* The posterior mean and conditioned std at each row of the data. `std` may be NULL. */
    void (*at_samples)(const Model *model, double *mean, double *std);

    /* The joint posterior over any number of points. It is valid until the model changes. */
    Joint *(*joint)(const Model *model, const double *points, size_t count, const Runtime *runtime);

    /* A noise-free model through the posterior means, prepared for a search. */
    Model *(*reinterpolate)(const Model *model, const Runtime *runtime, Error *error);
};

/* NULL past the last. The first is the default. */
const ModelType *model_type_at(size_t index);

/* NULL if there is none. */
const ModelType *model_type_named(const char *name);

/* These call the member of the same name, or do without it. */
void model_add_pending(Model *model, const double *point, Scratch *scratch);
void model_means(const Model *model, const double *points, size_t count, Scratch *scratch,
                 double *mean);
double model_log_chance(const Model *model, double mean, double std);
void model_prepare_search(Model *model, const Dataset *data, const ModelSettings *settings,
                          const Runtime *runtime);

void model_free(Model *model);

#endif
