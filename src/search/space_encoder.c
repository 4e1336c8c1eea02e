#include "search/space_encoder.h"

#include "space/propagation.h"

double *space_encoder_points(const SpaceEncoder *encoder, const Stock *stock, size_t first)
{
    const size_t width = encoder->schema->axes.count;
    double *points = allocate((stock->count - first) * width, sizeof *points);
    for (size_t i = first; i < stock->count; i++)
        space_encoder_encode(encoder, stock_row(stock, i), points + (i - first) * width);
    return points;
}

static Value decode(const Parameter *parameter, const Column *feature, double coordinate)
{
    if (feature->scale != SCALE_CATEGORY)
        return isnan(coordinate) ? value_empty() : column_number(feature, coordinate);
    for (size_t level = 0; level < parameter->levels; level++)
        if (label_code(parameter_value(parameter, level)) == coordinate)
            return parameter_value(parameter, level);
    return value_empty();
}

void space_encoder_locate(const SpaceEncoder *encoder, const double *point, gsl_rng *random,
                          double *positions)
{
    for (size_t i = 0; i < encoder->space->count; i++)
        positions[i] = gsl_rng_uniform(random);
    for (size_t i = 0; i < encoder->schema->feature_count; i++) {
        const Column *feature = &encoder->schema->columns[i];
        const Parameter *parameter =
            space_parameter(encoder->space, encoder->schema->columns[i].in[CANDIDATES]);
        const Value value = decode(parameter, feature, point[feature->axis]);
        if (!is_inactive(value))
            positions[encoder->schema->columns[i].in[CANDIDATES]] =
                space_position(encoder->space, encoder->schema->columns[i].in[CANDIDATES], value);
    }
}
