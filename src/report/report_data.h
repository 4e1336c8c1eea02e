/* All that a report knows about a campaign, gathered before anything is drawn. */
#ifndef BGO_REPORT_REPORT_DATA_H
#define BGO_REPORT_REPORT_DATA_H

#include "diagnose/assessment.h"
#include "report/feature_axis.h"
#include "report/listing.h"

/* These keep a report's size from growing with its inputs. */
enum { MOST_LISTED = 100, MOST_MARKED = 600, MOST_FEATURE_AXES = 12 };

/* What is known of one measured column. */
typedef struct {
    Assessment assessment; /* with no `fitted` if there are too few settings */
    Margin margin;
    double *importance; /* NULL with no model */
} OutcomeReport;

/* It points into itself, so do not copy it. */
typedef struct {
    const Study *study;
    const Problem *problem;
    const Strategy *strategy;
    const Suggestions *suggestions;
    bool together; /* the suggestions are a batch */
    const Runtime *runtime;

    FirstPick first_pick;
    const ModelList *models; /* those before the first pick; NULL with too few results */
    OutcomeReport outcomes[MOST_OUTCOMES];
    FeatureAxis axes[MOST_FEATURE_AXES]; /* the most important features first */
    size_t axis_count;
    size_t *front, front_count; /* as from pareto_samples; none for a boundary */
    Listing listing;
    Cells cells[MOST_LISTED]; /* of the suggestions that are listed */
} ReportData;

/* Set the members up to `runtime`, and zero the rest. Release it also after a failure. */
bool report_gather(ReportData *report, Error *error);
void report_release(ReportData *report);

static inline size_t report_listed(const ReportData *report)
{
    return MIN(report->suggestions->rows.count, MOST_LISTED);
}

/* NULL if the outcome has no model of a number. */
const OutcomeModel *report_outcome_model(const ReportData *report, size_t outcome);

/* Spans an outcome's results, but for winsorised ones, and its aim and limits. */
PlotAxis report_result_axis(const ReportData *report, size_t outcome);

/* The point through which slices are cut: the first suggestion or else the best sample at which
 * both features are active. NULL if there is none. Appends a sentence that says where it is. */
const double *report_base_point(const ReportData *report, const FeatureAxis *first,
                                const FeatureAxis *second, Buffer *caption);

/* The acquisition's scores of a block. */
void report_scores(const ReportData *report, const PosteriorList *posteriors, double *scores);

#endif
