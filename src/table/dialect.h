/* How a file was saved: its separator, and where its header lies below any title. */
#ifndef BGO_TABLE_DIALECT_H
#define BGO_TABLE_DIALECT_H

#include "base/names.h"
#include "base/number.h"
#include "table/source.h"

#define BOM "\xEF\xBB\xBF"

typedef struct {
    char separator;
    DecimalMark mark;
    bool bom;
    bool crlf;
    size_t header_start, header_length;
} Dialect;

/* `expected` are names likely to be in the header, which tell it from a title. The decimal mark
 * is left unknown, since only the whole file shows it. */
bool dialect_detect(const Source *source, Names expected, Dialect *dialect, Error *error);

#endif
