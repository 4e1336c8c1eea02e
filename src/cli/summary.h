/* The short account of a run that a terminal shows. */
#ifndef BGO_CLI_SUMMARY_H
#define BGO_CLI_SUMMARY_H

#include "cli/console.h"
#include "search/problem.h"
#include "search/search.h"

/* Each column's role, and the reason for it. */
void summarise_schema(Console *console, const Schema *schema);

/* The samples, and which columns are used and as what. */
void summarise_study(Console *console, const Study *study);

/* The best result, how well the model fits, and whether it is time to stop. */
void summarise_search(Console *console, const Study *study, const Suggestions *suggestions,
                      const Runtime *runtime);

#endif
