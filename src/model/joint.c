#include <cblas.h>

#include "model/model.h"

double *joint_loadings(const Joint *joint, const double *points, size_t count, Scratch *scratch)
{
    double *columns = joint->covariances(joint, points, count, scratch);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)joint->count,
                (int)round_up(count, LANES), 1, joint->root.cells, (int)joint->root.stride, columns,
                (int)joint->stride);
    return columns;
}

double *joint_normals(const Joint *joint, size_t draws, uint64_t seed)
{
    const size_t stride = joint->stride;
    const size_t half = stride * draws / 2;
    double *normals = allocate(2 * half, sizeof *normals);
    gsl_rng *random = random_new(seed);
    for (size_t start = 0; start < half; start += stride) {
        for (size_t i = start; i < start + joint->count; i++) {
            normals[i] = random_normal(random);
            normals[half + i] = -normals[i];
        }
    }
    gsl_rng_free(random);
    return normals;
}

double *joint_values(const Joint *joint, const double *normals, size_t draws)
{
    const size_t stride = joint->stride;
    const size_t half = stride * draws / 2;
    double *values = duplicate(normals, 2 * half, sizeof *values);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)joint->count,
                (int)(draws / 2), 1, joint->root.cells, (int)joint->root.stride, values,
                (int)stride);
    for (size_t start = 0; start < half; start += stride) {
        for (size_t i = 0; i < joint->count; i++) {
            values[half + start + i] = joint->mean[i] - values[start + i];
            values[start + i] += joint->mean[i];
        }
    }
    return values;
}
