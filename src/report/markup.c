#include "base/memory.h"
#include "report/chart.h"

void markup_add(Buffer *markup, Text text)
{
    buffer_extend(markup, 0);
    for (size_t length = 0; text.length; text = text_after(text, MAX(length, 1))) {
        uint32_t code = 0;
        length = text_decode(text, &code);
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

/* Takes the first character off the text, and returns its width in ems. */
static double take_character(Text *text)
{
    uint32_t code = 0;
    const size_t length = text_decode(*text, &code);
    const Text character = {text->bytes, MAX(length, 1)};
    *text = text_after(*text, character.length);
    if (length > 1)
        return text_width(character) == 2 ? 1 : 0.62 * (double)text_width(character);
    if (strchr("ijlft.,:;'()[]/ -", *character.bytes))
        return 0.34;
    if (strchr("mwMW%@", *character.bytes))
        return 0.92;
    return code >= 'A' && code <= 'Z' ? 0.72 : 0.58;
}

/* How many bytes fit. */
static size_t fitting(Text text, double ems)
{
    size_t length = 0;
    for (Text rest = text; rest.length && (ems -= take_character(&rest)) >= -1e-6;)
        length = text.length - rest.length;
    return length;
}

double markup_width(Text text)
{
    double ems = 0;
    while (text.length)
        ems += take_character(&text);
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
