/* What the user has said of columns, with --features, --ignore, --categorical, --log and --linear.
 */
#ifndef BGO_SCHEMA_DECLARATION_H
#define BGO_SCHEMA_DECLARATION_H

#include "base/names.h"

/* Each item is a column's name, or several joined by commas. */
typedef struct {
    Names features, ignored, categorical, log, linear;
    bool for_any_candidate; /* the samples stand alone, and the model is to predict other rows */
} ColumnSettings;

typedef enum {
    DECLARED_FEATURE = 1 << 0,
    DECLARED_IGNORED = 1 << 1,
    DECLARED_CATEGORY = 1 << 2,
    DECLARED_LOG = 1 << 3,
    DECLARED_LINEAR = 1 << 4,
    DECLARED_RESERVED = 1 << 5, /* a measured column */
} Declaration;

typedef bool Declarer(void *context, const char *name, Declaration declaration);

/* Passes on each name, until the declarer fails. An item that is itself among either set of names
 * is not cut at its commas. */
bool declarations_visit(const ColumnSettings *settings, Names known, Names also_known,
                        Declarer *declare, void *context);

/* Each column's declarations, as an allocated array. Names of no column are passed over. */
unsigned *declarations_of(const ColumnSettings *settings, Names columns);

/* Fails if a column is declared to be of two kinds. */
bool declarations_check(unsigned declared, const char *name, Error *error);

#endif
