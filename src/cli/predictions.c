#include "cli/predictions.h"

#include "schema/added.h"

void name_predictions(NameList *header, const Table *table, Names sampled)
{
    static const char *const added[] = {"mean", "std", "low", "high"};
    const Names carried = table_headings(table);
    for (size_t column = 0; column < carried.count; column++)
        name_list_add(header, text_of(carried.items[column]));
    for (size_t i = 0; i < COUNT_OF(added); i++)
        name_list_take(header, added_name(added[i], sampled, carried));
}

void pen_prediction(Pen *pen, const Table *table, const Record *record, Prediction prediction)
{
    for (size_t column = 0; column < table->width; column++)
        pen_text(pen, record_cell(record, column));
    const int digits = number_digits(prediction.mean, prediction.std);
    pen_number(pen, prediction.mean, digits);
    pen_number(pen, prediction.std, USUAL_DIGITS);
    pen_number(pen, prediction.low, digits);
    pen_number(pen, prediction.high, digits);
}
