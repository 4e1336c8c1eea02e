/* Predictive entropy search (Hernández-Lobato, Hoffman and Ghahramani 2014): what a measurement y
 * tells about the place x* of the optimum, H[y] - E H[y | x*]. Joint draws are grouped by where
 * their optimum is, and y within each group is taken to be normal. */
#include <cblas.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_statistics_double.h>

#include "acquire/acquisition.h"
#include "base/normal.h"

enum { SUPPORT = 96, DRAWS = 2048, FEWEST_IN_GROUP = 12 };

typedef struct {
    size_t end;  /* one past its last draw */
    double bias; /* of the log of a variance from this many draws */
} DrawGroup;

typedef struct {
    size_t group_count;
    DrawGroup groups[DRAWS / FEWEST_IN_GROUP];
    float normals[]; /* sorted by group */
} Entropy;

/* Makes the draws' covariance exactly the identity, so that chance alone shows no information. */
static void decorrelate(const Joint *joint, double *normals, const Runtime *runtime)
{
    const int count = (int)joint->count;
    const int stride = (int)joint->stride;
    const Matrix root = {allocate(joint->count * joint->count, sizeof(double)), joint->count,
                         joint->count};
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, count, DRAWS, 1.0 / DRAWS, normals, stride,
                0, root.cells, count);
    if (cholesky_factor(root, runtime))
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, count, DRAWS, 1,
                    root.cells, count, normals, stride);
    free(root.cells);
}

/* A place that wins too few draws for a variance joins the winner that it is most like. */
static size_t group_of(const Joint *joint, const size_t *wins, size_t place)
{
    size_t best = place;
    double best_likeness = -HUGE_VAL;
    for (size_t other = 0; wins[place] < FEWEST_IN_GROUP && other < joint->count; other++) {
        if (wins[other] < FEWEST_IN_GROUP)
            continue;
        const double *column = matrix_column(joint->root, other);
        const double likeness = cblas_ddot((int)MIN(place, other) + 1,
                                           matrix_column(joint->root, place), 1, column, 1) /
                                cblas_dnrm2((int)other + 1, column, 1);
        if (likeness > best_likeness) {
            best_likeness = likeness;
            best = other;
        }
    }
    return best;
}

static void group_draws(Entropy *entropy, const Joint *joint, const double *normals,
                        const double *values)
{
    const size_t stride = joint->stride;
    size_t *winners = allocate(DRAWS + 2 * joint->count, sizeof *winners);
    size_t *wins = winners + DRAWS;
    size_t *leaders = wins + joint->count;
    for (size_t draw = 0; draw < DRAWS; draw++) {
        winners[draw] = gsl_stats_max_index(values + draw * stride, 1, joint->count);
        wins[winners[draw]]++;
    }
    for (size_t place = 0; place < joint->count; place++)
        leaders[place] = group_of(joint, wins, place);
    size_t placed = 0;
    for (size_t place = 0; place < joint->count; place++) {
        const size_t start = placed;
        for (size_t draw = 0; wins[place] >= FEWEST_IN_GROUP && draw < DRAWS; draw++) {
            if (leaders[winners[draw]] != place)
                continue;
            for (size_t i = 0; i < joint->count; i++)
                entropy->normals[placed * stride + i] = (float)normals[draw * stride + i];
            placed++;
        }
        const double half = (double)(placed - start - 1) / 2;
        if (placed > start)
            entropy->groups[entropy->group_count++] =
                (DrawGroup){placed, gsl_sf_psi(half) - log(half)};
    }
    free(winners);
}

static bool prepare(Scorer *scorer)
{
    const Joint *joint = scorer->joint;
    scorer->state = allocate(1, sizeof(Entropy) + joint->stride * DRAWS * sizeof(float));
    double *normals = joint_normals(joint, DRAWS, scorer->seed);
    decorrelate(joint, normals, scorer->runtime);
    double *values = joint_values(joint, normals, DRAWS);
    group_draws(scorer->state, joint, normals, values);
    free(normals);
    free(values);
    return true;
}

/* The variance within one group of each point's value. Column s of `shifts` is draw s. */
VECTORISED static void group_variances(const float *shifts, size_t count, double *variances)
{
    _Alignas(64) double sums[BLOCK] = {0};
    _Alignas(64) double squares[BLOCK] = {0};
    for (size_t draw = 0; draw < count; draw++, shifts += BLOCK) {
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++) {
            sums[i] += (double)shifts[i];
            squares[i] += (double)shifts[i] * (double)shifts[i];
        }
    }
    for (size_t i = 0; i < BLOCK; i++)
        variances[i] = (squares[i] - sums[i] * sums[i] / (double)count) / (double)(count - 1);
}

static void score(const Scorer *scorer, const PosteriorList *posteriors, double *keys)
{
    const Entropy *entropy = scorer->state;
    Scratch *scratch = posteriors->scratch;
    const Joint *joint = scorer->joint;
    const size_t stride = joint->stride;
    const double *loadings = joint_loadings(joint, posteriors->points, posteriors->count, scratch);
    float *rough = memset(scratch_take(scratch, stride * BLOCK, sizeof *rough), 0,
                          stride * BLOCK * sizeof *rough);
    float *shifts = scratch_take(scratch, (size_t)BLOCK * DRAWS, sizeof *shifts);
    double explained[BLOCK]; /* the share of y's variance that the support accounts for */
    double information[BLOCK] = {0};
    for (size_t i = 0; i < posteriors->count; i++) {
        const double *own = loadings + i * stride;
        const double std = posteriors->merit->conditioned_std[i];
        const double norm = fmax(cblas_dnrm2((int)joint->count, own, 1), 1e-150);
        explained[i] = norm * norm / (fmax(std * std, norm * norm) + joint->model->noise);
        for (size_t j = 0; j < joint->count; j++)
            rough[i * stride + j] = fabs(own[j]) > 1e-12 * norm ? (float)(own[j] / norm) : 0;
    }
    cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, BLOCK, DRAWS, (int)joint->count, 1, rough,
                (int)stride, entropy->normals, (int)stride, 0, shifts, BLOCK);
    for (size_t g = 0, start = 0; g < entropy->group_count; start = entropy->groups[g++].end) {
        const DrawGroup *group = &entropy->groups[g];
        double variances[BLOCK];
        group_variances(shifts + start * BLOCK, group->end - start, variances);
        for (size_t i = 0; i < posteriors->count; i++)
            information[i] -= 0.5 * (double)(group->end - start) / DRAWS *
                              (log1p(explained[i] * (variances[i] - 1)) -
                               explained[i] * explained[i] * group->bias);
    }
    /* Below what the draws can resolve, the chance of an improvement decides. So once the
     * optimum's place is certain, that place comes first. */
    for (size_t i = 0; i < posteriors->count; i++) {
        const double z =
            (posteriors->merit->mean[i] - scorer->level) / posteriors->merit->conditioned_std[i];
        keys[i] = log_add(log(fmax(information[i], 0)), normal_log_cdf(z) - log(4 * DRAWS));
    }
}

const Acquisition predictive_entropy_search = {.name = "pes",
                                               .needs = MODEL_GAUSSIAN,
                                               .goals = FOR_OPTIMUM,
                                               .traits = ACQUISITION_LIKELY,
                                               .key = KEY_LOG,
                                               .support = SUPPORT,
                                               .prepare = prepare,
                                               .release = free,
                                               .score = score};
