/* Writes suggestions: the rank, each candidate's own cells, and what the model says of it. */
#ifndef BGO_CLI_LISTING_H
#define BGO_CLI_LISTING_H

#include "search/search.h"
#include "search/study.h"
#include "table/writer.h"

bool write_suggestions(const Destination *destination, const Study *study, const Goals *goals,
                       const Ranking *rows, const Runtime *runtime, Error *error);

#endif
