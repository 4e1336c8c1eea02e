/* What the figures share: their names, styles and captions. */
#include <utf8proc.h>

#include "report/report.h"

enum { LONGEST_NAME_PART = 60, MANY_SAMPLES = 120 };

/* Letters and digits of any script; runs of anything else become one hyphen. */
static void add_name_part(Buffer *name, const char *part)
{
    const size_t end = name->length + LONGEST_NAME_PART;
    bool apart = true;
    for (Text rest = text_of(part ? part : ""); rest.length && name->length < end;) {
        uint32_t code = 0;
        const size_t length = text_decode(rest, &code);
        const bool kept = length && strchr("LMN", *utf8proc_category_string((int32_t)code));
        if (kept)
            buffer_format(name, "%s%.*s", apart ? "-" : "", (int)length, rest.bytes);
        apart = !kept;
        rest = text_after(rest, MAX(length, 1));
    }
}

Chart *report_add_figure(Report *report, const char *kind, const char *subject, const char *detail)
{
    Buffer name = {0};
    buffer_add(&name, text_of(kind));
    add_name_part(&name, subject);
    add_name_part(&name, detail);
    const size_t stem = name.length;
    buffer_format(&name, ".svg");
    for (size_t copy = 2; text_is_among(buffer_text(&name), names_of(&report->names)); copy++) {
        name.length = stem;
        buffer_format(&name, "-%zu.svg", copy);
    }
    name_list_take(&report->names, name.bytes);
    const size_t count = report->names.count;
    report->charts = reserve(report->charts, &report->capacity, count, sizeof(Chart));
    report->charts[count - 1] = (Chart){0};
    return &report->charts[count - 1];
}

Style style_of_suggestion(const Report *report, size_t rank)
{
    const bool exists = rank < report_listed(report);
    return rank ? (Style){SHAPE_DIAMOND, ORANGE, exists ? "other suggestions" : NULL}
                : (Style){SHAPE_STAR, RED, exists ? "suggestion 1" : NULL};
}

Style style_of_samples(const Report *report, const char *colour, const char *text)
{
    return (Style){report->study->samples.count > MANY_SAMPLES ? SHAPE_SMALL_DOT : SHAPE_DOT,
                   colour, text};
}

Style key_class(Chart *chart, const Report *report, size_t class, Shape shape)
{
    const Goal *goal = &report->study->goals.items[0];
    const char *name = report->listing.classes.items[class];
    if (goal->aim == AIM_CONTOUR)
        name = chart_format(chart, "%s %.10g", name, goal->value);
    return chart_key(chart, (Style){shape, series_colour(class), name});
}

Style style_of_levels(const Goal *goal)
{
    if (aim_has_value(goal->aim))
        return (Style){SHAPE_DASHES, INK, goal->aim == AIM_MATCH ? "aim" : "boundary"};
    return (Style){SHAPE_DASHES, INK, goal_is_limited(goal) ? "limit" : NULL};
}

void draw_levels(Chart *chart, const Goal *goal)
{
    for (size_t i = 0; i < GOAL_LEVELS; i++) {
        const double level = goal_level(goal, i);
        if (isfinite(level))
            chart_segment(chart, style_of_levels(goal), chart->x.low, level, chart->x.high, level);
    }
}

void caption_subsample(Chart *chart, size_t count)
{
    if (count > MOST_MARKED)
        buffer_format(&chart->caption, " A random %d of the %zu samples are marked.", MOST_MARKED,
                      count);
}

void caption_winsorised(Chart *chart, const Report *report, size_t outcome)
{
    const OutcomeModel *model = report_outcome_model(report, outcome);
    if (model && model->winsorised)
        buffer_format(&chart->caption, " A triangle points to a result beyond the frame.");
}
