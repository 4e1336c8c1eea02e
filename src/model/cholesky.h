/* Cholesky factors on all cores. Matrices are column-major, with the upper triangle in use, and
 * are cut into tiles of one size so that results do not depend on the number of threads. */
#ifndef BGO_MODEL_CHOLESKY_H
#define BGO_MODEL_CHOLESKY_H

#include "platform/runtime.h"

typedef struct {
    double *cells;
    size_t order, stride;
} Matrix;

static inline double *matrix_column(Matrix matrix, size_t column)
{
    return matrix.cells + column * matrix.stride;
}

/* Replaces A by U, where A = UᵀU. Fails if A is not positive definite. */
bool cholesky_factor(Matrix matrix, const Runtime *runtime);

/* Replaces U by its inverse W, so that A⁻¹ = WWᵀ. */
void cholesky_invert_factor(Matrix matrix, const Runtime *runtime);

/* The diagonal of A⁻¹, given W. */
void cholesky_inverse_diagonal(Matrix inverse_factor, double *diagonal);

/* Replaces b by Wb, or by Wᵀb. */
void triangle_multiply(Matrix upper, bool transposed, double *vector);

#endif
