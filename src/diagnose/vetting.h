/* Holds candidates against what a predictor's samples showed, before anything is predicted. */
#ifndef BGO_DIAGNOSE_VETTING_H
#define BGO_DIAGNOSE_VETTING_H

#include "diagnose/predictor.h"

/* Each feature's column in the surveyed sheet, as an allocated array; NULL if any cell could be
 * misread. Of the settings, `ignored` excuses a column that the model lacks and `categorical` a
 * label that looks like another. */
size_t *vet_candidates(const Predictor *predictor, const Sheet *sheet,
                       const ColumnSettings *settings, const Runtime *runtime, Error *error);

#endif
