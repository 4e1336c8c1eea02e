#include "report/figures.h"

#include <stdlib.h>
#include <utf8proc.h>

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

static bool is_taken(const FigureList *figures, Text name)
{
    for (size_t i = 0; i < figures->count; i++)
        if (text_equal_folded(buffer_text(&figures->figures[i].name), name))
            return true;
    return false;
}

Figure *figures_add(FigureList *figures, Topic topic, const char *kind, const char *subject,
                    const char *detail)
{
    Buffer name = {0};
    buffer_add(&name, text_of(kind));
    add_name_part(&name, subject);
    add_name_part(&name, detail);
    const size_t stem = name.length;
    buffer_format(&name, ".svg");
    for (size_t copy = 2; is_taken(figures, buffer_text(&name)); copy++) {
        name.length = stem;
        buffer_format(&name, "-%zu.svg", copy);
    }
    figures->figures =
        reserve(figures->figures, &figures->capacity, figures->count + 1, sizeof(Figure));
    figures->figures[figures->count] = (Figure){.topic = topic, .name = name};
    return &figures->figures[figures->count++];
}

const char *figure_text(Figure *figure, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    name_list_take(&figure->texts, text.bytes);
    return text.bytes;
}

Style style_of_suggestion(const ReportData *report, size_t rank)
{
    const bool exists = rank < report_listed(report);
    return rank ? (Style){SHAPE_DIAMOND, ORANGE, exists ? "other suggestions" : NULL}
                : (Style){SHAPE_STAR, RED, exists ? "suggestion 1" : NULL};
}

Style style_of_samples(const ReportData *report, const char *colour, const char *text)
{
    return (Style){report->study->samples.count > MANY_SAMPLES ? SHAPE_SMALL_DOT : SHAPE_DOT,
                   colour, text};
}

Style style_of_levels(const Goal *goal)
{
    return (Style){SHAPE_DASHES, INK,
                   goal->aim == AIM_MATCH     ? "aim"
                   : goal->aim == AIM_CONTOUR ? "boundary"
                   : goal_is_limited(goal)    ? "limit"
                                              : NULL};
}

void draw_levels(const Chart *chart, const Goal *goal)
{
    for (size_t i = 0; i < GOAL_LEVELS; i++) {
        const double level = goal_level(goal, i);
        if (isfinite(level))
            chart_segment(chart, style_of_levels(goal), chart->x.low, level, chart->x.high, level);
    }
}

void caption_subsample(Figure *figure, size_t count)
{
    if (count > MOST_MARKED)
        buffer_format(&figure->caption, " A random %d of the %zu samples are marked.", MOST_MARKED,
                      count);
}

void caption_winsorised(Figure *figure, const ReportData *report, size_t outcome)
{
    const OutcomeModel *model = report_outcome_model(report, outcome);
    if (model && model->winsorised)
        buffer_format(&figure->caption, " A triangle points to a result beyond the frame.");
}

void figures_draw(FigureList *figures, const ReportData *report)
{
    const Goals *goals = &report->study->goals;
    for (size_t first = 0; first < goals->objectives; first++)
        for (size_t second = first + 1; second < goals->objectives; second++)
            draw_front(figures, report, first, second);
    for (size_t outcome = 0; goals->seeking != SEEK_BOUNDARY && outcome < goals->objectives;
         outcome++)
        draw_progress(figures, report, outcome);
    if (!report->models) {
        draw_design(figures, report);
        return;
    }
    for (size_t outcome = 0; outcome < goals->count; outcome++) {
        draw_parity(figures, report, outcome);
        draw_importance(figures, report, outcome);
        draw_effects(figures, report, outcome);
    }
    if (report->axis_count > 1)
        draw_maps(figures, report);
    else if (report->first_pick.scorer.acquisition)
        draw_score_curve(figures, report);
}

void figures_release(FigureList *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        buffer_release(&figures->figures[i].name);
        buffer_release(&figures->figures[i].caption);
        buffer_release(&figures->figures[i].svg);
        name_list_release(&figures->figures[i].texts);
    }
    free(figures->figures);
}
