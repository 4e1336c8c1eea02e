/* What `check` has found, in each of its formats. */
#ifndef BGO_CLI_FINDINGS_H
#define BGO_CLI_FINDINGS_H

#include "diagnose/assessment.h"
#include "search/problem.h"
#include "table/writer.h"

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

#endif
