#include "cli/findings.h"

#include <stdlib.h>

#include "platform/output.h"
#include "table/json.h"

enum { FIGURE_COUNT = 17, BAR_LENGTH = 24, FIGURE_DIGITS = 4 };

typedef struct {
    struct {
        const char *name;
        double value;
    } items[FIGURE_COUNT];
} Figures;

static Figures figures_of(const Findings *findings)
{
    const Assessment *found = &findings->assessment;
    const Accuracy *accuracy = &found->accuracy;
    const size_t folds = findings->options->folds;
    return (Figures){{{"results", (double)found->fitted->data.count},
                      {"validated", (double)found->validation.count},
                      {"settings", (double)found->validation.settings},
                      {"folds", (double)(folds ? folds : found->validation.settings)},
                      {"r2", accuracy->r_squared},
                      {"rmse", accuracy->plain.rmse},
                      {"mae", accuracy->plain.mae},
                      {"rank_correlation", accuracy->rank_correlation},
                      {"average_rmse", accuracy->plain.average_rmse},
                      {"level", findings->options->level},
                      {"plain_coverage", found->plain_coverage},
                      {"widening", found->margin.factor / found->margin.plain},
                      {"coverage", found->coverage},
                      {"noise", found->noise},
                      {"replicate_noise", found->replicate_noise},
                      {"set_aside", (double)(found->accuracy_all.count - accuracy->count)},
                      {"r2_of_all", found->accuracy_all.r_squared}}};
}

static void add_rounded(cJSON *object, const char *key, double number, int digits)
{
    json_add_number(object, key,
                    isfinite(number) ? strtod(number_format(number, digits).text, NULL) : number);
}

static cJSON *json_of(const Findings *findings)
{
    const Assessment *assessment = &findings->assessment;
    const Figures figures = figures_of(findings);
    cJSON *document = allocated(cJSON_CreateObject());
    json_add_text(document, "target", findings->goal->name);
    json_add_text(document, "model", assessment->fitted->settings.type->name);
    json_add_text(document, "verdict", findings->verdict.bytes);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        add_rounded(document, figures.items[i].name, figures.items[i].value, USUAL_DIGITS);
    cJSON *features = json_add(document, "features", cJSON_CreateArray());
    for (size_t place = 0; place < findings->study->schema.feature_count; place++) {
        cJSON *object = json_add(features, NULL, cJSON_CreateObject());
        json_add_text(object, "name", findings->study->schema.columns[findings->order[place]].name);
        add_rounded(object, "importance", findings->importance[findings->order[place]],
                    FIGURE_DIGITS);
    }
    cJSON *suspects = json_add(document, "suspects", cJSON_CreateArray());
    for (size_t i = 0; i < assessment->suspect_count; i++) {
        const Suspect *suspect = &assessment->suspects[i];
        cJSON *object = json_add(suspects, NULL, cJSON_CreateObject());
        json_add_number(object, "line",
                        (double)table_line(findings->study->sample_table, suspect->id));
        json_add_number(object, "result", assessment->fitted->results[suspect->row]);
        add_rounded(object, "expected", suspect->expected.mean,
                    number_digits(suspect->expected.mean, suspect->expected.std));
    }
    return document;
}

static bool write_json(const Findings *findings, size_t count, const char *path, Error *error)
{
    cJSON *document = count == 1 ? json_of(findings) : allocated(cJSON_CreateArray());
    for (size_t i = 0; count > 1 && i < count; i++)
        json_add(document, NULL, json_of(&findings[i]));
    const bool ok = json_save(document, path, error);
    cJSON_Delete(document);
    return ok;
}

/* Line 0 is none. */
static void write_row(Pen *pen, const char *measure, const char *column, size_t line, double value,
                      int digits)
{
    pen_text(pen, text_of(measure));
    pen_text(pen, text_of(column));
    pen_number(pen, line ? (double)line : (double)NAN, ALL_DIGITS);
    pen_number(pen, value, digits);
    pen_end_row(pen);
}

static void tabulate(Pen *pen, const Findings *findings)
{
    const Assessment *assessment = &findings->assessment;
    const char *target = findings->goal->name;
    const Figures figures = figures_of(findings);
    const char *const verdict[] = {"verdict", target, "", findings->verdict.bytes};
    for (size_t i = 0; i < COUNT_OF(verdict); i++)
        pen_text(pen, text_of(verdict[i]));
    pen_end_row(pen);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        write_row(pen, figures.items[i].name, target, 0, figures.items[i].value, USUAL_DIGITS);
    for (size_t place = 0; place < findings->study->schema.feature_count; place++)
        write_row(pen, "importance", findings->study->schema.columns[findings->order[place]].name,
                  0, findings->importance[findings->order[place]], FIGURE_DIGITS);
    for (size_t i = 0; i < assessment->suspect_count; i++) {
        const Suspect *suspect = &assessment->suspects[i];
        const size_t line = table_line(findings->study->sample_table, suspect->id);
        write_row(pen, "suspect", target, line, assessment->fitted->results[suspect->row],
                  ALL_DIGITS - 2);
        write_row(pen, "expected", target, line, suspect->expected.mean,
                  number_digits(suspect->expected.mean, suspect->expected.std));
    }
}

static void add_accuracy(const Findings *findings, Buffer *page)
{
    const Assessment *found = &findings->assessment;
    const Accuracy *accuracy = &found->accuracy;
    buffer_format(page, "%-18s%zu results at %zu settings, ", "validated", found->validation.count,
                  found->validation.settings);
    if (findings->options->folds)
        buffer_format(page, "in %zu folds\n", findings->options->folds);
    else
        buffer_format(page, "each left out in turn\n");
    if (isnan(accuracy->r_squared))
        return;
    buffer_format(page, "%-19s%.2f", "R²", accuracy->r_squared);
    if (found->accuracy_all.count > accuracy->count)
        buffer_format(page, " (%.2f with the far results, which all figures leave out)",
                      found->accuracy_all.r_squared);
    buffer_format(page, "\n%-18s%s\n", "RMSE", brief_number(accuracy->plain.rmse).text);
    buffer_format(page, "%-18s%s\n", "MAE", brief_number(accuracy->plain.mae).text);
    buffer_format(page, "%-18s%.2f\n", "rank correlation", accuracy->rank_correlation);
    buffer_format(
        page, "%-18s%g%% intervals, after calibration, contained %.0f%% of the left-out results.\n",
        "coverage", 100 * findings->options->level, 100 * found->coverage);
    buffer_format(page,
                  "%-18sThey are %.2f times as wide as the model's own, which contained %.0f%%.\n",
                  "", found->margin.factor / found->margin.plain, 100 * found->plain_coverage);
}

static void add_noise(const Assessment *found, Buffer *page)
{
    if (!isnan(found->noise))
        buffer_format(page, "%-18s%s, %s\n", "noise", brief_number(found->noise).text,
                      found->fitted->data.noise ? "as given" : "as fitted");
    if (!isnan(found->replicate_noise))
        buffer_format(page, "%-18s%s between replicates\n", isnan(found->noise) ? "noise" : "",
                      brief_number(found->replicate_noise).text);
}

static void add_importance(const Findings *findings, Buffer *page)
{
    buffer_format(page, "\nFeatures, by their share of what the model finds%s:\n",
                  findings->assessment.accuracy.r_squared > 0 ? "" : " (which may be chance)");
    for (size_t place = 0; place < findings->study->schema.feature_count; place++) {
        const double share = findings->importance[findings->order[place]];
        buffer_format(page, "  %3.0f%%  %-*.*s  ", 100 * share, BAR_LENGTH,
                      (int)lround(share * BAR_LENGTH), "########################");
        buffer_add_printable(page,
                             text_of(findings->study->schema.columns[findings->order[place]].name));
        buffer_add_byte(page, '\n');
    }
}

static void add_suspects(const Findings *findings, Buffer *page)
{
    const Assessment *assessment = &findings->assessment;
    buffer_format(page, assessment->suspect_count ? "\nResults that look like typing errors:\n"
                                                  : "\nNo result looks like a typing error.\n");
    for (size_t i = 0; i < assessment->suspect_count; i++) {
        const Suspect *suspect = &assessment->suspects[i];
        Error message;
        table_blame(findings->study->sample_table, suspect->id, findings->goal->column, &message,
                    "stands where the other rows suggest %s",
                    brief_estimate(suspect->expected.mean, suspect->expected.std).text);
        buffer_format(page, "  ");
        buffer_add_printable(page, text_of(message.message));
        buffer_add_byte(page, '\n');
    }
}

static bool write_page(const Findings *all, size_t count, const char *path, Error *error)
{
    Buffer page = {0};
    for (const Findings *findings = all; findings < all + count; findings++) {
        buffer_format(&page, findings > all ? "\n\n" : "");
        buffer_add_printable(&page, buffer_text(&findings->verdict));
        buffer_format(&page, "\n\n%-18s%s\n", "model",
                      findings->assessment.fitted->model->type->name);
        add_accuracy(findings, &page);
        add_noise(&findings->assessment, &page);
        add_importance(findings, &page);
        add_suspects(findings, &page);
    }
    const bool ok = output_save(path, buffer_text(&page), error);
    buffer_release(&page);
    return ok;
}

bool write_findings(const Destination *destination, const Findings *findings, Error *error)
{
    static const char *const header[] = {"measure", "column", "line", "value"};
    const size_t count = findings->study->goals.count;
    if (destination->format == FORMAT_TABLE)
        return write_page(findings, count, destination->path, error);
    if (destination->format == FORMAT_JSON)
        return write_json(findings, count, destination->path, error);
    Pen *pen =
        pen_open(*destination, NAMES_OF(header), findings->study->sample_table->runtime, error);
    for (size_t i = 0; i < count; i++)
        tabulate(pen, &findings[i]);
    return pen_close(pen);
}
