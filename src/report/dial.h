/* A feature as the axis of a chart. A position on it is a number in real units, or the index of one
 * of the labels that are shown. */
#ifndef BGO_REPORT_DIAL_H
#define BGO_REPORT_DIAL_H

#include "report/ruler.h"
#include "search/study.h"
#include "space/glossary.h"

enum { MOST_LABELS_SHOWN = 14 };

/* Its ruler points into it, so do not copy it. */
typedef struct {
    Feature *feature;
    Ruler ruler;
    Glossary glossary; /* the labels of the samples and suggestions */
    const Gloss *shown[MOST_LABELS_SHOWN];
    const char *names[MOST_LABELS_SHOWN];
    size_t width;       /* of a point */
    bool *switches_off; /* label by label, the axes that are inactive in all its samples */
} Dial;

/* Of too many labels, it shows those of the first suggestions and then the most tried. Release it
 * also after a failure. */
bool dial_open(Dial *dial, const Study *study, size_t feature, const Ranking *suggestions,
               const Runtime *runtime, Error *error);
void dial_release(Dial *dial);

/* NaN if the feature is inactive there, or has a label that is not shown. */
double dial_position(const Dial *dial, const double *point);

/* The same, but labels are scattered a little by the seed, so that marks do not hide each other. */
double dial_scattered(const Dial *dial, const double *point, uint64_t seed);

/* Moves a point along the feature. A label switches off what its samples show it to. */
void dial_turn(const Dial *dial, double position, double *point);

/* Fills in positions from end to end: `most` of them, or one for each label. Returns how many. */
size_t dial_sweep(const Dial *dial, size_t most, double *positions);

/* Appends the feature's name and its value at a point. */
void dial_describe(const Dial *dial, const double *point, Buffer *text);

#endif
