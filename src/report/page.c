/* The report as one HTML page. */
#include <ctype.h>
#include <stdlib.h>

#include "report/report.h"

enum { MOST_SUSPECTS = 20, MOST_NAMED = 40 };

/* In ems. */
static const double longest_cell = 150;

static const char style[] =
    "body{font:16px/1.45 Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:1080px;"
    "margin:2em auto;padding:0 1em;overflow-wrap:break-word}"
    "h1{font-size:1.6em;line-height:1.25}"
    "h2{font-size:1.25em;margin:1.8em 0 .6em;border-bottom:1px solid #ccc;break-after:avoid}"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.2em "
    "1.2em}dt{color:#555}dd{margin:0}"
    ".rows{overflow-x:auto}table{border-collapse:collapse;font-size:.92em}"
    "th,td{padding:.25em .7em;text-align:left}th{border-bottom:1px solid "
    "#222;vertical-align:bottom}"
    "tbody tr:nth-child(even){background:#f4f4f4}.n{text-align:right}"
    ".figures{display:flex;flex-wrap:wrap;gap:1.5em 2em}"
    "figure{margin:0;width:520px;max-width:100%;break-inside:avoid}svg{max-width:100%;height:auto}"
    "figcaption,footer{font-size:.85em;color:#555}footer{margin-top:3em}";

static void add_goals(Buffer *page, const Goals *goals)
{
    static const char *const verbs[] = {[AIM_MAXIMIZE] = "maximize",
                                        [AIM_MINIMIZE] = "minimize",
                                        [AIM_MATCH] = "bring",
                                        [AIM_CONTOUR] = "map where",
                                        [AIM_LABELS] = "map"};
    for (const Goal *goal = goals->items; goal < goals->items + goals->objectives; goal++) {
        const char *verb = verbs[goal->aim];
        const bool first = goal == goals->items;
        markup_format(page, "%s%c%s %s", first ? "" : ", ", first ? toupper(*verb) : *verb,
                      verb + 1, goal->name);
        if (aim_has_value(goal->aim))
            markup_format(page, " %s %.10g", goal->aim == AIM_MATCH ? "to" : "crosses",
                          goal->value);
        if (goals->seeking == SEEK_COMPROMISE)
            markup_format(page, " (weight %.2g)", goal->weight);
    }
    const char *joint = ", with ";
    for (const Goal *goal = goals->items; goal < goals->items + goals->count; goal++) {
        if (!goal_is_limited(goal))
            continue;
        if (isfinite(goal->low) && isfinite(goal->high))
            markup_format(page, "%s%s from %.10g to %.10g", joint, goal->name, goal->low,
                          goal->high);
        else
            markup_format(page, "%s%s %s %.10g", joint, goal->name, isfinite(goal->low) ? "≥" : "≤",
                          isfinite(goal->low) ? goal->low : goal->high);
        joint = " and ";
    }
}

static void add_best(Buffer *page, const Report *report)
{
    const Study *study = report->study;
    if (study->goals.seeking == SEEK_BOUNDARY || !samples_count_results(&study->samples, 0))
        return;
    buffer_format(page, "<dt>Best so far</dt><dd>");
    if (report->front_count == 0) {
        buffer_format(page, "no sample is known to meet every condition yet");
    } else if (study->goals.objectives > 1) {
        buffer_format(page, "%zu on the Pareto front", report->front_count);
    } else {
        const Sample *best = &study->samples.items[report->front[0]];
        for (size_t i = 0; i < study->goals.count; i++)
            markup_format(page, "%s = %.10g, ", study->goals.items[i].name, best->results[i]);
        buffer_format(page, "in line %zu", table_line(study->sample_table, best->row));
    }
    buffer_format(page, "</dd>\n");
}

/* What must be known before the suggestions are read. */
static void add_cautions(Buffer *page, const Report *report)
{
    for (size_t outcome = 0; outcome < report->study->goals.count; outcome++) {
        const Assessment *assessment = &report->assessments[outcome];
        const char *name = report->study->goals.items[outcome].name;
        const bool poor = assessment->fitted && assessment->accuracy.r_squared <= 0;
        if (!poor && !assessment->suspect_count)
            continue;
        buffer_format(page, "<dt><b>Caution</b></dt><dd>");
        if (assessment->suspect_count)
            markup_format(page, "%s may have a typing error in line %zu", name,
                          table_line(report->study->sample_table, assessment->suspects[0].id));
        else
            markup_format(page, "the model predicts %s no better than the average yet", name);
        buffer_format(page, " (see below)</dd>\n");
    }
}

static void add_summary(Buffer *page, const Report *report)
{
    static const char *const states[] = {"measured", "running", "failed"};
    const Study *study = report->study;
    buffer_format(page, "<dl>\n<dt>Samples</dt><dd>");
    for (SampleState state = SAMPLE_MEASURED; state <= SAMPLE_FAILED; state++)
        if (state == SAMPLE_MEASURED || samples_count_in(&study->samples, state))
            buffer_format(page, "%zu %s, ", samples_count_in(&study->samples, state),
                          states[state]);
    markup_format(page, "in %s", basename(study->sample_table->name));
    buffer_format(page, "</dd>\n<dt>Features</dt><dd>");
    for (size_t i = 0; i < MIN(study->schema.feature_count, MOST_NAMED); i++)
        markup_format(page, "%s%s", i ? ", " : "", study->schema.columns[i].name);
    if (study->schema.feature_count > MOST_NAMED)
        buffer_format(page, " and %zu more", study->schema.feature_count - MOST_NAMED);
    buffer_format(page, "</dd>\n");
    add_best(page, report);
    buffer_format(page, "<dt>Model</dt><dd>%s",
                  !report->models ? "none yet: there are too few results"
                                  : report->strategy->model.type->title);
    if (report->first_pick.scorer.acquisition)
        buffer_format(page, ", scored by %s", report->first_pick.scorer.acquisition->name);
    buffer_format(page, "</dd>\n");
    add_cautions(page, report);
    buffer_format(page, "</dl>\n");
}

/* With a `heading`, writes that in place of the text. A column is aligned as its first cell is. */
static void add_cell(Buffer *page, const char *heading, Text text, bool is_number)
{
    const char *tag = heading ? "th" : "td";
    buffer_format(page, "<%s%s>", tag, is_number ? " class=\"n\"" : "");
    markup_add_fitted(page, heading ? text_of(heading) : text, longest_cell);
    buffer_format(page, "</%s>", tag);
}

static void add_row(Buffer *page, const Report *report, size_t row, char *const *headings)
{
    const Listing *listing = &report->listing;
    buffer_format(page, "<tr>");
    add_cell(page, headings ? *headings++ : NULL,
             text_of(number_format((double)row + 1, USUAL_DIGITS).text), true);
    for (size_t column = 0; column < report->study->candidate_names.count; column++) {
        const Text cell = record_cell(&report->cells[row], column);
        add_cell(page, headings ? *headings++ : NULL, cell, !isnan(value_of(cell)));
    }
    for (size_t added = 0; listing->rows->details && added < listing->added_count; added++) {
        const AddedCell cell = listing_cell(listing, row, added);
        const Numeral brief = brief_estimate(strtod(cell.numeral.text, NULL), cell.spread);
        add_cell(page, headings ? *headings++ : NULL, text_of(cell.label ? cell.label : brief.text),
                 !cell.label);
    }
    buffer_format(page, "</tr>\n");
}

static void add_suggestions(Buffer *page, const Report *report)
{
    const Suggestions *suggestions = report->suggestions;
    const char *how =
        report->together ? "These are best run together." : "Each is ranked on its own merit.";
    if (!report->models)
        how = "These fill the space evenly, for a first model.";
    buffer_format(page, "<h2>What to run next</h2>\n<p>%s",
                  suggestions->rows.count ? how : "Nothing is left that is worth running.");
    if (suggestions->rows.count > MOST_LISTED)
        buffer_format(page, " The first %d of %zu are shown.", MOST_LISTED,
                      suggestions->rows.count);
    buffer_format(page, "</p>\n");
    if (!suggestions->rows.count)
        return;
    buffer_format(page, "<div class=\"rows\"><table>\n<thead>");
    add_row(page, report, 0, report->listing.header.items);
    buffer_format(page, "</thead>\n<tbody>\n");
    for (size_t row = 0; row < report_listed(report); row++)
        add_row(page, report, row, NULL);
    buffer_format(page, "</tbody>\n</table></div>\n");
}

static void add_suspects(Buffer *page, const Report *report, const Assessment *assessment)
{
    buffer_format(page, " Look for a typing error in ");
    for (size_t i = 0; i < MIN(assessment->suspect_count, MOST_SUSPECTS); i++) {
        const Suspect *suspect = &assessment->suspects[i];
        buffer_format(page, "%sline %zu (%.10g, where the other rows suggest %s)", i ? ", " : "",
                      table_line(report->study->sample_table, suspect->id),
                      assessment->fitted->results[suspect->row],
                      brief_estimate(suspect->expected.mean, suspect->expected.std).text);
    }
    buffer_format(page, assessment->suspect_count > MOST_SUSPECTS ? " and more." : ".");
}

static void add_verdicts(Buffer *page, const Report *report)
{
    const Goals *goals = &report->study->goals;
    for (size_t outcome = 0; outcome < goals->count; outcome++) {
        const Assessment *assessment = &report->assessments[outcome];
        const char *name = goals->items[outcome].name;
        Buffer verdict = {0};
        if (assessment->fitted)
            assessment_verdict(assessment, name, &verdict);
        else if (report_outcome_model(report, outcome))
            buffer_format(&verdict, "Too few settings have been measured to test the model of %s.",
                          name);
        else
            buffer_format(&verdict, "The model of %s, which is a label, is not cross-validated.",
                          name);
        buffer_format(page, "<p>");
        markup_add(page, buffer_text(&verdict));
        buffer_release(&verdict);
        if (assessment->fitted && assessment->suspect_count)
            add_suspects(page, report, assessment);
        buffer_format(page, "</p>\n");
    }
}

/* `introduction` is markup. Only the verdicts on the fit are worth a section with no figures. */
static void add_section(Buffer *page, Report *report, Section *draw, const char *heading,
                        const char *introduction)
{
    const size_t first = report->names.count;
    draw(report);
    if (first == report->names.count && draw != draw_fit)
        return;
    buffer_format(page, "<h2>%s</h2>\n%s<div class=\"figures\">\n", heading, introduction);
    for (size_t i = first; i < report->names.count; i++) {
        chart_end(&report->charts[i]);
        buffer_format(page, "<figure>\n%s<figcaption>", report->charts[i].svg.bytes);
        markup_add(page, buffer_text(&report->charts[i].caption));
        buffer_format(page, "</figcaption>\n</figure>\n");
    }
    buffer_format(page, "</div>\n");
}

static void add_model(Buffer *page, Report *report)
{
    static const char on_effects[] =
        "<p>The interval is for a new measurement. The results were taken at "
        "other values of the other features, so they need not lie in it.</p>\n";
    static const char on_maps[] =
        "<p>These are slices along the two most important features. Experiments "
        "are marked whatever their other features are.</p>\n";
    const size_t features = report->study->schema.feature_count;
    Buffer verdicts = {0};
    add_verdicts(&verdicts, report);
    add_section(page, report, draw_fit, "Can the model be trusted?", verdicts.bytes);
    add_section(page, report, draw_effects, "The effect of each feature",
                report_outcome_model(report, 0) && features > 1 ? on_effects : "");
    if (features > 1 || report->first_pick.scorer.acquisition)
        add_section(page, report, features > 1 ? draw_maps : draw_score_curve, "Where to look",
                    features > 2 ? on_maps : "");
    buffer_release(&verdicts);
}

void page_write(Report *report)
{
    Buffer *page = &report->page;
    Buffer title = {0};
    add_goals(&title, &report->study->goals);
    buffer_format(page,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "style-src 'unsafe-inline'\">\n"
                  "<title>%s</title>\n<style>%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
                  title.bytes, style, title.bytes);
    add_summary(page, report);
    add_suggestions(page, report);
    add_section(page, report, draw_results, "Results so far", "");
    if (report->models)
        add_model(page, report);
    else
        add_section(page, report, draw_design, "The design", "");
    buffer_format(
        page, "<footer>Made by bgo " BGO_VERSION ", with seed %zu.</footer>\n</body>\n</html>\n",
        report->strategy->seed);
    buffer_release(&title);
}
