#include "model/cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

typedef struct {
    Matrix matrix;
    size_t tile;  /* the side of a tile */
    size_t start; /* the first row and column of the tile on the diagonal */
} Step;

/* LAPACK's own blocking is tuned for large matrices; small ones gain from small tiles. */
static Step first_step(Matrix matrix)
{
    return (Step){matrix, matrix.order > 2048 ? 256 : matrix.order > 400 ? 128 : 32, 0};
}

static double *cell(const Step *step, size_t row, size_t column)
{
    return matrix_column(step->matrix, column) + row;
}

static int side(const Step *step, size_t start)
{
    return (int)MIN(step->tile, step->matrix.order - start);
}

static size_t tiles_to_the_right(const Step *step)
{
    return (step->matrix.order - step->start - 1) / step->tile;
}

/* The last tile comes first, because its column is the tallest. */
static size_t tile_column(const Step *step, size_t task)
{
    return step->start + (tiles_to_the_right(step) - task) * step->tile;
}

static bool solve_row_tile(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Step *step = job;
    const int stride = (int)step->matrix.stride;
    const size_t column = tile_column(step, task);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)step->tile,
                side(step, column), 1, cell(step, step->start, step->start), stride,
                cell(step, step->start, column), stride);
    return true;
}

static bool update_column(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Step *step = job;
    const int stride = (int)step->matrix.stride;
    const size_t column = tile_column(step, task);
    const size_t below = step->start + step->tile;
    const double *solved = cell(step, step->start, column);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)(column - below), side(step, column),
                (int)step->tile, -1, cell(step, step->start, below), stride, solved, stride, 1,
                cell(step, below, column), stride);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, side(step, column), (int)step->tile, -1,
                solved, stride, 1, cell(step, column, column), stride);
    return true;
}

/* Runs a task for each tile to the right. Threads cost more than they save on a small matrix. */
static void sweep(Step *step, const char *stage, Task *task, const Runtime *runtime)
{
    Runtime chosen = *runtime;
    if (step->tile < 128)
        chosen.threads = 1;
    else
        runtime_progress(runtime, stage, (double)step->start / (double)step->matrix.order);
    run_tasks(&chosen, NULL, tiles_to_the_right(step), task, step, NULL);
}

bool cholesky_factor(Matrix matrix, const Runtime *runtime)
{
    for (Step step = first_step(matrix); step.start < matrix.order; step.start += step.tile) {
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', side(&step, step.start),
                                cell(&step, step.start, step.start), (int)matrix.stride) != 0)
            return false;
        sweep(&step, "factoring", solve_row_tile, runtime);
        sweep(&step, "factoring", update_column, runtime);
    }
    /* dpotrf reports success on NaN, which always reaches the last cell. */
    return matrix.order == 0 || isfinite(matrix_column(matrix, matrix.order - 1)[matrix.order - 1]);
}

static bool eliminate_column(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Step *step = job;
    const int stride = (int)step->matrix.stride;
    const size_t column = tile_column(step, task);
    double *tile = cell(step, step->start, column);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)step->start, side(step, column),
                (int)step->tile, 1, cell(step, 0, step->start), stride, tile, stride, 1,
                cell(step, 0, column), stride);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, (int)step->tile,
                side(step, column), 1, cell(step, step->start, step->start), stride, tile, stride);
    return true;
}

/* Block Gauss-Jordan elimination, whose updates are independent across columns. */
void cholesky_invert_factor(Matrix matrix, const Runtime *runtime)
{
    const int stride = (int)matrix.stride;
    for (Step step = first_step(matrix); step.start < matrix.order; step.start += step.tile) {
        double *diagonal = cell(&step, step.start, step.start);
        const int width = side(&step, step.start);
        LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', width, diagonal, stride);
        cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit,
                    (int)step.start, width, -1, diagonal, stride, cell(&step, 0, step.start),
                    stride);
        sweep(&step, "inverting", eliminate_column, runtime);
    }
}

void cholesky_expand_inverse(Matrix matrix)
{
    LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'U', (int)matrix.order, matrix.cells, (int)matrix.stride);
}

void cholesky_solve(Matrix inverse_factor, double *vector)
{
    const int order = (int)inverse_factor.order;
    const int stride = (int)inverse_factor.stride;
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasTrans, CblasNonUnit, order, inverse_factor.cells,
                stride, vector, 1);
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, order, inverse_factor.cells,
                stride, vector, 1);
}

double cholesky_log_determinant(Matrix inverse_factor)
{
    double sum = 0;
    for (size_t i = 0; i < inverse_factor.order; i++)
        sum += log(matrix_column(inverse_factor, i)[i]);
    return -2 * sum;
}

void cholesky_inverse_diagonal(Matrix inverse_factor, double *diagonal)
{
    memset(diagonal, 0, inverse_factor.order * sizeof *diagonal);
    for (size_t j = 0; j < inverse_factor.order; j++) {
        const double *column = matrix_column(inverse_factor, j);
        for (size_t i = 0; i <= j; i++)
            diagonal[i] += column[i] * column[i];
    }
}
