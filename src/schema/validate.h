/* Holds the cells of the samples and of the candidates to their schema. This is the one place that
 * does, wherever the schema came from. */
#ifndef BGO_SCHEMA_VALIDATE_H
#define BGO_SCHEMA_VALIDATE_H

#include "schema/schema.h"

/* For a finished schema. Fails at the first cell that could be misread. */
bool schema_validate(const Schema *schema, Error *error);

/* Turns a sample into a row of the schema's space, with each number at its nominal level. */
void schema_space_row(const Schema *schema, const Value *sample, Value *row);

#endif
