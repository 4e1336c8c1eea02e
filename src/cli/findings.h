/* What `check` has found, in each of its formats, and the columns that it shares with `predict`. */
#ifndef BGO_CLI_FINDINGS_H
#define BGO_CLI_FINDINGS_H

#include "cli/command.h"
#include "diagnose/assessment.h"
#include "diagnose/predictor.h"

/* Of one outcome. */
typedef struct {
    const Study *study;
    size_t folds; /* 0 for one setting at a time */
    double level;
    Assessment assessment;
    double *importance;
    size_t *order; /* of the features, the most important first */
} Findings;

/* A page to read, JSON, or rows of CSV or TSV. */
bool write_findings(const Destination *destination, const Findings *findings, size_t count,
                    const Runtime *runtime, Error *error);

/* Each result beside its cross-validated prediction, in the order of the file. */
bool write_residuals(const Destination *destination, const Findings *findings, size_t count,
                     const Runtime *runtime, Error *error);

/* Adds the names of a prediction's columns, which differ from the samples' and the carried ones.
 * `target` is NULL for the one target of a campaign. */
void name_prediction(NameList *header, const char *target, Names sampled, Names carried);

/* NaN is empty. */
void pen_prediction(Pen *pen, Prediction prediction);

#endif
