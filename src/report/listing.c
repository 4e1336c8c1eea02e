#include "report/listing.h"

#include "schema/naming.h"

static void add_heading(Listing *listing, const char *target, const char *name)
{
    const Study *study = listing->study;
    name_list_take(&listing->header,
                   added_name(target, name, study->sample_table->columns, study->candidate_names));
}

static void add_column(Listing *listing, const char *target, const char *name, size_t detail,
                       size_t spread)
{
    add_heading(listing, target, name);
    listing->added[listing->added_count++] = (AddedColumn){detail, spread};
}

/* A label is spelt as in the first row that has it. */
static NameList name_classes(const Study *study, const OneVsRest *classifier)
{
    const Goal *goal = &study->goals.items[0];
    NameList names = {0};
    if (goal->aim == AIM_CONTOUR)
        name_list_split(&names, "below above", ' ');
    for (size_t class = 0; class < classifier->count; class ++) {
        RowId first = NO_ROW;
        for (size_t i = 0; i < study->samples.count; i++)
            if (value_equal(study->samples.items[i].results[0], classifier->labels[class]))
                first = MIN(first, study->samples.items[i].row);
        Buffer cell = {0};
        table_cell(study->sample_table, first, goal->column, &cell);
        name_list_take(&names, cell.bytes);
    }
    return names;
}

Listing listing_new(const Study *study, const Suggestions *suggestions)
{
    const Goals *goals = &study->goals;
    Listing listing = {.study = study, .rows = &suggestions->rows};
    add_heading(&listing, NULL, "rank");
    for (size_t i = 0; i < study->candidate_names.count; i++)
        name_list_add(&listing.header, text_of(study->candidate_names.items[i]));
    for (size_t outcome = goals->items[0].aim == AIM_LABELS; outcome < goals->count; outcome++) {
        const char *target = goals_prefix(goals, outcome);
        add_column(&listing, target, "mean", detail_mean(outcome), detail_std(outcome));
        add_column(&listing, target, "std", detail_std(outcome), NOT_FOUND);
    }
    if (goals->seeking == SEEK_BOUNDARY) {
        add_column(&listing, NULL, "label", DETAIL_CLASS, NOT_FOUND);
        add_column(&listing, NULL, "probability", DETAIL_PROBABILITY, NOT_FOUND);
        if (suggestions->models)
            listing.classes = name_classes(study, &suggestions->models->one_vs_rest);
    }
    if (goals_are_limited(goals))
        add_column(&listing, NULL, "feasible", DETAIL_FEASIBLE, NOT_FOUND);
    add_column(&listing, NULL, "score", NOT_FOUND,
               goals->seeking == SEEK_OPTIMUM ? detail_std(0) : NOT_FOUND);
    return listing;
}

void listing_release(Listing *listing)
{
    name_list_release(&listing->header);
    name_list_release(&listing->classes);
}

AddedCell listing_cell(const Listing *listing, size_t row, size_t added)
{
    const AddedColumn column = listing->added[added];
    const double *details = ranking_details(listing->rows, row);
    if (!listing->rows->details)
        return (AddedCell){""};
    if (column.detail == DETAIL_CLASS)
        return (AddedCell){listing->classes.items[(size_t)details[DETAIL_CLASS]]};
    const double number =
        column.detail == NOT_FOUND ? listing->rows->entries[row].key : details[column.detail];
    if (column.spread == NOT_FOUND)
        return (AddedCell){NULL, number_format(number, USUAL_DIGITS), HUGE_VAL};
    const double spread = details[column.spread];
    return (AddedCell){NULL, number_format(number, number_digits(number, spread)), spread};
}
