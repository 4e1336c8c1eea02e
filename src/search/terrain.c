#include "search/terrain.h"

#include "parameter/placing.h"

double *terrain_points(const Terrain *terrain, const Stock *stock, size_t first)
{
    const size_t width = terrain->domain->axes.count;
    double *points = allocate((stock->count - first) * width, sizeof *points);
    for (size_t i = first; i < stock->count; i++)
        terrain_encode(terrain, stock_row(stock, i), points + (i - first) * width);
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

void terrain_locate(const Terrain *terrain, const double *point, gsl_rng *random, double *positions)
{
    for (size_t i = 0; i < terrain->space->count; i++)
        positions[i] = gsl_rng_uniform(random);
    for (size_t i = 0; i < terrain->domain->count; i++) {
        const Feature *feature = &terrain->domain->features[i];
        const Parameter *parameter = space_parameter(terrain->space, terrain->parameters[i]);
        const Value value = decode(parameter, feature, point[feature->axis]);
        if (!is_inactive(value))
            positions[terrain->parameters[i]] =
                space_position(terrain->space, terrain->parameters[i], value);
    }
}
