#include "schema/descriptors.h"

#include <cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <lapacke.h>

#include "schema/naming.h"

enum { MOST_COMPONENTS = 6, MOST_CELLS = 50000000 };

/* The table's numeric columns that vary, label by label. */
typedef struct {
    size_t *columns, width;
    double *cells;
    size_t count;
} Properties;

void descriptors_release(Descriptors *descriptors)
{
    free(descriptors->source);
    dictionary_release(&descriptors->labels);
    free(descriptors->coordinates);
}

double *descriptors_find(const Descriptors *descriptors, Value label)
{
    const Label *found = dictionary_find(&descriptors->labels, label_code(label));
    return found ? descriptors->coordinates +
                       (size_t)(found - descriptors->labels.entries) * descriptors->width
                 : NULL;
}

static bool choose_columns(Properties *properties, const Sheet *sheet, size_t key, Error *error)
{
    const Table *table = sheet->table;
    properties->columns = allocate(table->columns.count, sizeof(size_t));
    for (size_t column = 0; column < table->columns.count; column++) {
        const ColumnStats *stats = &sheet->stats[column];
        const char *name = table->columns.items[column];
        if (column == key || !*name || naming_is_counting(naming_of(name)) ||
            !column_stats_is_numeric(stats) || !column_stats_varies(stats))
            continue;
        if (!spelling_check(table, column, error))
            return false;
        properties->columns[properties->width++] = column;
    }
    if (properties->width == 0)
        return FAIL(error, STATUS_DATA, "%s: no column of numbers differs between the labels",
                    table->name);
    return sheet->row_count * properties->width <= MOST_CELLS ||
           FAIL(error, STATUS_DATA, "%s: more than %d descriptors in all; keep fewer columns",
                table->name, MOST_CELLS);
}

/* In the order of the dictionary, so that the order of the file does not matter. */
static bool read_rows(Properties *properties, const Sheet *sheet, size_t key,
                      const Dictionary *labels, Error *error)
{
    properties->count = labels->count;
    properties->cells = allocate(labels->count * properties->width, sizeof(double));
    bool *seen = allocate(labels->count, sizeof *seen);
    bool ok = true;
    FOR_EACH_ROW (row, sheet) {
        const size_t label =
            (size_t)(dictionary_find(labels, label_code(row.cells[key])) - labels->entries);
        for (size_t j = 0; ok && j < properties->width; j++) {
            const Value value = row.cells[properties->columns[j]];
            double *cell = &properties->cells[label * properties->width + j];
            if (isnan(value) && !value_is_blank(value) && value_kind(value) != VALUE_NOT_FINITE)
                ok = FAIL_AT(sheet->table, row.id, properties->columns[j], error,
                             "is not a number; correct it, or leave it empty");
            else if (seen[label] && !value_equal(*cell, value))
                ok = FAIL_AT(sheet->table, row.id, key, error,
                             "is listed twice with different numbers; keep one row");
            *cell = value;
        }
        seen[label] = true;
    }
    free(seen);
    return ok;
}

/* To mean 0 and variance 1. A missing number becomes the mean. */
static void standardise(const Properties *properties, const ColumnStats *all)
{
    const int count = (int)properties->count;
    const int width = (int)properties->width;
    for (size_t j = 0; j < properties->width; j++) {
        const ColumnStats *stats = &all[properties->columns[j]];
        double *column = properties->cells + j;
        double sum = 0;
        double known = 0;
        for (size_t i = 0; i < properties->count * properties->width; i += properties->width) {
            column[i] = (column[i] / 2 - stats->low / 2) / (stats->high / 2 - stats->low / 2);
            sum += isnan(column[i]) ? 0 : column[i];
            known += !isnan(column[i]);
        }
        for (size_t i = 0; i < properties->count * properties->width; i += properties->width)
            column[i] = isnan(column[i]) ? 0 : column[i] - sum / known;
        cblas_dscal(count, sqrt(count) / cblas_dnrm2(count, column, width), column, width);
    }
}

/* Column k of the result holds the scores on the component with the kth largest variance. The
 * eigenproblem is solved on the shorter side of the table. */
static double *principal_scores(const Properties *properties, size_t *components)
{
    const int count = (int)properties->count;
    const int width = (int)properties->width;
    const int order = MIN(count, width);
    const int wanted = MIN(order, MOST_COMPONENTS);
    double *gram = allocate((size_t)order * (size_t)(order + wanted + 1), sizeof *gram);
    double *vectors = gram + (size_t)order * (size_t)order;
    double *variances = vectors + (size_t)order * (size_t)wanted;
    cblas_dsyrk(CblasColMajor, CblasUpper, order == count ? CblasTrans : CblasNoTrans, order,
                order == count ? width : count, 1, properties->cells, width, 0, gram, order);
    int found = 0;
    int supports[2 * MOST_COMPONENTS];
    LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', order, gram, order, 0, 0, order - wanted + 1,
                   order, 0, &found, variances, vectors, order, supports);
    double *scores = allocate(properties->count * (size_t)wanted, sizeof *scores);
    *components = 0;
    for (int k = found - 1; k >= 0 && variances[k] > 0.002 * variances[found - 1]; k--) {
        const double *vector = vectors + (size_t)k * (size_t)order;
        double *column = scores + (*components)++ * properties->count;
        if (order == count)
            cblas_daxpy(count, sqrt(variances[k]), vector, 1, column, 1);
        else
            cblas_dgemv(CblasColMajor, CblasTrans, width, count, 1, properties->cells, width,
                        vector, 1, 0, column, 1);
    }
    free(gram);
    return scores;
}

/* One factor scales all components, so that the widest spans [0, 1] and lesser ones count less. */
static void reduce(const Properties *properties, Descriptors *descriptors)
{
    double *scores = principal_scores(properties, &descriptors->width);
    const size_t width = descriptors->width;
    descriptors->coordinates = allocate(properties->count * width, sizeof(double));
    double middles[MOST_COMPONENTS];
    double span = 0;
    for (size_t k = 0; k < width; k++) {
        double *column = scores + k * properties->count;
        /* An eigenvector's sign is arbitrary. */
        if (column[0] < 0)
            cblas_dscal((int)properties->count, -1, column, 1);
        double low = 0;
        double high = 0;
        gsl_stats_minmax(&low, &high, column, 1, properties->count);
        middles[k] = (low + high) / 2;
        span = fmax(span, high - low);
    }
    for (size_t i = 0; i < properties->count; i++)
        for (size_t k = 0; k < width; k++)
            descriptors->coordinates[i * width + k] =
                0.5 + (scores[k * properties->count + i] - middles[k]) / span;
    free(scores);
}

bool descriptors_read(Descriptors *descriptors, const char *name, bool tuples, const char *path,
                      const TableSettings *settings, const Runtime *runtime, Error *error)
{
    Table *table = table_open(path, settings, (Names){&name, 1}, runtime, error);
    if (!table)
        return false;
    descriptors->source = text_copy(text_of(table->name));
    const size_t named = names_find(table->columns, name);
    const size_t key = named == NOT_FOUND ? 0 : named;
    Sheet sheet = {.table = table};
    Properties properties = {0};
    table->readings[key] = tuples ? READ_TUPLES : READ_PLAIN;
    bool ok = !tuples || table_reread(table, error);
    if (ok) {
        sheet_summarise(&sheet);
        dictionary_read(&descriptors->labels, &sheet, key);
    }
    ok = ok && choose_columns(&properties, &sheet, key, error) &&
         read_rows(&properties, &sheet, key, &descriptors->labels, error);
    if (ok) {
        standardise(&properties, sheet.stats);
        reduce(&properties, descriptors);
    }
    free(properties.columns);
    free(properties.cells);
    free(sheet.stats);
    table_free(table);
    return ok;
}
