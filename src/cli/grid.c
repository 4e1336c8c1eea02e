#include "space/grid.h"

#include "cli/command.h"
#include "platform/output.h"
#include "space/draw.h"

enum { CELLS_AT_ONCE = 1 << 17, MOST_SAMPLED_CELLS = 50000000 };

static const long double most_rows = 1e10L;

/* In values tried: a moment's work, and the most that may be expected or spent. */
static const double quick_effort = 4e6, expected_effort = 2e8, most_effort = 1e9;

/* A cell's text, which is kept while its value stays. */
typedef struct {
    Value value;
    Text text;
    Numeral numeral;
} Cell;

static void write_row(Pen *pen, const Space *space, const Value *row, Cell *cells)
{
    for (size_t i = 0; i < space->count; i++) {
        const Parameter *parameter = space_parameter(space, i);
        Cell *cell = &cells[i];
        if (!cell->text.bytes || !value_equal(cell->value, row[i])) {
            cell->value = row[i];
            cell->text = parameter_text(parameter, row[i], &cell->numeral);
        }
        (parameter->choices ? pen_plain : pen_numeral)(pen, cell->text);
    }
    pen_end_row(pen);
}

/* The rows of a stock or, for NULL, of the whole grid. */
static bool print(const Invocation *invocation, const Space *space, const Stock *stock,
                  size_t count, Error *error)
{
    Destination destination = invocation->options.output;
    destination.separator = destination.mark == MARK_COMMA ? ';' : ',';
    Pen *pen = pen_open(destination, space_names(space), invocation->runtime, error);
    Walk walk = walk_new(space, UINT64_MAX);
    Cell cells[MOST_PARAMETERS] = {0};
    const size_t at_once = CELLS_AT_ONCE / space->count;
    for (size_t row = 0; row < count && (stock || walk_next(&walk)); row++) {
        write_row(pen, space, stock ? stock_row(stock, row) : walk.row, cells);
        if ((row + 1) % at_once == 0 && !pen_flush(pen, (double)row / (double)count))
            break;
    }
    return pen_close(pen);
}

static bool write_sample(const Invocation *invocation, const Space *space, Error *error)
{
    const Options *options = &invocation->options;
    const DrawSettings settings = {options->method, options->sample, options->strategy.seed, NULL};
    if (settings.method == CUBE_SOBOL && space->count > cube_sobol_width(settings.count))
        return FAIL(error, STATUS_USAGE,
                    "%zu rows of Sobol's sequence would confound some of %zu parameters; leave out "
                    "--method, or use --method lhs",
                    settings.count, space->count);
    if (settings.count > MOST_SAMPLED_CELLS / space->count)
        return FAIL(error, STATUS_USAGE, "a sample of %zu parameters can have at most %zu rows",
                    space->count, MOST_SAMPLED_CELLS / space->count);
    Stock stock = {.width = space->count};
    const bool direct = space_design(space, &settings, &stock);
    if (stock.count < settings.count)
        runtime_warn(invocation->runtime, "only %zu different rows were found", stock.count);
    else if (!direct)
        runtime_warn(
            invocation->runtime,
            "the constraints leave so little that the rows come from a random walk; if they "
            "leave separate regions, sample each with its own --where");
    const bool ok = print(invocation, space, &stock, stock.count, error);
    stock_release(&stock);
    return ok;
}

static bool write_count(const Destination *destination, long double count, Error *error)
{
    Buffer text = {0};
    buffer_format(&text, count < 0x1p64L ? "%.0Lf\n" : "%.12Lg\n", count);
    const bool ok = output_save(destination->path, buffer_text(&text), error);
    buffer_release(&text);
    return ok;
}

static long double count_rows(const Space *space, long double enough)
{
    const long double count = grid_count(space, enough, (uint64_t)quick_effort);
    return isnan(count) && grid_effort(space) <= expected_effort
               ? grid_count(space, enough, (uint64_t)most_effort)
               : count;
}

static bool write_grid(const Invocation *invocation, const Space *space, Error *error)
{
    const Options *options = &invocation->options;
    const size_t obstacle = grid_obstacle(space);
    if (obstacle != NOT_FOUND)
        return FAIL(error, STATUS_USAGE,
                    "\"%s\" is continuous, so the grid has no end; give it a step, or ask for "
                    "--sample N",
                    space->names[obstacle]);
    const long double count = count_rows(space, options->count ? HUGE_VALL : most_rows + 1);
    if (isnan(count))
        return FAIL(error, STATUS_DATA,
                    "%s: the grid is too large to go through; take longer steps, or ask for "
                    "--sample N",
                    space->name);
    if (options->count)
        return write_count(&options->output, count, error);
    if (count > most_rows)
        return FAIL(error, STATUS_DATA,
                    "%s: the grid has over %.0Lf rows; take longer steps, ask for --sample N, or "
                    "give the space to `bgo suggest`",
                    space->name, most_rows);
    console_note(invocation->console, "rows", "%.0Lf", count);
    return print(invocation, space, NULL, (size_t)count, error);
}

static bool run(Invocation *invocation, Error *error)
{
    const Options *options = &invocation->options;
    if (!space_is_given(&options->study.space))
        return FAIL(error, STATUS_USAGE, "give the space: --space FILE or --param NAME=RANGE");
    if (!options->sample && invocation_has(invocation, "method"))
        return FAIL(error, STATUS_USAGE, "--method says how to sample; add --sample N");
    Space *space = space_read(&options->study.space, options->study.where, error);
    const bool ok = space && space_check_feasible(space, error) &&
                    (options->sample ? write_sample(invocation, space, error)
                                     : write_grid(invocation, space, error));
    space_free(space);
    return ok;
}

const Command grid_command = {
    .name = "grid",
    .summary = "List, count or sample the settings of a space",
    .usage = "(--space FILE | --param NAME=RANGE...) [OPTION...]",
    .examples = "  bgo grid --param temperature=40:120:10 --param solvent=DMF,THF\n"
                "  bgo grid --space mixture.json --count\n"
                "  bgo grid --space space.json --sample 16 -o first.csv\n",
    .bit = FOR_GRID,
    .run = run};
