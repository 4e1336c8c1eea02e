#include "space/vicinity.h"

enum { WIDTHS_NEARBY = 2 };

typedef struct {
    size_t column;
    double low, high;
    Survey survey;
} Vicinity;

static bool add_if_near(void *context, RowId id, const Value *row, Error *error)
{
    (void)id;
    (void)error;
    Vicinity *near = context;
    const double number = row[near->column];
    if (number >= near->low && number <= near->high) {
        near->survey.numbers++;
        near->survey.low = fmin(near->survey.low, number);
        near->survey.high = fmax(near->survey.high, number);
        near->survey.sum += number;
    }
    return true;
}

bool vicinity_survey(const Sheet *samples, size_t column, double low, double high,
                     const Runtime *runtime, Survey *survey, Error *error)
{
    *survey = samples->surveys[column];
    const double room = WIDTHS_NEARBY * (high - low);
    Vicinity near = {column, low - room, high + room, *survey};
    const bool squares_fit = fmax(survey->high, high) - fmin(survey->low, low) < 1e15 * room;
    if (!squares_fit || (survey->low >= near.low && survey->high <= near.high))
        return true;
    near.survey.numbers = 0;
    near.survey.low = HUGE_VAL;
    near.survey.high = -HUGE_VAL;
    near.survey.sum = 0;
    if (!sheet_visit(samples, add_if_near, &near, runtime, error))
        return false;
    if (3 * near.survey.numbers >= 2 * survey->numbers)
        *survey = near.survey;
    return true;
}
