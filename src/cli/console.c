#include "cli/console.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static const double first_draw_after = 1;
static const double redraw_after = 0.1;

void console_wipe(Console *console)
{
    if (console->drawn)
        fprintf(stderr, "\r%*s\r", console->drawn, "");
    console->drawn = 0;
}

__attribute__((format(printf, 3, 0))) static void print_line(Console *console, const char *lead,
                                                             const char *format, va_list arguments)
{
    Buffer text = {0};
    buffer_format_list(&text, format, arguments);
    Buffer line = {0};
    buffer_add_printable(&line, buffer_text(&text));
    console_wipe(console);
    fprintf(stderr, "%s%s\n", lead, line.bytes);
    buffer_release(&line);
    buffer_release(&text);
}

void console_message(Console *console, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(console, "bgo: ", format, arguments);
    va_end(arguments);
}

void console_note(Console *console, const char *topic, const char *format, ...)
{
    if (!console->talkative)
        return;
    char lead[32];
    snprintf(lead, sizeof lead, "%-11s ", topic);
    va_list arguments;
    va_start(arguments, format);
    print_line(console, lead, format, arguments);
    va_end(arguments);
}

/* Each step of `run` reads the same files, so a warning is given only the first time. */
static void warn(void *context, const char *message)
{
    Console *console = context;
    for (size_t i = 0; i < console->warnings.count; i++)
        if (strcmp(console->warnings.items[i], message) == 0)
            return;
    name_list_add(&console->warnings, text_of(message));
    console_message(console, "warning: %s", message);
}

/* An empty stage wipes the bar. With a share that is NaN, a mark moves along it. */
static void draw_progress(void *context, const char *stage, double share)
{
    Console *console = context;
    if (!*stage) {
        console_wipe(console);
        return;
    }
    const double now = seconds_now();
    if (now < console->next_draw)
        return;
    console->next_draw = now + redraw_after;
    char bar[BAR_WIDTH + 1] = "";
    const unsigned mark = console->ticks++ % BAR_WIDTH;
    for (unsigned i = 0; i < BAR_WIDTH; i++)
        bar[i] = (isnan(share) ? i == mark : i < share * BAR_WIDTH) ? '#' : '.';
    char percent[16] = "    ";
    if (!isnan(share))
        snprintf(percent, sizeof percent, "%3.0f%%", 100 * share);
    console->drawn = fprintf(stderr, "\r%-11s [%s] %s", stage, bar, percent) - 1;
}

Monitor console_start(Console *console, bool verbose)
{
    console->talkative = verbose || isatty(STDERR_FILENO);
    console->next_draw = seconds_now() + first_draw_after;
    return (Monitor){warn, console->talkative ? draw_progress : NULL, console};
}
