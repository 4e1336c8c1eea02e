#include "model/cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

/* A tile, and the cells above it in the same columns. */
typedef struct {
    double *cells, *above;
    int width, row, stride;
} Tile;

/* What to do to each tile to the right of one on the diagonal. */
typedef struct {
    Matrix matrix;
    size_t start; /* the first row and column of the tile on the diagonal */
    void (*update)(Tile diagonal, Tile tile);
} Sweep;

/* LAPACK's own blocking is tuned for large matrices; small ones gain from small tiles. */
static size_t tile_side(Matrix matrix)
{
    return matrix.order > 2048 ? 256 : matrix.order > 400 ? 128 : matrix.order > 64 ? 32 : 16;
}

static Tile tile_at(Matrix matrix, size_t row, size_t column)
{
    double *above = matrix_column(matrix, column);
    const int width = (int)MIN(tile_side(matrix), matrix.order - column);
    return (Tile){above + row, above, width, (int)row, (int)matrix.stride};
}

static bool update_tile(void *job, size_t task, const Worker *worker)
{
    (void)worker;
    const Sweep *sweep = job;
    const size_t column = sweep->start + (task + 1) * tile_side(sweep->matrix);
    sweep->update(tile_at(sweep->matrix, sweep->start, sweep->start),
                  tile_at(sweep->matrix, sweep->start, column));
    return true;
}

/* Threads cost more than they save on a small matrix. */
static void sweep_row(Sweep sweep, const char *stage, const Runtime *runtime)
{
    const size_t side = tile_side(sweep.matrix);
    Runtime chosen = *runtime;
    if (side < 128)
        chosen.threads = 1;
    else
        runtime_progress(runtime, stage, (double)sweep.start / (double)sweep.matrix.order);
    run_tasks(&chosen, NULL, (sweep.matrix.order - sweep.start - 1) / side, update_tile, &sweep,
              NULL);
}

static void solve(Tile diagonal, Tile tile)
{
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, diagonal.width, tile.width, tile.row, -1,
                diagonal.above, tile.stride, tile.above, tile.stride, 1, tile.cells, tile.stride);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, diagonal.width,
                tile.width, 1, diagonal.cells, tile.stride, tile.cells, tile.stride);
}

/* Each row of tiles follows from those above it, as in LAPACK's dpotrf. */
bool cholesky_factor(Matrix matrix, const Runtime *runtime)
{
    for (size_t start = 0; start < matrix.order; start += tile_side(matrix)) {
        const Tile tile = tile_at(matrix, start, start);
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, tile.width, tile.row, -1, tile.above,
                    tile.stride, 1, tile.cells, tile.stride);
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', tile.width, tile.cells, tile.stride) != 0)
            return false;
        sweep_row((Sweep){matrix, start, solve}, "factoring", runtime);
    }
    /* dpotrf reports success on NaN, which always reaches the last cell. */
    return matrix.order == 0 || isfinite(matrix_column(matrix, matrix.order - 1)[matrix.order - 1]);
}

static void eliminate(Tile diagonal, Tile tile)
{
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, tile.row, tile.width, diagonal.width, 1,
                diagonal.above, tile.stride, tile.cells, tile.stride, 1, tile.above, tile.stride);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, diagonal.width,
                tile.width, 1, diagonal.cells, tile.stride, tile.cells, tile.stride);
}

/* Block Gauss-Jordan elimination, whose updates are independent across columns. */
void cholesky_invert_factor(Matrix matrix, const Runtime *runtime)
{
    for (size_t start = 0; start < matrix.order; start += tile_side(matrix)) {
        const Tile tile = tile_at(matrix, start, start);
        LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', tile.width, tile.cells, tile.stride);
        cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, tile.row,
                    tile.width, -1, tile.cells, tile.stride, tile.above, tile.stride);
        sweep_row((Sweep){matrix, start, eliminate}, "inverting", runtime);
    }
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

void triangle_multiply(Matrix upper, bool transposed, double *vector)
{
    cblas_dtrmv(CblasColMajor, CblasUpper, transposed ? CblasTrans : CblasNoTrans, CblasNonUnit,
                (int)upper.order, upper.cells, (int)upper.stride, vector, 1);
}
