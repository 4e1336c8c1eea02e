#include "space/parameter.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

enum { DIGITS_THAT_MATTER = 5, LONGEST_FRACTION = 9 };

/* Decimals with fewer digits than this survive the trip through a double. */
static const double most_units = 1e15;

static double power_of_ten(int exponent)
{
    return exponent >= 0 && exponent <= EXACT_POWER ? powers_of_ten[exponent] : pow(10, exponent);
}

/* The double nearest to units * 10^exponent. */
static inline double decimal(int64_t units, int exponent)
{
    if (abs(exponent) <= EXACT_POWER)
        return exponent < 0 ? (double)units / power_of_ten(-exponent)
                            : (double)units * power_of_ten(exponent);
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%" PRId64 "e%d", units, exponent);
    return strtod(numeral.text, NULL);
}

static double in_units(double number, int exponent)
{
    return exponent < 0 ? number * power_of_ten(-exponent) : number / power_of_ten(exponent);
}

static int leading_exponent(double number)
{
    return (int)floor(log10(fmax(fabs(number), DBL_MIN)) + 1e-12);
}

static bool is_whole_in(double number, int exponent)
{
    const double units = in_units(number, exponent);
    return fabs(units - round(units)) <= 4 * DBL_EPSILON * fabs(units);
}

static bool set_steps(Parameter *parameter, double step, Error *error)
{
    const Interval range = parameter->range;
    const double largest = fmax(fmax(fabs(range.low), fabs(range.high)), step);
    int exponent = largest < most_units ? MIN(leading_exponent(step), 0) : leading_exponent(step);
    while (in_units(largest, exponent) < most_units &&
           !(is_whole_in(step, exponent) && is_whole_in(range.low, exponent)))
        exponent--;
    if (!(in_units(largest, exponent) < most_units))
        return FAIL(error, STATUS_DATA,
                    "steps of %.17g from %.17g need more than 15 digits; round them", step,
                    range.low);
    parameter->kind = PARAMETER_STEPPED;
    parameter->step = step;
    parameter->exponent = exponent;
    parameter->origin = llround(in_units(range.low, exponent));
    parameter->stride = llround(in_units(step, exponent));
    const double top = in_units(range.high, exponent);
    const int64_t last = llround(is_whole_in(range.high, exponent) ? top : floor(top));
    parameter->levels = (size_t)((last - parameter->origin) / parameter->stride) + 1;
    parameter->range.low = parameter_value(parameter, 0);
    parameter->range.high = parameter_value(parameter, parameter->levels - 1);
    parameter->reach = parameter->range;
    return true;
}

bool parameter_set_range(Parameter *parameter, double low, double high, double step, bool integer,
                         Error *error)
{
    if (integer) {
        if (!isnan(step) && step != round(step))
            return FAIL(error, STATUS_DATA, "integers cannot have a step of %g", step);
        if (low <= high && ceil(low) > high)
            return FAIL(error, STATUS_DATA, "there is no integer from %g to %g", low, high);
        return parameter_set_range(parameter, ceil(low), floor(high), isnan(step) ? 1 : step, false,
                                   error);
    }
    if (!isfinite(high - low) || isinf(step))
        return FAIL(error, STATUS_DATA, "the range is beyond arithmetic; change its units");
    if (low > high)
        return FAIL(error, STATUS_DATA, "the range from %g to %g is empty; put the lower end first",
                    low, high);
    if (step <= 0)
        return FAIL(error, STATUS_DATA, "the step must be above 0, not %g", step);
    if (low == high) {
        const Numeral only = number_format_exact(low);
        return parameter_set_choices(parameter, (Names){&(const char *){only.text}, 1}, error);
    }
    if (step > (high - low) * (1 + 1e-6))
        return FAIL(error, STATUS_DATA,
                    "a step of %g is longer than the range from %g to %g; give the size of a step, "
                    "not their number",
                    step, low, high);
    parameter->kind = PARAMETER_CONTINUOUS;
    parameter->range = parameter->reach = (Interval){low, high, 0};
    parameter->exponent = leading_exponent(high - low) - DIGITS_THAT_MATTER;
    return isnan(step) || set_steps(parameter, step, error);
}

/* Evenly spread values have their mean in the middle of their range. */
bool suits_log_scale(double low, double high, double mean, double mean_log2)
{
    static const double two_decades = 100 * (1 - 1e-9);
    if (low <= 0 || high < two_decades * low)
        return false;
    const double plain = (mean - low) / (high - low);
    const double logged = (mean_log2 - log2(low)) / (log2(high) - log2(low));
    return fabs(logged - 0.5) < fabs(plain - 0.5) - 0.002;
}

/* A control at 0 has no say. */
static bool is_geometric(const Parameter *parameter)
{
    const size_t first = parameter->range.low == 0 && parameter->levels > 1;
    const double count = (double)(parameter->levels - first);
    double sum = 0;
    double log2_sum = 0;
    for (size_t i = first; i < parameter->levels; i++) {
        sum += parameter->choices[i].value;
        log2_sum += log2(parameter->choices[i].value);
    }
    return suits_log_scale(parameter->choices[first].value, parameter->range.high, sum / count,
                           log2_sum / count);
}

Value parameter_read(const Parameter *parameter, Text text)
{
    double number = 0;
    Text unit;
    if (is_tuple(text))
        return value_of_word(text);
    return parameter->unit && quantity_parse(text, MARK_POINT, &number, &unit) != SPELLING_NONE &&
                   text_equal(unit, text_of(parameter->unit))
               ? number
               : value_of(text);
}

/* As in a table, 0 needs no unit. A lone choice has no others to show that it is not a name. */
static void find_unit(Parameter *parameter, Names texts)
{
    Text unit = {0};
    bool mixed = false;
    bool wordy = false;
    for (size_t i = 0; i < texts.count; i++) {
        const Text text = text_trim(text_of(texts.items[i]));
        const Text before = unit;
        double number = 0;
        if (value_of(text) == 0)
            continue;
        if (!isnan(value_of(text)) || is_tuple(text) ||
            quantity_parse(text, MARK_POINT, &number, &unit) == SPELLING_NONE)
            return;
        mixed |= before.bytes && !text_equal(before, unit);
        wordy |= unit_is_wordy(unit);
    }
    if (!unit.bytes || !quantities_are_numbers(mixed || texts.count == 1, wordy, 0))
        return;
    parameter->mixed_units = mixed;
    parameter->unit = mixed ? NULL : text_copy(unit);
}

static bool add_choices(Parameter *parameter, Names texts, Error *error)
{
    if (texts.count == 0 || texts.count > MOST_CHOICES)
        return FAIL(error, STATUS_DATA, "there must be 1 to %d choices, not %zu", MOST_CHOICES,
                    texts.count);
    Choice *choices = parameter->choices = allocate(texts.count, sizeof *choices);
    bool numbers = true;
    parameter->kind = PARAMETER_LABELS;
    for (size_t i = 0; i < texts.count; i++) {
        const Text text = text_trim(text_of(texts.items[i]));
        const Value value = parameter_read(parameter, text);
        if (text.length == 0)
            return FAIL(error, STATUS_DATA,
                        "choice %zu is empty, which would mean inactive; call it none", i + 1);
        if (parameter_level(parameter, value) != NOT_FOUND)
            return FAIL(error, STATUS_DATA, "the choice \"%.100s\" is there twice%s",
                        texts.items[i],
                        isnan(value) ? "" : ", as a number; to tell 3.10 from 3.1, write v3.10");
        name_list_add(&parameter->texts, text);
        choices[parameter->levels++] = (Choice){value, parameter->texts.items[i]};
        numbers &= !isnan(value);
    }
    if (!numbers)
        return true;
    qsort(choices, texts.count, sizeof *choices, compare_doubles);
    parameter->kind = PARAMETER_NUMBERS;
    parameter->range = parameter->reach =
        (Interval){choices[0].value, choices[texts.count - 1].value, 0};
    parameter->log = is_geometric(parameter);
    return true;
}

bool parameter_set_choices(Parameter *parameter, Names texts, Error *error)
{
    find_unit(parameter, texts);
    return add_choices(parameter, texts, error);
}

void parameter_drop_unit(Parameter *parameter)
{
    if (!parameter->unit)
        return;
    Parameter labels = {0};
    Error impossible;
    add_choices(&labels, names_of(&parameter->texts), &impossible);
    parameter_release(parameter);
    *parameter = labels;
}

bool parameter_set_log(Parameter *parameter, bool log, Error *error)
{
    if (parameter->kind == PARAMETER_LABELS)
        return FAIL(error, STATUS_DATA, "labels have no scale");
    const bool control = parameter->choices && parameter->levels > 1 && parameter->range.low == 0;
    if (log && parameter->range.low <= 0 && !control)
        return FAIL(error, STATUS_DATA, "a log scale must start above 0, not at %g",
                    parameter->range.low);
    parameter->log = log;
    return true;
}

void parameter_release(Parameter *parameter)
{
    name_list_release(&parameter->texts);
    free(parameter->choices);
    free(parameter->unit);
}

Value parameter_value(const Parameter *parameter, size_t level)
{
    return parameter->choices ? parameter->choices[level].value
                              : decimal(parameter->origin + (int64_t)level * parameter->stride,
                                        parameter->exponent);
}

static size_t count_below(const Parameter *parameter, double number)
{
    if (parameter->kind == PARAMETER_STEPPED)
        return (size_t)ceil(
            clamp((number - parameter->range.low) / parameter->step, 0, (double)parameter->levels));
    size_t low = 0;
    for (size_t high = parameter->levels; low < high;) {
        const size_t middle = (low + high) / 2;
        if (parameter->choices[middle].value < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t parameter_level(const Parameter *parameter, Value value)
{
    if (parameter->kind == PARAMETER_LABELS) {
        for (size_t level = 0; level < parameter->levels; level++)
            if (value_equal(parameter->choices[level].value, value))
                return level;
        return NOT_FOUND;
    }
    const size_t above = MIN(count_below(parameter, value), parameter->levels - 1);
    return above - (above && value - parameter_value(parameter, above - 1) <
                                 parameter_value(parameter, above) - value);
}

bool parameter_admits(const Parameter *parameter, Value value)
{
    if (parameter->kind == PARAMETER_LABELS)
        return parameter_level(parameter, value) != NOT_FOUND;
    const double nearest = parameter->choices
                               ? parameter_value(parameter, parameter_level(parameter, value))
                               : clamp(value, parameter->range.low, parameter->range.high);
    return fabs(value - nearest) <= 1e-9 * fabs(nearest);
}

LevelRange parameter_levels(const Parameter *parameter, Interval within)
{
    if (parameter->kind == PARAMETER_LABELS)
        return (LevelRange){0, parameter->levels};
    const double slack = 100 * within.slack + 1e-3 * parameter->step + DBL_MIN;
    return (LevelRange){
        count_below(parameter, within.low - slack - DBL_EPSILON * fabs(within.low)),
        count_below(parameter, within.high + slack + DBL_EPSILON * fabs(within.high))};
}

/* If there are none, one that is next to the interval. */
static LevelRange some_levels(const Parameter *parameter, Interval within)
{
    const LevelRange levels = parameter_levels(parameter, within);
    const size_t first = MIN(levels.first, parameter->levels - 1);
    return (LevelRange){first, MAX(levels.end, first + 1)};
}

/* An interval on the scale along which positions are even. Each level owns a stretch of it. */
static inline Interval cover(const Parameter *parameter, Interval over)
{
    if (parameter->levels) {
        const LevelRange levels = some_levels(parameter, over);
        if (parameter->choices)
            return (Interval){(double)levels.first - 0.5, (double)levels.end - 0.5, 0};
        const double low = parameter_value(parameter, levels.first);
        over.low = low - (parameter->log ? fmin(parameter->step, low) : parameter->step) / 2;
        over.high = parameter_value(parameter, levels.end - 1) + parameter->step / 2;
    }
    return parameter->log ? (Interval){log(over.low), log(over.high), 0} : over;
}

double parameter_position(const Parameter *parameter, Value value)
{
    const Interval whole = cover(parameter, parameter->reach);
    const double place = parameter->choices ? (double)parameter_level(parameter, value)
                         : parameter->log   ? log(value)
                                            : value;
    return clamp((place - whole.low) / (whole.high - whole.low), 0, 1);
}

double parameter_coordinate(const Parameter *parameter, Value value)
{
    if (is_inactive(value))
        return NAN;
    return parameter->kind == PARAMETER_LABELS ? (double)parameter_level(parameter, value)
                                               : parameter_position(parameter, value);
}

static double round_within(const Parameter *parameter, double number, Interval within)
{
    const double low = MAX(within.low - within.slack, parameter->range.low);
    const double high = MIN(within.high + within.slack, parameter->range.high);
    int exponent = parameter->exponent;
    if (parameter->log)
        exponent = MIN(exponent + 1, leading_exponent(number) + 1 - DIGITS_THAT_MATTER);
    for (; fabs(in_units(number, exponent)) < most_units; exponent--) {
        const int64_t units = llround(in_units(number, exponent));
        double rounded = decimal(units, exponent);
        if (rounded < low || rounded > high)
            rounded = decimal(units + (rounded < low ? 1 : -1), exponent);
        if (rounded >= low && rounded <= high)
            return rounded;
    }
    return number;
}

static Interval closed_up(Interval interval, Interval range)
{
    if (interval.low > interval.high)
        interval.low = interval.high =
            clamp(interval.low / 2 + interval.high / 2, range.low, range.high);
    return interval;
}

double parameter_share(const Parameter *parameter, Interval interval)
{
    const Interval whole = cover(parameter, parameter->reach);
    const Interval part = cover(parameter, closed_up(interval, parameter->range));
    return MAX((part.high - part.low) / (whole.high - whole.low), 1e-9);
}

Value parameter_at(const Parameter *parameter, double position, Interval over, Interval within)
{
    const Interval whole = cover(parameter, closed_up(over, parameter->range));
    double place = whole.low + position * (whole.high - whole.low);
    if (parameter->log && !parameter->choices)
        place = exp(place);
    if (parameter->kind == PARAMETER_CONTINUOUS) {
        within = closed_up(within, parameter->range);
        return round_within(parameter, clamp(place, within.low, within.high), within);
    }
    const LevelRange levels = some_levels(parameter, within);
    if (parameter->kind == PARAMETER_STEPPED)
        place = (place - parameter->range.low) / parameter->step;
    return parameter_value(
        parameter, (size_t)clamp(place + 0.5, (double)levels.first, (double)(levels.end - 1)));
}

/* Many times faster than printf, which would set the pace of a whole grid. */
static Text write_decimal(int64_t units, int decimals, Numeral *numeral)
{
    char *const end = numeral->text + sizeof numeral->text;
    char *start = end;
    uint64_t rest = (uint64_t)llabs(units);
    for (; decimals && rest % 10 == 0; decimals--)
        rest /= 10;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
        if (--decimals == 0)
            *--start = '.';
    } while (rest || decimals >= 0);
    if (units < 0)
        *--start = '-';
    return (Text){start, (size_t)(end - start)};
}

Text parameter_text(const Parameter *parameter, Value value, Numeral *numeral)
{
    if (is_inactive(value))
        return text_of("");
    if (parameter->choices)
        return text_of(parameter->choices[parameter_level(parameter, value)].text);
    const int exponent = parameter->exponent;
    const double units = rint(in_units(value, exponent));
    if (exponent <= 0 && exponent >= -LONGEST_FRACTION && fabs(units) < most_units &&
        decimal((int64_t)units, exponent) == value)
        return write_decimal((int64_t)units, -exponent, numeral);
    *numeral = number_format_exact(value);
    return text_of(numeral->text);
}
