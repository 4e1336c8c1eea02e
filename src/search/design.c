/* Kernel herding (Chen, Welling and Smola 2010): each pick is where the candidates are densest and
 * the rows so far are sparsest. Unlike maximin distance, it does not crowd into the corners. */
#include "search/design.h"

#include <cblas.h>
#include <stdlib.h>

#include "model/kernel.h"

enum { MOST_REFERENCES = 1024 };

typedef struct {
    Kernel kernel;
    Panel panel;
    double *row;
} Herd;

static void add_row(const Herd *herd, const double *point, double weight, double *sums)
{
    kernel_row(&herd->kernel, &herd->panel, herd->panel.count, point, herd->row);
    cblas_daxpy((int)herd->panel.count, weight, herd->row, 1, sums, 1);
}

/* The additive part of the kernel spreads each column evenly on its own. */
static Kernel design_kernel(Axes axes)
{
    Kernel kernel = kernel_new(KERNEL_MATERN32, axes);
    kernel.variances[TERM_ADDITIVE] = 1;
    for (size_t axis = 0; axis < axes.count; axis++)
        kernel_set_lengthscale(
            &kernel, axis, (axes.items[axis].categorical ? 0.5 : 0.2) * sqrt((double)axes.count));
    return kernel;
}

static size_t emptiest(const double *density, const double *crowding, size_t count, size_t rows)
{
    size_t best = 0;
    double best_room = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const double room = (double)rows * density[i] - crowding[i];
        if (room > best_room + 1e-9) {
            best_room = room;
            best = i;
        }
    }
    return best;
}

/* How much each candidate is wanted: little where the finished samples nearby have failed. */
static void find_appeal(const Herd *herd, const Samples *samples, size_t rows, double *appeal)
{
    const size_t count = herd->panel.count;
    double *failed = allocate(count, sizeof *failed);
    for (size_t i = 0; i < rows; i++)
        if (samples->items[i].state != SAMPLE_RUNNING)
            add_row(herd, samples_point(samples, i), 1,
                    samples->items[i].state == SAMPLE_FAILED ? failed : appeal);
    for (size_t i = 0; i < count; i++)
        appeal[i] = pow((appeal[i] + 0.5) / (appeal[i] + failed[i] + 0.5), 4);
    free(failed);
}

void design_arrange(Ranking *ranking, size_t wanted, const Samples *samples)
{
    Ranking choice = *ranking;
    const size_t count = choice.count = MIN(ranking->count, DESIGN_CHOICE);
    double *points = ranking_points(&choice);
    Herd herd = {design_kernel(ranking->axes), panel_new(ranking->axes, points, count, 0),
                 allocate(round_up(count, LANES), sizeof(double))};
    double *density = allocate(3 * count, sizeof *density);
    double *crowding = density + count;
    double *appeal = crowding + count;
    size_t rows = MIN(samples->count, DESIGN_CHOICE);
    find_appeal(&herd, samples, rows, appeal);
    const size_t references = MIN(count, MOST_REFERENCES);
    const double total_appeal = cblas_dasum((int)references, appeal, 1);
    for (size_t i = 0; i < references; i++)
        add_row(&herd, ranking_point(ranking, i), appeal[i] / total_appeal, density);
    for (size_t i = 0; i < rows; i++)
        add_row(&herd, samples_point(samples, i), 1, crowding);

    Entry *entries = duplicate(ranking->entries, count, sizeof *entries);
    for (size_t pick = 0; pick < MIN(wanted, count); pick++) {
        const size_t best = emptiest(density, crowding, count, rows++);
        ranking->entries[pick] = entries[best];
        add_row(&herd, points + best * ranking->axes.count, 1, crowding);
        crowding[best] = HUGE_VAL;
    }
    ranking->count = MIN(ranking->count, wanted);
    free(entries);
    free(density);
    free(herd.row);
    free(herd.panel.cells);
    kernel_release(&herd.kernel);
    free(points);
}
