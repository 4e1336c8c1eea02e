#include <lapacke.h>

#include "textbook.h"

/* Around the edges of the tiles, and of the orders at which their size changes. */
static const size_t orders[] = {1, 2, 31, 32, 33, 65, 400, 401, 513, 2049};

/* Positive definite, by a dominant diagonal. */
static Matrix random_matrix(size_t order)
{
    const Matrix matrix = {zeros((order + 3) * order), order, order + 3};
    gsl_rng *random = seeded(order);
    for (size_t j = 0; j < order; j++) {
        for (size_t i = 0; i < j; i++)
            matrix_column(matrix, j)[i] = gsl_rng_uniform(random) - 0.5;
        matrix_column(matrix, j)[j] = 1 + sqrt((double)order);
    }
    return matrix;
}

static double largest_difference(Matrix a, Matrix b)
{
    double largest = 0;
    for (size_t j = 0; j < a.order; j++) {
        for (size_t i = 0; i <= j; i++) {
            const double difference = fabs(matrix_column(a, j)[i] - matrix_column(b, j)[i]);
            largest = difference <= largest || isnan(largest) ? largest : difference;
        }
    }
    return largest;
}

TEST_EACH(tiles_agree_with_lapack, COUNT_OF(orders))
{
    const size_t order = orders[_i];
    const Matrix ours = random_matrix(order);
    const Matrix theirs = random_matrix(order);
    const int n = (int)order;
    const int stride = (int)ours.stride;
    ck_assert(cholesky_factor(ours, test_runtime()));
    ck_assert_int_eq(LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', n, theirs.cells, stride), 0);
    assert_near(largest_difference(ours, theirs), 0, 1e-12);

    double *solution = random_points(seeded(0), line_axes, order, 0);
    double *expected = random_points(seeded(0), line_axes, order, 0);
    double *diagonal = zeros(order);
    LAPACKE_dpotrs(LAPACK_COL_MAJOR, 'U', n, 1, theirs.cells, stride, expected, n);
    LAPACKE_dpotri(LAPACK_COL_MAJOR, 'U', n, theirs.cells, stride);
    cholesky_invert_factor(ours, test_runtime());
    triangle_multiply(ours, true, solution);
    triangle_multiply(ours, false, solution);
    cholesky_inverse_diagonal(ours, diagonal);
    for (size_t i = 0; i < order; i++) {
        assert_near(solution[i], expected[i], 1e-12);
        assert_near(diagonal[i], matrix_column(theirs, i)[i], 1e-12);
    }
    LAPACKE_dlauum(LAPACK_COL_MAJOR, 'U', n, ours.cells, stride);
    assert_near(largest_difference(ours, theirs), 0, 1e-12);
}

TEST(threads_do_not_change_a_bit)
{
    const Matrix matrices[] = {random_matrix(700), random_matrix(700)};
    Runtime runtime = *test_runtime();
    for (size_t i = 0; i < 2; i++, runtime.threads = 1) {
        ck_assert(cholesky_factor(matrices[i], &runtime));
        cholesky_invert_factor(matrices[i], &runtime);
    }
    assert_near(largest_difference(matrices[0], matrices[1]), 0, 0);
}

TEST_EACH(an_indefinite_or_nan_matrix_fails, 2)
{
    const Matrix matrix = random_matrix(100);
    matrix_column(matrix, 70)[3] = _i ? 50 : (double)NAN;
    ck_assert(!cholesky_factor(matrix, test_runtime()));
}
