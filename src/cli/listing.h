/* Suggestions as rows: the rank, each candidate's own cells, and what the model says of it. */
#ifndef BGO_CLI_LISTING_H
#define BGO_CLI_LISTING_H

#include "search/problem.h"
#include "table/writer.h"

enum { MOST_ADDED = 2 * MOST_OUTCOMES + 5 };

/* One of the columns after the candidate's cells. */
typedef struct {
    char *name;
    size_t detail; /* an index into an entry's details, or NOT_FOUND for the score */
    size_t spread; /* the detail that says how many digits matter, or NOT_FOUND */
} AddedColumn;

typedef struct {
    const Study *study;
    const Ranking *rows;
    char *rank;
    AddedColumn added[MOST_ADDED];
    size_t added_count;
    Buffer class_names[MOST_CLASSES];
    size_t class_count;
} Listing;

Listing listing_new(const Study *study, const Suggestions *suggestions);
void listing_release(Listing *listing);

/* The text of an added cell, and whether it is a number. `numeral` holds it if so. */
Text listing_cell(const Listing *listing, size_t row, size_t added, Numeral *numeral,
                  bool *is_number);

bool write_suggestions(const Destination *destination, const Study *study,
                       const Suggestions *suggestions, const Runtime *runtime, Error *error);

#endif
