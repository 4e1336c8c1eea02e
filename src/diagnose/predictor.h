/* The fitted models of a study's outcomes, with their calibrations, and the file that holds them.
 * bgo(5) gives the format. */
#ifndef BGO_DIAGNOSE_PREDICTOR_H
#define BGO_DIAGNOSE_PREDICTOR_H

#include "data/study.h"
#include "diagnose/calibration.h"

/* Starts as {0}. Release it also after a failure. */
typedef struct {
    NameList columns; /* all that the samples had */
    NameList targets;
    bool one_target; /* any others are only limited */
    OutcomeModel models[MOST_OUTCOMES];
    Calibration calibrations[MOST_OUTCOMES];
} Predictor;

/* Fits every outcome as a search would. Fails if one has too few results to cross-validate. */
bool predictor_fit(Predictor *predictor, const Study *study, const ModelSettings *settings,
                   const Runtime *runtime, Error *error);

/* Calibrates each outcome that has no calibration yet, by leaving one setting out. */
bool predictor_calibrate(Predictor *predictor, const Runtime *runtime, Error *error);

void predictor_release(Predictor *predictor);

/* The rest is in model_file.c. */

bool predictor_save(const Predictor *predictor, const Study *study, const char *path, Error *error);

/* Refuses text that is not a model, is of a later version, or does not match its checksum. The
 * schema is the models' own: release it after them, also after a failure. */
bool predictor_parse(Predictor *predictor, Schema *schema, Text text, const Runtime *runtime,
                     Error *error);

/* The same for a file. */
bool predictor_load(Predictor *predictor, Schema *schema, const char *path, const Runtime *runtime,
                    Error *error);

#endif
