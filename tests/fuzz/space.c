/* Any text, as a space file or after --param, either is refused or gives rows that meet the
 * constraints and read back as they are printed. */
#include "space/space.h"

#include <stdlib.h>

#include "base/memory.h"
#include "space/grid.h"
#include "space/propagation.h"

enum { EFFORT = 200 };

static void check_row(const Space *space, const Value *row)
{
    for (size_t i = 0; i < space->count; i++) {
        const Parameter *parameter = space_parameter(space, i);
        Numeral numeral;
        const Value printed =
            parameter_read(parameter, parameter_text(parameter, row[i], &numeral));
        if ((printed != row[i] && !value_equal(printed, row[i])) ||
            space_is_active(space, i, row) == is_inactive(row[i]) ||
            !space_checks_out(space, i, row))
            abort();
    }
}

static void exercise(Space *space)
{
    if (!space)
        return;
    double *positions = allocate(space->count, sizeof *positions);
    Value *row = allocate(space->count, sizeof *row);
    for (int third = 0; third <= 3; third++) {
        for (size_t i = 0; i < space->count; i++)
            positions[i] = third / 3.0;
        if (isfinite(space_map(space, (Mapping)(third % 3), positions, NULL, row)))
            check_row(space, row);
    }
    if (grid_obstacle(space) == NOT_FOUND) {
        Walk walk = walk_new(space, EFFORT);
        while (walk_next(&walk))
            check_row(space, walk.row);
    }
    free(positions);
    free(row);
    space_free(space);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy((Text){(const char *)data, size});
    const char *option = text;
    const Names none = {0};
    Error error;
    exercise(space_parse("space.json", (Text){text, size}, &(SpaceSettings){0}, none, &error));
    exercise(
        space_parse(NULL, text_of(""), &(SpaceSettings){.parameters = {&option, 1}}, none, &error));
    free(text);
    return 0;
}
