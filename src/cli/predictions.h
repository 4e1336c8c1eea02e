/* A table's row and a prediction for it, as `predict` and `check --residuals` write them. */
#ifndef BGO_CLI_PREDICTIONS_H
#define BGO_CLI_PREDICTIONS_H

#include "diagnose/calibration.h"
#include "table/writer.h"

/* Adds the table's headings, and four that differ from them and from the samples' columns. */
void name_predictions(NameList *header, const Table *table, Names sampled);

void pen_prediction(Pen *pen, const Table *table, const Record *record, Prediction prediction);

#endif
