#include "report/markup.h"

#include "base/memory.h"

static Text first_character(Text text)
{
    uint32_t code = 0;
    const size_t length = text_decode(text, &code);
    return (Text){text.bytes, MAX(length, 1)};
}

void markup_add(Buffer *markup, Text text)
{
    buffer_extend(markup, 0);
    for (; text.length; text = text_after(text, first_character(text).length)) {
        uint32_t code = 0;
        const size_t length = text_decode(text, &code);
        if (length == 0 || code == 0xFFFE || code == 0xFFFF)
            buffer_add(markup, text_of(MARKUP_UNKNOWN));
        else if (is_control(code))
            buffer_add_byte(markup, ' ');
        else if (code < 0x80 && strchr("<>&\"'", (int)code))
            buffer_format(markup, "&#%u;", code);
        else
            buffer_add(markup, (Text){text.bytes, length});
    }
}

void markup_format(Buffer *markup, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    markup_add(markup, buffer_text(&text));
    buffer_release(&text);
}

static double character_ems(Text character)
{
    const char byte = character.bytes[0];
    if (character.length > 1)
        return text_width(character) == 2 ? 1 : 0.62 * (double)text_width(character);
    return strchr("ijlft.,:;'()[]/ -", byte) ? 0.34
           : strchr("mwMW%@", byte)          ? 0.92
           : byte >= 'A' && byte <= 'Z'      ? 0.72
                                             : 0.58;
}

/* How many bytes fit. */
static size_t fitting(Text text, double ems)
{
    size_t length = 0;
    while (length < text.length) {
        const Text character = first_character(text_after(text, length));
        ems -= character_ems(character);
        if (ems < -1e-6)
            break;
        length += character.length;
    }
    return length;
}

double markup_width(Text text)
{
    double ems = 0;
    for (; text.length; text = text_after(text, first_character(text).length))
        ems += character_ems(first_character(text));
    return ems;
}

void markup_add_fitted(Buffer *markup, Text text, double ems)
{
    if (fitting(text, ems) == text.length) {
        markup_add(markup, text);
        return;
    }
    const double room = ems - 1;
    markup_add(markup, (Text){text.bytes, fitting(text, 0.6 * room)});
    buffer_add(markup, text_of("…"));
    markup_add(markup, text_after(text, fitting(text, markup_width(text) - 0.4 * room + 0.5)));
}

size_t markup_first_line(Text text, double ems)
{
    const size_t most = fitting(text, ems);
    for (size_t end = most; most < text.length && end > most / 2; end--)
        if (text.bytes[end] == ' ' || text.bytes[end - 1] == '_')
            return end;
    return most;
}
