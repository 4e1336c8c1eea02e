#include "space/vicinity.h"

#include <stdlib.h>

enum { WIDTHS_NEARBY = 2, WIDTHS_IN_GAP = 8, FEWEST_DISTINCT = 5 };

typedef struct {
    size_t column, count;
    double *numbers;
} Collection;

static bool collect(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    Collection *found = context;
    if (!isnan(row[found->column]))
        found->numbers[found->count++] = row[found->column];
    return true;
}

/* The caller frees the numbers, also after a failure. */
static bool collect_sorted(const Vicinity *vicinity, const Runtime *runtime, Collection *found,
                           Error *error)
{
    const size_t count = vicinity->samples->surveys[vicinity->column].numbers;
    *found = (Collection){vicinity->column, 0, allocate(count, sizeof(double))};
    const bool ok = sheet_visit(vicinity->samples, collect, found, runtime, error);
    qsort(found->numbers, found->count, sizeof(double), compare_doubles);
    return ok;
}

/* On the column's scale. */
static double span(const Vicinity *vicinity, double low, double high)
{
    return vicinity->log ? log(high) - log(low) : high - low;
}

static bool is_near(const Vicinity *vicinity, double number)
{
    const double room = WIDTHS_NEARBY * span(vicinity, vicinity->low, vicinity->high);
    return span(vicinity, number, vicinity->low) <= room &&
           span(vicinity, vicinity->high, number) <= room;
}

/* A few numbers beyond a gap draw the mean towards the other end. */
static bool is_lopsided(const Vicinity *vicinity, const Survey *survey)
{
    const double count = (double)survey->numbers;
    const double mean = vicinity->log ? exp2(survey->log2_sum / count) : survey->sum / count;
    const double share =
        span(vicinity, survey->low, mean) / span(vicinity, survey->low, survey->high);
    return fabs(share - 0.5) > 0.2;
}

/* Takes the sorted numbers from `first` to `last` as the range, if they stand apart so. */
static void try_range(Vicinity *vicinity, const double *sorted, size_t first, size_t last)
{
    const double gap = first ? span(vicinity, sorted[first - 1], sorted[first])
                             : span(vicinity, sorted[last], sorted[last + 1]);
    if (!(gap > WIDTHS_IN_GAP * span(vicinity, sorted[first], sorted[last])))
        return;
    size_t distinct = 1;
    for (size_t i = first; i < last; i++)
        distinct += sorted[i] != sorted[i + 1];
    if (distinct >= FEWEST_DISTINCT) {
        vicinity->low = sorted[first];
        vicinity->high = sorted[last];
    }
}

bool vicinity_find_range(Vicinity *vicinity, const Runtime *runtime, Error *error)
{
    const Survey *survey = &vicinity->samples->surveys[vicinity->column];
    vicinity->low = survey->low;
    vicinity->high = survey->high;
    if (survey->numbers <= FEWEST_DISTINCT || !is_lopsided(vicinity, survey))
        return true;
    Collection found;
    const bool ok = collect_sorted(vicinity, runtime, &found, error);
    for (size_t far = 1; ok && far <= MAX(found.count / 8, 1); far++) {
        try_range(vicinity, found.numbers, far, found.count - 1);
        try_range(vicinity, found.numbers, 0, found.count - 1 - far);
    }
    free(found.numbers);
    return ok;
}

bool vicinity_survey(const Vicinity *vicinity, const Runtime *runtime, Survey *survey, Error *error)
{
    *survey = vicinity->samples->surveys[vicinity->column];
    if (!survey->numbers || !(vicinity->high > vicinity->low) ||
        (is_near(vicinity, survey->low) && is_near(vicinity, survey->high)))
        return true;
    Collection found;
    const bool ok = collect_sorted(vicinity, runtime, &found, error);
    Survey near = *survey;
    near.numbers = 0;
    near.sum = near.log2_sum = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (!is_near(vicinity, found.numbers[i]))
            continue;
        near.low = near.numbers++ ? near.low : found.numbers[i];
        near.high = found.numbers[i];
        near.sum += found.numbers[i];
        near.log2_sum += log2(found.numbers[i]);
    }
    free(found.numbers);
    if (3 * near.numbers >= 2 * survey->numbers)
        *survey = near;
    return ok;
}
