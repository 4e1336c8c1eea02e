/* Suggestions as rows: the rank, each candidate's own cells, and what the model says of it. */
#ifndef BGO_REPORT_LISTING_H
#define BGO_REPORT_LISTING_H

#include "search/problem.h"

/* One of the columns after the candidate's cells. */
typedef struct {
    size_t detail; /* an index into an entry's details, or NOT_FOUND for the score */
    size_t spread; /* the detail that says how many digits matter, or NOT_FOUND */
} AddedColumn;

typedef struct {
    const Study *study;
    const Ranking *rows;
    NameList header;
    AddedColumn added[2 * MOST_OUTCOMES + 4];
    size_t added_count;
    NameList classes; /* of a boundary */
} Listing;

typedef struct {
    const char *label; /* NULL for a number */
    Numeral numeral;
    double spread; /* infinite if the number has none */
} AddedCell;

Listing listing_new(const Study *study, const Suggestions *suggestions);
void listing_release(Listing *listing);

/* With no model, it is an empty label. */
AddedCell listing_cell(const Listing *listing, size_t row, size_t added);

#endif
