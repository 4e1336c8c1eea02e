/* The joint posterior of a MODEL_GAUSSIAN over a set of points, the support, given its results and
 * pending points. Matrices are column-major. */
#ifndef BGO_MODEL_JOINT_H
#define BGO_MODEL_JOINT_H

#include "model/cholesky.h"
#include "model/kernel.h"

typedef struct {
    const Model *model;
    size_t count, stride; /* of the support, and of every matrix here */
    double *mean;
    Matrix root; /* U, where the covariance is UᵀU */

    /* For joint.c alone. A draw adds k(x, support) · on_support + k(x, inputs) · on_inputs. */
    Panel support;
    double *projected; /* gp_project of the support */
    double *on_support, *on_inputs;
} Joint;

/* It is valid until the model changes. */
Joint *joint_new(const Model *model, const double *points, size_t count, const Runtime *runtime);
void joint_free(Joint *joint);

/* Column i, in scratch, is point i's covariance with the support. */
double *joint_covariances(const Joint *joint, const double *points, size_t count, Scratch *scratch);

/* Column i, in scratch, holds point i's loadings on the normal numbers behind a draw: the draw's
 * expected value there is the mean plus their dot product. */
double *joint_loadings(const Joint *joint, const double *points, size_t count, Scratch *scratch);

/* The normal numbers behind an even number of draws, one to a column. The second half mirrors the
 * first. The caller frees them. */
double *joint_normals(const Joint *joint, size_t draws, uint64_t seed);

/* The draws that such numbers give, as an allocated array. */
double *joint_values(const Joint *joint, const double *normals, size_t draws);

/* Makes one draw, once. joint_add_draw then turns any points' posterior means into their expected
 * values given that draw. */
void joint_fix_draw(Joint *joint, uint64_t seed);
void joint_add_draw(const Joint *joint, const double *points, size_t count, Scratch *scratch,
                    double *mean);

#endif
