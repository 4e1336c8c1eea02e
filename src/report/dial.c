#include "report/dial.h"

#include <stdlib.h>

enum { MOST_READ = 100 };

typedef struct {
    double weight;
    const Gloss *gloss;
} Claim;

static bool add_suggested(Dial *dial, const Study *study, const Ranking *rows, Error *error)
{
    const size_t column = names_find(study->candidate_names, dial->feature->name);
    Cells cells = {0};
    bool ok = true;
    for (size_t i = 0; ok && column != NOT_FOUND && i < MIN(rows->count, MOST_READ); i++) {
        ok = study_read_cells(study, rows->entries[i].id, &cells, error);
        const Text text = cells_at(&cells, column);
        Value value = study->space ? choice_value(text) : value_of(text);
        if (label_code(value) != ranking_point(rows, i)[dial->feature->axis])
            number_parse(text, MARK_COMMA, &value);
        glossary_add(&dial->glossary, value, text);
    }
    cells_release(&cells);
    glossary_settle(&dial->glossary);
    return ok;
}

static void add_claim(const Dial *dial, const double *point, double weight, Claim *claims)
{
    const Gloss *gloss = glossary_find(&dial->glossary, point[dial->feature->axis]);
    if (gloss)
        claims[gloss - dial->glossary.entries].weight -= weight;
}

static int compare_by_text(const void *a, const void *b)
{
    const Gloss *left = ((const Claim *)a)->gloss;
    const Gloss *right = ((const Claim *)b)->gloss;
    return isnan(left->value) != isnan(right->value) ? (isnan(left->value) ? 1 : -1)
           : isnan(left->value)                      ? strverscmp(left->text, right->text)
                                                     : compare_doubles(&left->value, &right->value);
}

static int compare_by_weight(const void *a, const void *b)
{
    const int order = compare_doubles(a, b);
    return order ? order : compare_by_text(a, b);
}

static void choose_labels(Dial *dial, const Samples *samples, const Ranking *rows)
{
    const size_t count = dial->glossary.count;
    Claim *claims = allocate(count, sizeof *claims);
    for (size_t i = 0; i < count; i++)
        claims[i].gloss = &dial->glossary.entries[i];
    for (size_t i = 0; i < samples->count; i++)
        add_claim(dial, samples_point(samples, i), 1, claims);
    for (size_t i = 0; i < MIN(rows->count, MOST_LABELS_SHOWN / 2); i++)
        add_claim(dial, ranking_point(rows, i), MOST_SAMPLES, claims);
    const size_t shown = MIN(count, MOST_LABELS_SHOWN);
    qsort(claims, count, sizeof *claims, compare_by_weight);
    qsort(claims, shown, sizeof *claims, compare_by_text);
    for (size_t i = 0; i < shown; i++) {
        dial->shown[i] = claims[i].gloss;
        dial->names[i] = *claims[i].gloss->text ? claims[i].gloss->text : "(empty)";
    }
    dial->ruler.labels = (Names){dial->names, shown};
    free(claims);
}

static void find_switches(Dial *dial, const Samples *samples)
{
    const size_t width = dial->width = samples->axes.count;
    bool seen[MOST_LABELS_SHOWN] = {false};
    dial->switches_off = allocate(MOST_LABELS_SHOWN * width, sizeof(bool));
    for (size_t i = 0; i < samples->count; i++) {
        const double *point = samples_point(samples, i);
        const double position = dial_position(dial, point);
        if (isnan(position))
            continue;
        const size_t label = (size_t)position;
        bool *off = dial->switches_off + label * width;
        for (size_t axis = 0; axis < width; axis++)
            off[axis] = (off[axis] || !seen[label]) && isnan(point[axis]) &&
                        !samples->axes.items[axis].derived;
        seen[label] = true;
    }
}

bool dial_open(Dial *dial, const Study *study, size_t feature, const Ranking *suggestions,
               const Runtime *runtime, Error *error)
{
    Feature *own = &study->domain.features[feature];
    *dial = (Dial){.feature = own,
                   .ruler = {own->name, own->low, own->high, .log = own->scale == SCALE_LOG}};
    if (own->scale != SCALE_CATEGORY) {
        dial->ruler = ruler_padded(dial->ruler, 0);
        return true;
    }
    const size_t column = names_find(study->sample_table->columns, own->name);
    if ((column != NOT_FOUND &&
         !glossary_read(&dial->glossary, &study->sample_sheet, column, runtime, error)) ||
        !add_suggested(dial, study, suggestions, error))
        return false;
    choose_labels(dial, &study->samples, suggestions);
    find_switches(dial, &study->samples);
    return true;
}

void dial_release(Dial *dial)
{
    glossary_release(&dial->glossary);
    free(dial->switches_off);
}

double dial_position(const Dial *dial, const double *point)
{
    const double coordinate = point[dial->feature->axis];
    if (dial->feature->scale != SCALE_CATEGORY)
        return feature_decode(dial->feature, coordinate);
    for (size_t i = 0; i < dial->ruler.labels.count; i++)
        if (dial->shown[i]->code == coordinate)
            return (double)i;
    return NAN;
}

double dial_scattered(const Dial *dial, const double *point, uint64_t seed)
{
    const double shift = hash_uniform(hash_add(dial->feature->axis, seed)) - 0.5;
    return dial_position(dial, point) + (dial->ruler.labels.count ? 0.5 * shift : 0);
}

void dial_turn(const Dial *dial, double position, double *point)
{
    const Value value = dial->ruler.labels.count ? dial->shown[(size_t)position]->value : position;
    domain_encode(&(Domain){.features = dial->feature, .count = 1}, NULL, &value, point);
    for (size_t axis = 0; dial->ruler.labels.count && axis < dial->width; axis++)
        if (dial->switches_off[(size_t)position * dial->width + axis])
            point[axis] = NAN;
}

size_t dial_sweep(const Dial *dial, size_t most, double *positions)
{
    const size_t labels = dial->ruler.labels.count;
    const size_t count = labels ? labels : most;
    for (size_t i = 0; i < count; i++)
        positions[i] =
            labels ? (double)i : ruler_value(&dial->ruler, (double)i / (double)(most - 1));
    return count;
}

void dial_describe(const Dial *dial, const double *point, Buffer *text)
{
    const Feature *feature = dial->feature;
    const double coordinate = point[feature->axis];
    const Gloss *gloss = glossary_find(&dial->glossary, coordinate);
    const double decoded = feature_decode(feature, coordinate);
    /* Decoding turns 0 into 1e-17. */
    const bool is_zero = feature->scale == SCALE_LINEAR && fabs(decoded * feature->stretch) < 1e-12;
    const Numeral numeral =
        number_format(is_zero ? 0 : decoded, number_digits(decoded, feature->high - feature->low));
    const char *value = feature->scale != SCALE_CATEGORY ? numeral.text : gloss ? gloss->text : "";
    buffer_format(text, "%s\u00A0=\u00A0%s", feature->name, *value ? value : "(empty)");
}
