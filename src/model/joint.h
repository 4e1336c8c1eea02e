/* The joint posterior of a MODEL_GAUSSIAN over a set of points, the support, given its results and
 * pending points. Matrices are column-major. */
#ifndef BGO_MODEL_JOINT_H
#define BGO_MODEL_JOINT_H

#include "model/cholesky.h"
#include "model/model.h"

/* Each model's own struct begins with this. */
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

#endif
