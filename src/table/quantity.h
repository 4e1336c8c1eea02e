/* Numbers that are written with their unit, such as 10 mg, 25°C and $17.44. */
#ifndef BGO_TABLE_QUANTITY_H
#define BGO_TABLE_QUANTITY_H

#include "base/number.h"

/* As number_parse, for text that has a unit after the number or a currency sign before it. The unit
 * is borrowed from the text. A compound's number, such as 1a, is no quantity. */
Spelling quantity_parse(Text text, DecimalMark mark, double *number, Text *unit);

#endif
