#include "data/goals.h"

const char *aim_option(Aim aim)
{
    static const char *const options[] = {"maximize", "minimize", "match", "boundary", "boundary"};
    return options[aim];
}

/* A new goal has no aim. */
static Goal *find_or_add(Goals *goals, const Table *table, size_t column, Error *error)
{
    for (size_t i = 0; i < goals->count; i++)
        if (goals->items[i].column == column)
            return &goals->items[i];
    if (goals->count == MOST_OUTCOMES) {
        error_set(error, STATUS_USAGE, "at most %d measured columns can be modelled",
                  MOST_OUTCOMES);
        return NULL;
    }
    goals->items[goals->count] = (Goal){.name = table->columns.items[column],
                                        .column = column,
                                        .aim = AIM_NONE,
                                        .low = -HUGE_VAL,
                                        .high = HUGE_VAL,
                                        .weight = NAN,
                                        .reference = NAN};
    return &goals->items[goals->count++];
}

/* Cuts NAME=NUMBER at its last equals sign. */
static bool cut_number(char *text, double *number)
{
    char *equals = strrchr(text, '=');
    *number = value_of(text_trim(text_of(equals ? equals + 1 : text)));
    *(equals ? equals : text) = '\0';
    return !isnan(*number);
}

static bool add_objective(Goals *goals, Aim aim, const char *typed, const Table *table,
                          Error *error)
{
    const bool labels = aim == AIM_CONTOUR &&
                        (!strchr(typed, '=') || names_find(table->columns, typed) != NOT_FOUND);
    char *name = text_copy(text_of(typed));
    double value = NAN;
    size_t column = 0;
    bool ok = labels || !aim_has_value(aim) || (cut_number(name, &value) && *name) ||
              FAIL(error, STATUS_USAGE, "--%s: \"%s\" is not COL=NUMBER", aim_option(aim), typed);
    ok = ok && table_column(table, name, &column, error);
    Goal *goal = ok ? find_or_add(goals, table, column, error) : NULL;
    ok = goal && (goal->aim == AIM_NONE ||
                  FAIL(error, STATUS_USAGE, "column \"%s\" is given two goals", name));
    if (ok) {
        goal->aim = labels ? AIM_LABELS : aim;
        goal->value = value;
    }
    free(name);
    return ok;
}

static bool add_limit(Goals *goals, const Expression *expression, size_t comparison,
                      const Table *table, Error *error)
{
    const Operation operation = expression->code[comparison].operation;
    if (operation < OP_LESS || operation > OP_AT_LEAST)
        return FAIL(error, STATUS_USAGE, "write a limit, such as 'purity >= 95' or '2 < ph < 4'");
    const size_t right = comparison - 1;
    const size_t left = expression_operand_start(expression, right) - 1;
    const bool column_first = expression->code[left].operation == OP_VARIABLE;
    const Instruction *column = &expression->code[column_first ? left : right];
    if (column->operation != OP_VARIABLE ||
        !expression_is_constant(expression, column_first ? right : left))
        return FAIL(error, STATUS_USAGE, "compare one measured column with a number");
    Goal *goal = find_or_add(goals, table, column->variable, error);
    if (!goal)
        return false;
    const double limit = expression_evaluate(expression, column_first ? right : left, NULL);
    const bool strict = operation == OP_LESS || operation == OP_GREATER;
    if ((operation <= OP_AT_MOST) == column_first)
        goal->high = fmin(goal->high, strict ? nextafter(limit, -HUGE_VAL) : limit);
    else
        goal->low = fmax(goal->low, strict ? nextafter(limit, HUGE_VAL) : limit);
    if (goal->aim == AIM_LABELS)
        return FAIL(error, STATUS_USAGE, "\"%s\" holds the labels of the boundary", goal->name);
    return (isfinite(limit) && goal->low < goal->high) ||
           FAIL(error, STATUS_USAGE,
                "no range of \"%s\" meets the limits; to seek one value, use --match", goal->name);
}

/* Read backwards, a conjunction is its ANDs and, between them, whole comparisons. */
static bool add_requirement(Goals *goals, const char *text, const Table *table, Error *error)
{
    Expression *expression = expression_parse(text, table->columns, error);
    bool ok = expression != NULL;
    for (size_t end = ok ? expression->length : 0; ok && end > 0;) {
        if (expression->code[--end].operation == OP_AND)
            continue;
        ok = add_limit(goals, expression, end, table, error);
        end = expression_operand_start(expression, end);
        if (!ok)
            error_prefix(error, "'%s': ", text);
    }
    expression_free(expression);
    if (!ok)
        error_prefix(error, "--require ");
    return ok;
}

/* Reads `1,2` in the order of the goals, or `yield=1,cost=2`. What is not given stays NaN. */
static bool read_numbers(const Goals *goals, const char *list, double *numbers, Error *error)
{
    const char *names[MOST_OBJECTIVES];
    for (size_t i = 0; i < goals->objectives; i++) {
        names[i] = goals->items[i].name;
        numbers[i] = NAN;
    }
    const bool named = strchr(list, '=');
    if (!named && text_count(text_of(list), ',') + 1 != goals->objectives)
        return FAIL(error, STATUS_USAGE, "give %zu numbers, one for each goal, or COL=NUMBER",
                    goals->objectives);
    char *copy = text_copy(text_of(list));
    bool ok = true;
    size_t position = 0;
    for (char *rest = copy; ok && rest; position++) {
        char *item = strsep(&rest, ",");
        double number = NAN;
        ok = cut_number(item, &number) ||
             FAIL(error, STATUS_USAGE, "\"%s\" is not a list of numbers", list);
        const size_t goal = named ? names_find((Names){names, goals->objectives}, item) : position;
        if (ok && goal == NOT_FOUND) {
            ok = FAIL(error, STATUS_USAGE, "\"%s\" is not a goal", item);
            names_suggest((Names){names, goals->objectives}, item, error);
        }
        if (ok && !isnan(numbers[goal]))
            ok = FAIL(error, STATUS_USAGE, "\"%s\" is given two numbers", item);
        if (ok)
            numbers[goal] = number;
    }
    free(copy);
    return ok;
}

static bool set_weights(Goals *goals, const double *weights, Error *error)
{
    double total = 0;
    for (size_t i = 0; i < goals->objectives; i++) {
        if (!(weights[i] >= 0))
            return FAIL(error, STATUS_USAGE, "\"%s\" needs a weight of 0 or more",
                        goals->items[i].name);
        total += weights[i];
    }
    for (size_t i = 0; i < goals->objectives; i++)
        goals->items[i].weight = weights[i] / total;
    return total > 0 || FAIL(error, STATUS_USAGE, "they are all 0");
}

static bool set_references(Goals *goals, const double *references, Error *error)
{
    for (size_t i = 0; i < goals->objectives; i++) {
        Goal *goal = &goals->items[i];
        goal->reference = references[i];
        if (goal->aim == AIM_MATCH && goal->reference <= 0)
            return FAIL(error, STATUS_USAGE, "for \"%s\", give the largest distance of interest",
                        goal->name);
    }
    return true;
}

static bool set_seeking(Goals *goals, const GoalSettings *settings, Error *error)
{
    const bool several = goals->objectives > 1;
    for (size_t i = 0; i < goals->objectives; i++) {
        const Aim aim = goals->items[i].aim;
        if (aim == AIM_CONTOUR || aim == AIM_LABELS)
            goals->seeking = SEEK_BOUNDARY;
        else if (aim == AIM_MATCH && !several)
            goals->seeking = SEEK_MATCH;
    }
    if (several && goals->seeking == SEEK_BOUNDARY)
        return FAIL(
            error, STATUS_USAGE,
            "--boundary maps one column and seeks no optimum, so it cannot join other goals");
    if (several)
        goals->seeking = settings->weights ? SEEK_COMPROMISE : SEEK_FRONT;
    if (settings->weights && !several)
        return FAIL(error, STATUS_USAGE, "--weights needs two or more goals");
    if (settings->reference && goals->seeking != SEEK_FRONT)
        return FAIL(error, STATUS_USAGE,
                    "--reference is for a Pareto front: two or more goals, without --weights");
    const char *list = settings->weights ? settings->weights : settings->reference;
    double numbers[MOST_OBJECTIVES] = {0};
    const bool ok = !list || (read_numbers(goals, list, numbers, error) &&
                              (settings->weights ? set_weights(goals, numbers, error)
                                                 : set_references(goals, numbers, error)));
    if (!ok)
        error_prefix(error, "--%s: ", settings->weights ? "weights" : "reference");
    return ok;
}

bool goals_resolve(Goals *goals, const GoalSettings *settings, const Table *table, Error *error)
{
    *goals = (Goals){.objectives = settings->count, .seeking = SEEK_OPTIMUM};
    for (size_t i = 0; i < settings->count; i++)
        if (!add_objective(goals, settings->items[i].aim, settings->items[i].text, table, error))
            return false;
    for (size_t i = 0, column = 0; i < settings->targets.count; i++)
        if (!table_column(table, settings->targets.items[i], &column, error) ||
            !find_or_add(goals, table, column, error))
            return false;
    goals->targets = goals->count;
    for (size_t i = 0; i < settings->requirements.count; i++)
        if (!add_requirement(goals, settings->requirements.items[i], table, error))
            return false;
    return set_seeking(goals, settings, error);
}

bool goals_are_limited(const Goals *goals)
{
    for (size_t i = 0; i < goals->count; i++)
        if (goal_is_limited(&goals->items[i]))
            return true;
    return false;
}

double goal_merit(const Goal *goal, double result)
{
    return goal->aim == AIM_MATCH      ? -fabs(result - goal->value)
           : goal->aim == AIM_MINIMIZE ? -result
                                       : result;
}

bool goals_judge(const Goals *goals, const Value *results, double *merits)
{
    bool sound = true;
    for (size_t i = 0; i < goals->count; i++) {
        sound &= goal_allows(&goals->items[i], results[i]);
        if (i < goals->objectives)
            merits[i] = goal_merit(&goals->items[i], results[i]);
    }
    return sound;
}
