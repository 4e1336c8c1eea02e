/* A schema and the samples' settings as members of a saved model. bgo(5) gives the format. */
#ifndef BGO_SCHEMA_SCHEMA_FILE_H
#define BGO_SCHEMA_SCHEMA_FILE_H

#include <cJSON.h>

#include "schema/schema.h"

/* Adds the members, with the settings of these rows of the samples. */
void schema_save(const Schema *schema, const RowId *rows, size_t count, cJSON *document);

/* Makes a finished schema with no tables, and trusts nothing in the document. Returns the rows'
 * points as an allocated array, or NULL. Release the schema also after a failure. */
double *schema_load(Schema *schema, const cJSON *document, size_t *count, Error *error);

#endif
