/* Between UTF-8 and the encodings that iconv knows. */
#ifndef BGO_TABLE_ENCODING_H
#define BGO_TABLE_ENCODING_H

#include <iconv.h>

#include "base/buffer.h"

/* Fails on an unknown name. Close the converter with iconv_close. */
bool encoding_open(const char *encoding, bool to_utf8, iconv_t *converter, Error *error);

/* Appends as much of the text as can be converted, and returns the rest. A converter may hold a
 * character back until it sees the next, or is told that this piece is the `last`. */
Text encoding_convert(iconv_t converter, Text text, bool last, Buffer *converted);

/* Appends UTF-8 text in an encoding, or as it is for NULL. */
bool encoding_write(const char *encoding, Text text, Buffer *bytes, Error *error);

/* Appends UTF-8 text as it would be read back from the encoding, which may be NULL. A character
 * that the encoding lacks is spelt as its number, such as <U+03B1>. */
void encoding_fit(const char *encoding, Text text, Buffer *fitted);

#endif
