#include "cli/listing.h"

#include <stdlib.h>

#include "space/added.h"

enum { ROWS_PER_PIECE = 512, MANY_ROWS = 2000, MOST_ADDED = 2 * MOST_OUTCOMES + 4 };

typedef struct {
    const Study *study;
    const Goals *goals;
    const Ranking *rows;
    const char **header;
    size_t width;
    char *added[MOST_ADDED];
    size_t added_count;
} Listing;

static void add_column(Listing *listing, const char *name)
{
    const Study *study = listing->study;
    char *chosen = listing->added[listing->added_count++] =
        added_name(name, study->sample_table->columns, study->candidate_table->columns);
    listing->header[listing->width++] = chosen;
}

static void make_header(Listing *listing)
{
    const Table *table = listing->study->candidate_table;
    listing->header = allocate(table->width + MOST_ADDED, sizeof *listing->header);
    add_column(listing, "rank");
    for (size_t column = 0; column < table->width; column++)
        listing->header[listing->width++] = record_cell(&table->header, column).bytes;
    add_column(listing, "mean");
    add_column(listing, "std");
    add_column(listing, "score");
}

static void write_predictions(const Listing *listing, size_t index, Pen *pen)
{
    const Ranking *rows = listing->rows;
    const double *details = ranking_details(rows, index);
    double spread = HUGE_VAL;
    for (size_t outcome = 0; outcome < listing->goals->count; outcome++) {
        const double *own = details + outcome * DETAILS_PER_OUTCOME;
        const double mean = rows->details ? own[DETAIL_MEAN] : (double)NAN;
        const double std = rows->details ? own[DETAIL_STD] : (double)NAN;
        pen_number(pen, mean, number_digits(mean, std));
        pen_number(pen, std, USUAL_DIGITS);
        spread = listing->goals->count == 1 ? std : spread;
    }
    const double score = rows->entries[index].key;
    pen_number(pen, score, number_digits(score, spread));
}

static bool write_piece(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    const Listing *listing = job;
    const Table *table = listing->study->candidate_table;
    const size_t end = MIN((piece + 1) * ROWS_PER_PIECE, listing->rows->count);
    Record record = {0};
    bool ok = true;
    for (size_t index = piece * ROWS_PER_PIECE; ok && index < end; index++) {
        ok = table_record(table, listing->rows->entries[index].id, &record, worker->error);
        pen_count(pen, index + 1);
        for (size_t column = 0; column < table->width; column++)
            pen_text(pen, record_cell(&record, column));
        write_predictions(listing, index, pen);
        pen_end_row(pen);
    }
    record_release(&record);
    return ok;
}

bool write_suggestions(const Destination *destination, const Study *study, const Goals *goals,
                       const Ranking *rows, const Runtime *runtime, Error *error)
{
    const Table *table = study->candidate_table;
    Destination styled = *destination;
    destination_imitate(&styled, &table->dialect, table->header.count,
                        &study->sample_table->dialect);
    Listing listing = {.study = study, .goals = goals, .rows = rows};
    make_header(&listing);
    const bool many = rows->count > MAX(MANY_ROWS, table->row_count / 20);
    const bool ok = (!many || source_hold(table->source, error)) &&
                    source_check_unchanged(table->source, error) &&
                    write_rows(&styled, (Names){listing.header, listing.width},
                               round_up(rows->count, ROWS_PER_PIECE) / ROWS_PER_PIECE, write_piece,
                               &listing, runtime, error);
    for (size_t i = 0; i < listing.added_count; i++)
        free(listing.added[i]);
    free(listing.header);
    return ok;
}
