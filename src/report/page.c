#include "report/page.h"

#include "report/markup.h"

enum { MOST_SUSPECTS = 20, MOST_NAMED = 40 };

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

static void add_aim(Buffer *page, const Goal *goal, bool first)
{
    static const char *const verbs[] = {[AIM_MAXIMIZE] = "maximize",
                                        [AIM_MINIMIZE] = "minimize",
                                        [AIM_MATCH] = "bring",
                                        [AIM_CONTOUR] = "map where",
                                        [AIM_LABELS] = "map"};
    const char *verb = verbs[goal->aim];
    markup_format(page, "%s%c%s %s", first ? "" : ", ", first ? *verb - 'a' + 'A' : *verb, verb + 1,
                  goal->name);
    if (aim_has_value(goal->aim))
        markup_format(page, " %s %.10g", goal->aim == AIM_MATCH ? "to" : "crosses", goal->value);
}

static void add_goals(Buffer *page, const Goals *goals)
{
    for (size_t i = 0; i < goals->objectives; i++) {
        add_aim(page, &goals->items[i], i == 0);
        if (goals->seeking == SEEK_COMPROMISE)
            markup_format(page, " (weight %.2g)", goals->items[i].weight);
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

static const char *file_name(const Table *table)
{
    const char *slash = strrchr(table->name, '/');
    return slash ? slash + 1 : table->name;
}

static void add_best(Buffer *page, const ReportData *report)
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
static void add_cautions(Buffer *page, const ReportData *report)
{
    for (size_t outcome = 0; outcome < report->study->goals.count; outcome++) {
        const Assessment *assessment = &report->outcomes[outcome].assessment;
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

static void add_summary(Buffer *page, const ReportData *report)
{
    static const char *const states[] = {"measured", "running", "failed"};
    const Study *study = report->study;
    buffer_format(page, "<dl>\n<dt>Samples</dt><dd>");
    for (SampleState state = SAMPLE_MEASURED; state <= SAMPLE_FAILED; state++)
        if (state == SAMPLE_MEASURED || samples_count_in(&study->samples, state))
            buffer_format(page, "%zu %s, ", samples_count_in(&study->samples, state),
                          states[state]);
    markup_format(page, "in %s", file_name(study->sample_table));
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

static void add_suggestions(Buffer *page, const ReportData *report, Text table)
{
    const Suggestions *suggestions = report->suggestions;
    buffer_format(page, "<h2>What to run next</h2>\n<p>%s",
                  !suggestions->rows.count ? "Nothing is left that is worth running."
                  : !report->models        ? "These fill the space evenly, for a first model."
                  : report->together       ? "These are best run together."
                                           : "Each is ranked on its own merit.");
    if (suggestions->rows.count > MOST_LISTED)
        buffer_format(page, " The first %d of %zu are shown.", MOST_LISTED,
                      suggestions->rows.count);
    buffer_format(page, "</p>\n");
    if (suggestions->rows.count)
        buffer_add(page, table);
}

static void add_suspects(Buffer *page, const ReportData *report, const Assessment *assessment)
{
    if (assessment->suspect_count == 0)
        return;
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

static void add_verdicts(Buffer *page, const ReportData *report)
{
    const Goals *goals = &report->study->goals;
    for (size_t outcome = 0; outcome < goals->count; outcome++) {
        const Assessment *assessment = &report->outcomes[outcome].assessment;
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
        add_suspects(page, report, assessment);
        buffer_format(page, "</p>\n");
        buffer_release(&verdict);
    }
}

static void add_topic(Buffer *page, const ReportData *report, const FigureList *figures,
                      Topic topic)
{
    static const char *const headings[TOPICS] = {"Results so far", "Can the model be trusted?",
                                                 "The effect of each feature", "Where to look",
                                                 "The design"};
    const Figure *end = figures->figures + figures->count;
    bool wanted = topic == TOPIC_FIT && report->models;
    for (const Figure *figure = figures->figures; figure != end; figure++)
        wanted |= figure->topic == topic;
    if (!wanted)
        return;
    buffer_format(page, "<h2>%s</h2>\n", headings[topic]);
    if (topic == TOPIC_FIT)
        add_verdicts(page, report);
    if (topic == TOPIC_EFFECTS && report_outcome_model(report, 0) &&
        report->study->schema.feature_count > 1)
        buffer_format(page,
                      "<p>The interval is for a new measurement. The results were taken at "
                      "other values of the other features, so they need not lie in it.</p>\n");
    if (topic == TOPIC_MAPS && report->study->schema.feature_count > 2)
        buffer_format(page,
                      "<p>These are slices along the two most important features. Experiments "
                      "are marked whatever their other features are.</p>\n");
    buffer_format(page, "<div class=\"figures\">\n");
    for (const Figure *figure = figures->figures; figure != end; figure++) {
        if (figure->topic != topic)
            continue;
        buffer_format(page, "<figure>\n%s<figcaption>", figure->svg.bytes);
        markup_add(page, buffer_text(&figure->caption));
        buffer_format(page, "</figcaption>\n</figure>\n");
    }
    buffer_format(page, "</div>\n");
}

void page_write(Buffer *page, const ReportData *report, const FigureList *figures, Text table)
{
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
    add_suggestions(page, report, table);
    for (Topic topic = 0; topic < TOPICS; topic++)
        add_topic(page, report, figures, topic);
    buffer_format(
        page, "<footer>Made by bgo " BGO_VERSION ", with seed %zu.</footer>\n</body>\n</html>\n",
        report->strategy->seed);
    buffer_release(&title);
}
