#include "search/space_encoder.h"

#include "space/propagation.h"

double *space_encoder_points(const SpaceEncoder *encoder, const Stock *stock, size_t first)
{
    const size_t width = encoder->domain->axes.count;
    double *points = allocate((stock->count - first) * width, sizeof *points);
    for (size_t i = first; i < stock->count; i++)
        space_encoder_encode(encoder, stock_row(stock, i), points + (i - first) * width);
    return points;
}

static Value decode(const Parameter *parameter, const Feature *feature, double coordinate)
{
    if (feature->scale != SCALE_CATEGORY)
        return isnan(coordinate) ? value_empty() : feature_decode(feature, coordinate);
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
    for (size_t i = 0; i < encoder->domain->count; i++) {
        const Feature *feature = &encoder->domain->features[i];
        const Parameter *parameter = space_parameter(encoder->space, encoder->parameters[i]);
        const Value value = decode(parameter, feature, point[feature->axis]);
        if (!is_inactive(value))
            positions[encoder->parameters[i]] =
                space_position(encoder->space, encoder->parameters[i], value);
    }
}
