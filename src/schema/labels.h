/* Labels that a typist or a spreadsheet has changed, so that one label would count as two. */
#ifndef BGO_SCHEMA_LABELS_H
#define BGO_SCHEMA_LABELS_H

#include "schema/schema.h"

/* Such as 2027-01-04 or 4/1/2027, with or without a time. */
bool label_is_date(Text label);

/* Whether two labels differ only in case, spacing, a final full stop, the form of a character or
 * encoding, or both stand for a missing value. In SMILES with rings, case is chemistry. */
bool labels_look_alike(Text a, Text b);

/* Fails if a feature has such a pair, or a label that has become a date or a time. */
bool labels_validate(const Schema *schema, const Column *column, Error *error);

#endif
