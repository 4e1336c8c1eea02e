#include "schema/validate.h"

/* Fewer candidates than this may share a sum by chance. */
enum { FEWEST_WITNESSES = 5 };

static const double weighing_error = 0.02;

bool is_mixture(const Constraint *constraint)
{
    return constraint->test && constraint->linear && constraint->term_count > 1 &&
           constraint_is_equality(constraint) && constraint->limits.low != 0;
}

bool mixture_is_missed(const Constraint *mixture, const Value *row, double *sum)
{
    *sum = 0;
    for (size_t i = 0; i < mixture->term_count; i++)
        *sum += mixture->terms[i].coefficient * row[mixture->terms[i].variable];
    return fabs(*sum - mixture->limits.low) > weighing_error * fabs(mixture->limits.low);
}

/* The mixture's variables are places among the candidates. */
static bool check_samples(const Schema *schema, Constraint mixture, Error *error)
{
    const Sheet *sheet = schema->sheets[SAMPLES];
    Term *terms = mixture.terms = duplicate(mixture.terms, mixture.term_count, sizeof(Term));
    Buffer names = {0};
    bool sampled = true;
    for (size_t i = 0; i < mixture.term_count; i++) {
        const Column *column = schema_column_at(schema, CANDIDATES, terms[i].variable);
        terms[i].variable = column->in[SAMPLES];
        sampled &= column->in[SAMPLES] != NOT_FOUND;
        buffer_format(&names, "%s%s", i ? ", " : "", column->name);
    }
    RowId first = NO_ROW;
    double sum = 0;
    size_t misses = 0;
    FOR_EACH_ROW (row, sheet) {
        double own = 0;
        if (sampled && mixture_is_missed(&mixture, row.cells, &own) && misses++ == 0) {
            first = row.id;
            sum = own;
        }
    }
    /* If most miss it, the sum has been changed on purpose. */
    const bool ok =
        !misses || 2 * misses >= sheet->row_count ||
        FAIL(error, STATUS_DATA,
             "%s:%zu: the parts of the mixture (%.300s) add up to %.10g, where the candidates "
             "and most samples have %.10g; correct the row, or delete it",
             sheet->table->name, table_line(sheet->table, first), names.bytes, fabs(sum),
             fabs(mixture.limits.low));
    buffer_release(&names);
    free(terms);
    return ok;
}

static bool is_always_met(const Sheet *sheet, const Constraint *mixture)
{
    double sum = 0;
    FOR_EACH_ROW (row, sheet)
        if (mixture_is_missed(mixture, row.cells, &sum))
            return cursor_stop(&row);
    return true;
}

/* Tries the runs of numeric settings from one place on whose means add up to 1 or 100. */
static bool check_runs_from(const Schema *schema, const bool *numeric, size_t first, Error *error)
{
    const Sheet *sheet = schema->sheets[CANDIDATES];
    Constraint run = {.terms = allocate(sheet->table->columns.count, sizeof(Term))};
    double total = 0;
    bool ok = true;
    for (size_t i = first; ok && i < sheet->table->columns.count && numeric[i]; i++) {
        run.terms[run.term_count++] = (Term){i, 1};
        total += sheet->stats[i].sum / (double)sheet->row_count;
        run.limits.low = total > 10 ? 100 : 1;
        if (i > first && fabs(total / run.limits.low - 1) < 1e-3 && is_always_met(sheet, &run))
            ok = check_samples(schema, run, error);
    }
    free(run.terms);
    return ok;
}

bool mixtures_validate(const Schema *schema, Error *error)
{
    const Sheet *sheet = schema->sheets[CANDIDATES];
    bool ok = true;
    for (size_t i = 0; ok && schema->space && i < schema->space->constraints.count; i++)
        if (is_mixture(&schema->space->constraints.items[i]))
            ok = check_samples(schema, schema->space->constraints.items[i], error);
    if (!sheet || sheet == schema->sheets[SAMPLES] || sheet->row_count < FEWEST_WITNESSES)
        return ok;
    bool *numeric = allocate(sheet->table->columns.count, sizeof *numeric);
    FOR_EACH_FEATURE (column, schema) {
        numeric[column->in[CANDIDATES]] = column->scale != SCALE_CATEGORY &&
                                          column->empty == EMPTY_REFUSED &&
                                          schema_stats(schema, column, CANDIDATES)->low >= 0;
    }
    for (size_t first = 0; ok && first < sheet->table->columns.count; first++)
        ok = !numeric[first] || check_runs_from(schema, numeric, first, error);
    free(numeric);
    return ok;
}
