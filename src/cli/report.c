#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/listing.h"
#include "platform/output.h"
#include "report/markup.h"
#include "report/page.h"

/* In ems. */
static const double longest_cell = 150;

static void add_cell(Buffer *table, const char *tag, Text text, bool is_number)
{
    buffer_format(table, "<%s%s>", tag, is_number ? " class=\"n\"" : "");
    markup_add_fitted(table, text, longest_cell);
    buffer_format(table, "</%s>", tag);
}

/* A column is aligned, heading and all, as its first cell is. */
static void add_row(Buffer *table, const Listing *listing, const Cells *cells, size_t row,
                    bool as_heading)
{
    const Study *study = listing->study;
    const char *tag = as_heading ? "th" : "td";
    const Numeral rank = number_format((double)row + 1, USUAL_DIGITS);
    buffer_format(table, "<tr>");
    add_cell(table, tag, text_of(as_heading ? listing->rank : rank.text), true);
    for (size_t column = 0; column < study->candidate_names.count; column++) {
        const Text cell = cells_at(cells, column);
        add_cell(table, tag, as_heading ? text_of(study->candidate_names.items[column]) : cell,
                 !isnan(value_of(cell)));
    }
    for (size_t added = 0; listing->rows->details && added < listing->added_count; added++) {
        Numeral numeral;
        bool is_number = false;
        const Text cell = listing_cell(listing, row, added, &numeral, &is_number);
        const size_t spread = listing->added[added].spread;
        if (is_number)
            numeral = brief_estimate(
                strtod(numeral.text, NULL),
                spread == NOT_FOUND ? HUGE_VAL : ranking_details(listing->rows, row)[spread]);
        add_cell(table, tag,
                 as_heading  ? text_of(listing->added[added].name)
                 : is_number ? text_of(numeral.text)
                             : cell,
                 is_number);
    }
    buffer_format(table, "</tr>\n");
}

static bool tabulate(Buffer *table, const ReportData *report, Error *error)
{
    const Ranking *rows = &report->suggestions->rows;
    Listing listing = listing_new(report->study, report->suggestions);
    Cells cells = {0};
    bool ok = source_check_unchanged(report->study->candidate_table->source, error);
    for (size_t row = 0; ok && row < report_listed(report); row++) {
        ok = study_read_cells(report->study, rows->entries[row].id, &cells, error);
        if (row == 0) {
            buffer_format(table, "<div class=\"rows\"><table>\n<thead>");
            add_row(table, &listing, &cells, row, true);
            buffer_format(table, "</thead>\n<tbody>\n");
        }
        add_row(table, &listing, &cells, row, false);
    }
    buffer_format(table, "</tbody>\n</table></div>\n");
    cells_release(&cells);
    listing_release(&listing);
    return ok;
}

static bool write_plots(const Invocation *invocation, const FigureList *figures, Error *error)
{
    const char *folder = invocation->options.plots;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return FAIL(error, STATUS_DATA, "cannot make the folder %s: %s", folder, strerror(errno));
    Buffer path = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < figures->count; i++) {
        path.length = 0;
        buffer_format(&path, "%s/%s", folder, figures->figures[i].name.bytes);
        ok = invocation_check_output(invocation, path.bytes, error) &&
             output_save(path.bytes, buffer_text(&figures->figures[i].svg), error);
    }
    buffer_release(&path);
    return ok;
}

static bool has_place_for_page(const Options *options)
{
    return options->output.path || !isatty(STDOUT_FILENO);
}

static bool publish(const Invocation *invocation, const ReportData *report, Text table,
                    Error *error)
{
    const Options *options = &invocation->options;
    FigureList figures = {0};
    Buffer page = {0};
    figures_draw(&figures, report);
    page_write(&page, report, &figures, table);
    if (strstr(page.bytes, MARKUP_UNKNOWN))
        runtime_warn(invocation->runtime, "some text is not UTF-8 and cannot be shown; name its "
                                          "encoding, as in --encoding windows-1252");
    const bool ok = (!options->plots || write_plots(invocation, &figures, error)) &&
                    (!has_place_for_page(options) ||
                     output_save(options->output.path, buffer_text(&page), error));
    buffer_release(&page);
    figures_release(&figures);
    return ok;
}

static bool present(const Invocation *invocation, const Suggestions *suggestions, Error *error)
{
    const Options *options = &invocation->options;
    ReportData report = {.study = invocation->study,
                         .problem = invocation->problem,
                         .strategy = &options->strategy,
                         .suggestions = suggestions,
                         .together = options->batch > 1,
                         .runtime = invocation->runtime};
    Buffer table = {0};
    const bool ok = tabulate(&table, &report, error) && report_gather(&report, error) &&
                    publish(invocation, &report, buffer_text(&table), error);
    buffer_release(&table);
    report_release(&report);
    return ok;
}

static bool run(Invocation *invocation, Error *error)
{
    const Options *options = &invocation->options;
    if (!has_place_for_page(options) && !options->plots)
        return FAIL(error, STATUS_USAGE, "the report is a web page; name its file: -o report.html");
    return suggest_and_present(invocation, present, error);
}

const Command report_command = {
    .name = "report",
    .summary = "Show the suggestions and the model behind them, as a page with plots",
    .usage = "SAMPLES [CANDIDATES] GOAL [OPTION...]",
    .examples = "  bgo report runs.csv candidates.csv --maximize yield -o report.html\n"
                "  bgo report plan.csv --maximize yield --batch 8 -o report.html --plots figures\n",
    .bit = FOR_REPORT,
    .most_operands = 2,
    .run = run};
