/* A model of one measured column, with the change between its units and standard ones. */
#ifndef BGO_MODEL_RESPONSE_H
#define BGO_MODEL_RESPONSE_H

#include "model/model.h"
#include "model/warp.h"
#include "space/samples.h"

enum { FEWEST_RESULTS = 3 };

typedef enum { LARGER_IS_BETTER, SMALLER_IS_BETTER, NEITHER_IS_BETTER } Direction;

typedef struct {
    Model *model;
    ModelSettings settings;
    double center,
        scale; /* a result is center + scale * value; the scale is negative to minimise */
    Warp warp; /* comes between them, if the settings allow one */
    Dataset data;
    size_t *samples; /* the index of each of the dataset's rows */
    size_t tamed;    /* absurdly bad results, which were moved to just below the others */
    double *storage;
} Response;

/* Fits the samples that have this outcome; there must be some. */
bool response_fit(Response *response, const Samples *samples, size_t outcome, Direction direction,
                  const ModelSettings *settings, const Runtime *runtime, Error *error);

/* The extremes of the values that results are compared with: limits, a match or a contour. */
typedef struct {
    double lowest, highest; /* NaN if there are none */
} Levels;

/* The same, but an outlying result stays on its own side of the levels. */
bool response_fit_around(Response *response, const Samples *samples, size_t outcome,
                         Direction direction, Levels levels, const ModelSettings *settings,
                         const Runtime *runtime, Error *error);
void response_release(Response *response);

static inline double response_standardise(const Response *response, double result)
{
    return warp_apply(&response->warp, (result - response->center) / response->scale);
}

static inline double response_restore(const Response *response, double value)
{
    return response->center + response->scale * warp_undo(&response->warp, value);
}

/* A measurement's variance in standard units, from its standard deviation in the result's. */
static inline double response_noise(const Response *response, double std)
{
    return fmin(pow(std / response->scale, 2), 1e12);
}

/* A standard deviation in the result's units: half the range that one on each side spans. */
static inline double response_spread(const Response *response, double mean, double std)
{
    const Warp *warp = &response->warp;
    return fabs(response->scale) *
           (warp->width > 0 ? (warp_undo(warp, mean + std) - warp_undo(warp, mean - std)) / 2
                            : std);
}

/* Leave-one-out R², on at most a few thousand rows; NaN if the results are all the same. */
double response_r_squared(const Response *response, const Runtime *runtime);

/* A classifier of the samples whose label is 1 or -1; those with 0 are left out. */
Model *classifier_fit(const Samples *samples, const signed char *labels,
                      const ModelSettings *settings, const Runtime *runtime, Error *error);

#endif
