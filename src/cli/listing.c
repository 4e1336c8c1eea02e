#include "cli/listing.h"

#include <stdlib.h>

#include "schema/added.h"

enum { ROWS_PER_PIECE = 512, ROWS_AHEAD = 4, MANY_ROWS = 2000 };

static char *name_for(const Study *study, const char *target, const char *name)
{
    return added_name(target, name, study->sample_table->columns, study->candidate_names);
}

static void add_column(Listing *listing, const char *target, const char *name, size_t detail,
                       size_t spread)
{
    listing->added[listing->added_count++] =
        (AddedColumn){name_for(listing->study, target, name), detail, spread};
}

static void add_columns(Listing *listing, const Goals *goals)
{
    for (size_t outcome = goals->items[0].aim == AIM_LABELS; outcome < goals->count; outcome++) {
        const char *target = goals_prefix(goals, outcome);
        add_column(listing, target, "mean", detail_mean(outcome), detail_std(outcome));
        add_column(listing, target, "std", detail_std(outcome), NOT_FOUND);
    }
    if (goals->seeking == SEEK_BOUNDARY) {
        add_column(listing, NULL, "label", DETAIL_CLASS, NOT_FOUND);
        add_column(listing, NULL, "probability", DETAIL_PROBABILITY, NOT_FOUND);
    }
    if (goals_are_limited(goals))
        add_column(listing, NULL, "feasible", DETAIL_FEASIBLE, NOT_FOUND);
    add_column(listing, NULL, "score", NOT_FOUND,
               goals->seeking == SEEK_OPTIMUM ? detail_std(0) : NOT_FOUND);
}

Listing listing_new(const Study *study, const Suggestions *suggestions)
{
    Listing listing = {
        .study = study, .rows = &suggestions->rows, .rank = name_for(study, NULL, "rank")};
    add_columns(&listing, &study->goals);
    if (study->goals.seeking == SEEK_BOUNDARY && suggestions->models)
        listing.class_count = study_class_names(study, suggestions->models, listing.class_names);
    return listing;
}

void listing_release(Listing *listing)
{
    free(listing->rank);
    for (size_t i = 0; i < listing->added_count; i++)
        free(listing->added[i].name);
    for (size_t class = 0; class < listing->class_count; class ++)
        buffer_release(&listing->class_names[class]);
}

Text listing_cell(const Listing *listing, size_t row, size_t added, Numeral *numeral,
                  bool *is_number)
{
    const AddedColumn *column = &listing->added[added];
    const double *details = ranking_details(listing->rows, row);
    *is_number = listing->rows->details && column->detail != DETAIL_CLASS;
    if (!listing->rows->details)
        return text_of("");
    if (column->detail == DETAIL_CLASS)
        return buffer_text(&listing->class_names[(size_t)details[DETAIL_CLASS]]);
    const double number =
        column->detail == NOT_FOUND ? listing->rows->entries[row].key : details[column->detail];
    *numeral = number_format(number, column->spread == NOT_FOUND
                                         ? USUAL_DIGITS
                                         : number_digits(number, details[column->spread]));
    return text_of(numeral->text);
}

static void write_row(const Listing *listing, size_t row, const Cells *cells, Pen *pen)
{
    pen_count(pen, row + 1);
    for (size_t column = 0; column < listing->study->candidate_names.count; column++) {
        const Text cell = cells_at(cells, column);
        (listing->study->space ? pen_plain : pen_text)(pen, cell);
    }
    for (size_t added = 0; added < listing->added_count; added++) {
        Numeral numeral;
        bool is_number = false;
        const Text cell = listing_cell(listing, row, added, &numeral, &is_number);
        (is_number ? pen_numeral : pen_text)(pen, cell);
    }
    pen_end_row(pen);
}

/* In rank order, each row is far in memory from the last. */
static void prefetch(const Listing *listing, size_t row)
{
    if (row >= listing->rows->count || listing->study->space)
        return;
    table_prefetch(listing->study->candidate_table, listing->rows->entries[row].id);
    __builtin_prefetch(ranking_details(listing->rows, row) + FIXED_DETAILS);
}

static bool write_piece(void *job, size_t piece, Pen *pen, const Worker *worker)
{
    const Listing *listing = job;
    const Ranking *rows = listing->rows;
    Cells cells = {0};
    bool ok = true;
    for (size_t row = piece * ROWS_PER_PIECE;
         ok && row < MIN((piece + 1) * ROWS_PER_PIECE, rows->count); row++) {
        prefetch(listing, row + ROWS_AHEAD);
        ok = study_read_cells(listing->study, rows->entries[row].id, &cells, worker->error);
        write_row(listing, row, &cells, pen);
    }
    cells_release(&cells);
    return ok;
}

bool write_suggestions(const Destination *destination, const Study *study,
                       const Suggestions *suggestions, const Runtime *runtime, Error *error)
{
    const Table *table = study->candidate_table;
    const Destination styled = destination_like(*destination, table, &study->sample_table->dialect);
    Listing listing = listing_new(study, suggestions);
    const char **header = allocate(study->candidate_names.count + MOST_ADDED + 1, sizeof *header);
    size_t width = 0;
    header[width++] = listing.rank;
    for (size_t column = 0; column < study->candidate_names.count; column++)
        header[width++] = study->candidate_names.items[column];
    for (size_t added = 0; added < listing.added_count; added++)
        header[width++] = listing.added[added].name;

    const size_t count = suggestions->rows.count;
    const bool many = count > MAX(MANY_ROWS, table->row_count / 20);
    const bool ok = (study->space || ((!many || source_hold(table->source, error)) &&
                                      source_check_unchanged(table->source, error))) &&
                    write_rows(&styled, (Names){header, width}, divide_up(count, ROWS_PER_PIECE),
                               write_piece, &listing, runtime, error);
    free(header);
    listing_release(&listing);
    return ok;
}
