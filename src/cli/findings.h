/* What `check` has found, in each of its formats, and the columns that it shares with `predict`. */
#ifndef BGO_CLI_FINDINGS_H
#define BGO_CLI_FINDINGS_H

#include "cli/command.h"
#include "diagnose/assessment.h"
#include "diagnose/predictor.h"

/* Of one outcome. */
typedef struct {
    const Study *study;
    const Options *options;
    const Goal *goal;
    Assessment assessment;
    Buffer verdict;
    double *importance;
    size_t *order; /* of the features, the most important first */
} Findings;

/* These take the findings of every outcome. The first writes a page to read, JSON, or rows. */
bool write_findings(const Destination *destination, const Findings *findings, Error *error);

/* Each result beside its cross-validated prediction, in the order of the file. */
bool write_residuals(const Destination *destination, const Findings *findings, Error *error);

/* Adds the names of a prediction's columns, which differ from the samples' and the carried ones.
 * `target` is NULL for the one target of a campaign. */
void name_prediction(NameList *header, const char *target, Names sampled, Names carried);

/* NaN is empty. */
void pen_prediction(Pen *pen, Prediction prediction);

#endif
