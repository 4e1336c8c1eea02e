#include "table/encoding.h"

#include <errno.h>

#include "base/memory.h"

enum { SPARE_ROOM = 64, LONGEST_QUOTED = 20 };

bool encoding_open(const char *encoding, bool to_utf8, iconv_t *converter, Error *error)
{
    *converter = to_utf8 ? iconv_open("UTF-8", encoding) : iconv_open(encoding, "UTF-8");
    return (intptr_t)*converter != -1 ||
           FAIL(error, STATUS_USAGE, "--encoding: unknown name \"%s\"; `iconv -l` lists them",
                encoding);
}

Text encoding_convert(iconv_t converter, Text text, bool last, Buffer *converted)
{
    union {
        Text text;
        char *bytes; /* iconv does not write through it */
    } from = {text};
    for (bool full = true; full;) {
        size_t room = 2 * from.text.length + SPARE_ROOM;
        char *to = buffer_extend(converted, room);
        full = iconv(converter, &from.bytes, &from.text.length, &to, &room) == (size_t)-1 &&
               errno == E2BIG;
        if (last && !full)
            full = iconv(converter, NULL, NULL, &to, &room) == (size_t)-1;
        converted->length -= room;
    }
    buffer_extend(converted, 0);
    return from.text;
}

static bool convert_all(const char *encoding, bool to_utf8, Text text, Buffer *into, Error *error)
{
    iconv_t converter = NULL;
    if (!encoding) {
        buffer_add(into, text);
        return true;
    }
    if (!encoding_open(encoding, to_utf8, &converter, error))
        return false;
    const Text rest = encoding_convert(converter, text, true, into);
    iconv_close(converter);
    return rest.length == 0 || FAIL(error, STATUS_DATA, "\"%.*s\" cannot be written in %s",
                                    (int)MIN(rest.length, LONGEST_QUOTED), rest.bytes, encoding);
}

bool encoding_write(const char *encoding, Text text, Buffer *bytes, Error *error)
{
    return convert_all(encoding, false, text, bytes, error);
}

void encoding_fit(const char *encoding, Text text, Buffer *fitted)
{
    Buffer spelt = {0};
    Buffer bytes = {0};
    Error ignored;
    while (text.length) {
        uint32_t code = 0;
        const size_t length = text_decode(text, &code);
        const Text character = {text.bytes, MAX(length, 1)};
        if (code < 0x80 || encoding_write(encoding, character, &bytes, &ignored))
            buffer_add(&spelt, character);
        else
            buffer_format(&spelt, length ? "<U+%04X>" : "\\x%02x", code);
        text = text_after(text, character.length);
    }
    bytes.length = 0;
    encoding_write(encoding, buffer_text(&spelt), &bytes, &ignored);
    convert_all(encoding, true, buffer_text(&bytes), fitted, &ignored);
    buffer_release(&spelt);
    buffer_release(&bytes);
}
