/* Holds the cells of the samples and of the candidates to their schema. This is the one place that
 * does, wherever the schema came from. */
#ifndef BGO_SCHEMA_VALIDATE_H
#define BGO_SCHEMA_VALIDATE_H

#include "schema/schema.h"

/* For a finished schema. Fails at the first cell that could be misread. */
bool schema_validate(const Schema *schema, Error *error);

/* Turns a sample into a row of the schema's space, with each number at its nominal level. */
void schema_space_row(const Schema *schema, const Value *sample, Value *row);

/* labels.c: labels that a typist or a spreadsheet has changed, so that one would count as two. */

/* Such as 2027-01-04 or 4/1/2027, with or without a time. */
bool label_is_date(Text label);

/* Fails if a feature has two labels that look alike, or a label that has become a date or a time.
 */
bool labels_validate(const Schema *schema, const Column *column, Error *error);

/* Fails if a setting has a label such as 3:1, and the number that a spreadsheet stores it as. */
bool serials_validate(const Schema *schema, const Column *column, Error *error);

/* mixture.c: settings with a fixed sum. */

/* Whether a constraint is such a sum. */
bool is_mixture(const Constraint *constraint);

/* Whether a row misses the sum by more than weighing and rounding would. */
bool mixture_is_missed(const Constraint *mixture, const Value *row, double *sum);

/* Fails if a sample misses a sum that most samples keep, and that the space asks for or that
 * neighbouring columns have in every candidate. */
bool mixtures_validate(const Schema *schema, Error *error);

#endif
