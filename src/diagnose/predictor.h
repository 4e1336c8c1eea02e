/* A model that stands alone, and its file. bgo(5) gives the format.
 *
 * Every predictor is built from a document, whether that was read from a file or has just been
 * drawn up from the samples, so the two cannot predict differently. */
#ifndef BGO_DIAGNOSE_PREDICTOR_H
#define BGO_DIAGNOSE_PREDICTOR_H

#include <cJSON.h>

#include "diagnose/calibration.h"
#include "schema/dictionary.h"
#include "search/study.h"

enum { MODEL_VERSION = 1 };

/* What the samples showed of a feature, to hold candidates against. */
typedef struct {
    Dictionary labels;
    bool as_typed; /* labels that look alike are meant to differ */
    bool percent;  /* numbers had a percent sign */
} Usage;

/* Columns that are no features only because every sample has the same value. */
typedef struct {
    const char *name;
    Dictionary only;
} Constant;

typedef struct {
    cJSON *document; /* names point into it */
    const char *target;
    const char **columns; /* all that the samples had */
    size_t column_count;
    const char **left_out; /* those that were taken for names, notes or running numbers */
    size_t left_out_count;
    Domain domain;
    Usage *usages; /* for each feature */
    Constant *constants;
    size_t constant_count;
    OutcomeModel outcome_model; /* with no `samples` */
    Calibration calibration;
} Predictor;

/* Takes over the document, and trusts nothing in it. */
Predictor *predictor_new(cJSON *document, const Runtime *runtime, Error *error);
void predictor_free(Predictor *predictor);

/* The document for a study's first outcome. */
cJSON *model_describe(const Study *study, const StudySettings *settings, const Fitted *fitted,
                      const Calibration *calibration, const Runtime *runtime, Error *error);

/* Adds a checksum to the document, and writes it with every digit. */
bool model_save(cJSON *document, const char *path, Error *error);

/* Refuses text that is not a model, is of a later version, or does not match its checksum. */
cJSON *model_parse(Text text, Error *error);

/* Reads, parses and builds. */
Predictor *predictor_load(const char *path, const Runtime *runtime, Error *error);

#endif
