/* Numeric properties of a category's labels, reduced to a few principal components. However many
 * properties there are, a model sees only those. */
#ifndef BGO_SCHEMA_DESCRIPTORS_H
#define BGO_SCHEMA_DESCRIPTORS_H

#include "schema/dictionary.h"

/* Where each label lies on some further axes. */
typedef struct {
    char *source; /* for messages */
    Dictionary labels;
    size_t width;
    double *coordinates; /* label by label */
} Descriptors;

/* With room for the coordinates of `count` labels, which are still to be added. */
Descriptors *descriptors_new(const char *source, size_t count, size_t width);

/* Reads a table whose rows are the labels of the column with this name. With `tuples`, one such
 * as 64,32 is no number. */
Descriptors *descriptors_read(const char *name, bool tuples, const char *path,
                              const TableSettings *settings, const Runtime *runtime, Error *error);
void descriptors_free(Descriptors *descriptors);

/* A label's coordinates, or NULL. */
double *descriptors_find(const Descriptors *descriptors, Value label);

#endif
