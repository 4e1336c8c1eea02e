#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "platform/output.h"
#include "report/report.h"

static bool write_plots(const Invocation *invocation, const Report *report, Error *error)
{
    const char *folder = invocation->options.plots;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return FAIL(error, STATUS_DATA, "cannot make the folder %s: %s", folder, strerror(errno));
    Buffer path = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < report->names.count; i++) {
        path.length = 0;
        buffer_format(&path, "%s/%s", folder, report->names.items[i]);
        ok = invocation_check_output(invocation, path.bytes, error) &&
             output_save(path.bytes, buffer_text(&report->charts[i].svg), error);
    }
    buffer_release(&path);
    return ok;
}

static bool has_place_for_page(const Options *options)
{
    return options->output.path || !isatty(STDOUT_FILENO);
}

static bool present(const Invocation *invocation, const Suggestions *suggestions, Error *error)
{
    const Options *options = &invocation->options;
    Report report = {.study = invocation->study,
                     .problem = invocation->problem,
                     .strategy = &options->strategy,
                     .suggestions = suggestions,
                     .together = options->batch > 1,
                     .runtime = invocation->runtime};
    bool ok = report_make(&report, error);
    if (ok && strstr(report.page.bytes, MARKUP_UNKNOWN))
        runtime_warn(invocation->runtime, "some text is not UTF-8 and cannot be shown; name its "
                                          "encoding, as in --encoding windows-1252");
    ok = ok && (!options->plots || write_plots(invocation, &report, error)) &&
         (!has_place_for_page(options) ||
          output_save(options->output.path, buffer_text(&report.page), error));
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
