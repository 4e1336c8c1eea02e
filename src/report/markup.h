/* Users' text in HTML and SVG, where it stays text and fits its place. */
#ifndef BGO_REPORT_MARKUP_H
#define BGO_REPORT_MARKUP_H

#include "base/buffer.h"

/* What stands for a byte that is not UTF-8. */
#define MARKUP_UNKNOWN "&#xFFFD;"

/* Safe in an element and in a quoted attribute. */
void markup_add(Buffer *markup, Text text);

/* As printf, and then as markup_add. */
void markup_format(Buffer *markup, const char *format, ...) PRINTF_LIKE(2);

/* A generous guess at the width in a sans-serif font, in ems. */
double markup_width(Text text);

/* As much as fits in `ems`, cutting out the middle, since names often differ only at one end. */
void markup_add_fitted(Buffer *markup, Text text, double ems);

/* The length of a first line that fits in `ems`, broken at a space if there is one. */
size_t markup_first_line(Text text, double ems);

#endif
