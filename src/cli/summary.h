/* The short account of a run that a terminal shows. */
#ifndef BGO_CLI_SUMMARY_H
#define BGO_CLI_SUMMARY_H

#include "cli/console.h"
#include "search/search.h"
#include "search/study.h"

/* The samples, and which columns are used and as what. */
void summarise_study(Console *console, const Study *study);

/* The best result, how well the model fits, and whether it is time to stop. */
void summarise_search(Console *console, const Study *study, const Suggestions *suggestions,
                      const Runtime *runtime);

#endif
