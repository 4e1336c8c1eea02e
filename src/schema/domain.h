/* The features of a search, their scales, and how a row of values becomes a point. */
#ifndef BGO_SCHEMA_DOMAIN_H
#define BGO_SCHEMA_DOMAIN_H

#include "schema/dictionary.h"

enum { MOST_FEATURES = 1000 };

typedef enum { SCALE_LINEAR, SCALE_LOG, SCALE_CATEGORY } Scale;

/* Where each label of a category lies on some further axes. */
typedef struct {
    char *source; /* for messages */
    Dictionary labels;
    size_t width;
    double *coordinates; /* label by label */
} Descriptors;

/* With room for the coordinates of `count` labels, which are still to be added. */
Descriptors *descriptors_new(const char *source, size_t count, size_t width);

/* A label's coordinates, or NULL. */
const double *descriptors_find(const Descriptors *descriptors, Value label);

typedef struct {
    char *name;
    Scale scale;
    double low, high;         /* of a number's scale, in its own units */
    double input_warp;        /* of a linear number: stretches the low end if positive, the high if
                                 negative */
    size_t labels;            /* of a category */
    bool conditional;         /* may be empty */
    Descriptors *descriptors; /* owned, or NULL; their axes follow the feature's own */

    size_t axis;            /* set by domain_finish, as are the next two */
    double origin, stretch; /* before bending, a coordinate is (number or log - origin) * stretch */
} Feature;

/* Starts as {0}. Features are sorted by name, so that nothing depends on the order of columns. */
typedef struct {
    Feature *features;
    size_t count, capacity;
    Axes axes;
    Axis *axis_storage;
} Domain;

/* Whether numbers are positive, span two decades, and are spread more evenly in logs. */
bool suits_log_scale(double low, double high, double mean, double mean_log2);

/* The bend for a column whose mean lies at this share of its range. Values that crowd at one end,
 * as a minor component's do near 0, have most of their effect there. */
double input_warp_for(double mean_share);

/* Copies the name. */
void domain_add(Domain *domain, const char *name, Feature feature);

bool domain_finish(Domain *domain, Error *error);
void domain_release(Domain *domain);

/* Each feature's column in a table, as an allocated array; NULL if one is missing. */
size_t *domain_bind(const Domain *domain, const Table *table, Error *error);

/* `columns` is from domain_bind, or NULL if the row is in the order of the features. */
void domain_encode(const Domain *domain, const size_t *columns, const Value *row, double *point);

/* The same for a row that may lie beyond the scales, however far. Returns whether it is within. */
bool domain_encode_any(const Domain *domain, const size_t *columns, const Value *row,
                       double *point);

/* The number at a coordinate. */
double feature_decode(const Feature *feature, double coordinate);

#endif
