#include "report/gallery.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME_PART = 60, CROWD = 120 };

/* Letters and digits of any script; runs of anything else become one hyphen. */
static void add_name_part(Buffer *name, const char *part)
{
    const size_t end = name->length + LONGEST_NAME_PART;
    bool apart = true;
    for (Text rest = text_of(part ? part : ""); rest.length && name->length < end;) {
        uint32_t code = 0;
        const size_t length = text_decode(rest, &code);
        const bool kept = length && (code < 0x80 ? isalnum((int)code) : code >= 0xC0) &&
                          (code < 0x2000 || code >= 0x2070);
        if (kept)
            buffer_format(name, "%s%.*s", apart ? "-" : "", (int)length, rest.bytes);
        apart = !kept;
        rest = text_after(rest, MAX(length, 1));
    }
}

static bool is_taken(const Gallery *gallery, Text name)
{
    for (size_t i = 0; i < gallery->count; i++)
        if (text_equal_folded(buffer_text(&gallery->figures[i].name), name))
            return true;
    return false;
}

Figure *gallery_add(Gallery *gallery, Topic topic, const char *kind, const char *subject,
                    const char *detail)
{
    Buffer name = {0};
    buffer_add(&name, text_of(kind));
    add_name_part(&name, subject);
    add_name_part(&name, detail);
    const size_t stem = name.length;
    buffer_format(&name, ".svg");
    for (size_t copy = 2; is_taken(gallery, buffer_text(&name)); copy++) {
        name.length = stem;
        buffer_format(&name, "-%zu.svg", copy);
    }
    gallery->figures =
        reserve(gallery->figures, &gallery->capacity, gallery->count + 1, sizeof(Figure));
    gallery->figures[gallery->count] = (Figure){.topic = topic, .name = name};
    return &gallery->figures[gallery->count++];
}

Style style_of_suggestion(const Dossier *dossier, size_t rank)
{
    const bool exists = rank < dossier_listed(dossier);
    return rank ? (Style){SHAPE_DIAMOND, ORANGE, exists ? "other suggestions" : NULL}
                : (Style){SHAPE_STAR, RED, exists ? "suggestion 1" : NULL};
}

Style style_of_samples(const Dossier *dossier, const char *colour, const char *text)
{
    return (Style){dossier->study->samples.count > CROWD ? SHAPE_SPECK : SHAPE_DOT, colour, text};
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
            chart_rule(chart, style_of_levels(goal), chart->x.low, level, chart->x.high, level);
    }
}

void caption_crowd(Figure *figure, size_t count)
{
    if (count > MOST_MARKED)
        buffer_format(&figure->caption, " A random %d of the %zu samples are marked.", MOST_MARKED,
                      count);
}

void caption_tamed(Figure *figure, const Dossier *dossier, size_t outcome)
{
    const Response *response = dossier_response(dossier, outcome);
    if (response && response->tamed)
        buffer_format(&figure->caption, " A triangle points to a result beyond the frame.");
}

void gallery_draw(Gallery *gallery, const Dossier *dossier)
{
    const Goals *goals = &dossier->study->goals;
    for (size_t first = 0; first < goals->objectives; first++)
        for (size_t second = first + 1; second < goals->objectives; second++)
            draw_front(gallery, dossier, first, second);
    for (size_t outcome = 0; goals->seeking != SEEK_BOUNDARY && outcome < goals->objectives;
         outcome++)
        draw_progress(gallery, dossier, outcome);
    if (!dossier->belief) {
        draw_design(gallery, dossier);
        return;
    }
    for (size_t outcome = 0; outcome < goals->count; outcome++) {
        draw_parity(gallery, dossier, outcome);
        draw_importance(gallery, dossier, outcome);
        draw_effects(gallery, dossier, outcome);
    }
    if (dossier->dial_count > 1)
        draw_maps(gallery, dossier);
    else if (dossier->outset.scorer.acquisition)
        draw_score_curve(gallery, dossier);
}

void gallery_release(Gallery *gallery)
{
    for (size_t i = 0; i < gallery->count; i++) {
        buffer_release(&gallery->figures[i].name);
        buffer_release(&gallery->figures[i].caption);
        buffer_release(&gallery->figures[i].svg);
    }
    free(gallery->figures);
}
