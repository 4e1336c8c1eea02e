/* Numeric properties of a category's labels, reduced to a few principal components. However many
 * properties there are, a model sees only those. */
#ifndef BGO_SCHEMA_DESCRIPTORS_H
#define BGO_SCHEMA_DESCRIPTORS_H

#include "schema/dictionary.h"

/* Where each label lies on some further axes. {0} has none. */
typedef struct {
    char *source; /* for messages */
    Dictionary labels;
    size_t width;
    double *coordinates; /* label by label */
} Descriptors;

/* Reads a table whose rows are the labels of the column with this name. With `tuples`, one such
 * as 64,32 is no number. Release the descriptors also after a failure. */
bool descriptors_read(Descriptors *descriptors, const char *name, bool tuples, const char *path,
                      const TableSettings *settings, const Runtime *runtime, Error *error);
void descriptors_release(Descriptors *descriptors);

/* A label's coordinates, or NULL. */
double *descriptors_find(const Descriptors *descriptors, Value label);

#endif
