/* All that a report knows about a campaign, gathered before anything is drawn. */
#ifndef BGO_REPORT_DOSSIER_H
#define BGO_REPORT_DOSSIER_H

#include "assess/assessment.h"
#include "report/dial.h"

/* These keep a report's size from growing with its inputs. */
enum { MOST_LISTED = 100, MOST_MARKED = 600, MOST_DIALS = 12 };

/* What is known of one measured column. */
typedef struct {
    Assessment assessment; /* with no `fitted.response` if there are too few settings */
    Margin margin;
    double *importance; /* NULL with no model */
} Chapter;

/* It points into itself, so do not copy it. */
typedef struct {
    const Study *study;
    const Strategy *strategy;
    const Suggestions *suggestions;
    bool together; /* the suggestions are a batch */
    const Runtime *runtime;

    Outset outset;
    const Belief *belief; /* the outset's; NULL with too few results */
    Chapter chapters[MOST_OUTCOMES];
    Dial dials[MOST_DIALS]; /* the most important features first */
    size_t dial_count;
    size_t *front, front_count; /* as from pareto_samples; none for a boundary */
    Buffer class_names[MOST_CLASSES];
    size_t class_count; /* of a boundary */
} Dossier;

/* Set the members up to `runtime`, and zero the rest. Release it also after a failure. */
bool dossier_gather(Dossier *dossier, Error *error);
void dossier_release(Dossier *dossier);

static inline size_t dossier_listed(const Dossier *dossier)
{
    return MIN(dossier->suggestions->rows.count, MOST_LISTED);
}

/* NULL if the outcome has no model of a number. */
const Response *dossier_response(const Dossier *dossier, size_t outcome);

/* Spans an outcome's results, except absurd ones, and the values that they are compared with. */
Ruler dossier_ruler(const Dossier *dossier, size_t outcome);

/* The point through which slices are cut: the first suggestion or else the best sample at which
 * both features are active. NULL if there is none. Appends a sentence that says where it is. */
const double *dossier_anchor(const Dossier *dossier, const Dial *first, const Dial *second,
                             Buffer *caption);

/* The acquisition's scores of a block. */
void dossier_scores(const Dossier *dossier, const Outlook *outlook, double *scores);

#endif
