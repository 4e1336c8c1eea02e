/* Options are declared once, in a table that drives parsing, --help and shell completion. */
#ifndef BGO_CLI_OPTIONS_H
#define BGO_CLI_OPTIONS_H

#include "backtest/backtest.h"
#include "run/loop.h"
#include "table/writer.h"

enum { MOST_OPTIONS = 128 };

typedef enum {
    FOR_SUGGEST = 1 << 0,
    FOR_GRID = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_CHECK = 1 << 3,
    FOR_PREDICT = 1 << 4,
    FOR_BACKTEST = 1 << 5,
    FOR_REPORT = 1 << 6,
    SUGGESTING = FOR_SUGGEST | FOR_REPORT,
    SEARCHING = SUGGESTING | FOR_RUN | FOR_BACKTEST,
    PREDICTING = FOR_CHECK | FOR_PREDICT,
    MODELLING = SEARCHING | PREDICTING,
    EVERY_COMMAND = MODELLING | FOR_GRID
} CommandSet;

/* What was asked for. The fields of options that a command lacks are 0. */
typedef struct {
    Destination output;
    StudySettings study;
    Strategy strategy;
    LoopSettings loop;
    Protocol protocol;
    CubeMethod method;
    Names compare;
    const char *save, *load, *plot, *plots;
    double level;
    size_t threads, top, batch, folds, sample;
    bool verbose, help, all, residuals, curves, count;
} Options;

typedef struct Option Option;

/* Stores an option's value in its field, or says what is wrong with it. */
typedef bool Setter(const Option *option, const char *value, void *field, Error *error);

struct Option {
    const char *name;
    const char *value; /* what --help calls it; NULL for a flag */
    const char *help;
    Setter *set;                         /* NULL to collect every value in a Names */
    size_t offset;                       /* of the field, in Options */
    const char *fallback;                /* the default, as it would be typed */
    double low, high;                    /* of a number; both 0 if any will do */
    const char *(*choice)(size_t index); /* NULL past the last */
    const char *section;                 /* its title in --help */
    CommandSet commands;                 /* of a heading: those that have its section */
    char letter;
    bool names_input; /* the value is a file that is read, perhaps after COL= */
};

typedef struct {
    Option items[MOST_OPTIONS];
    const char *names[MOST_OPTIONS];
    size_t count;
} OptionList;

/* A command's options, each with the title of its section. */
OptionList options_of(CommandSet command);

/* Gives an option its default. A number with none is NaN. */
void option_reset(const Option *option, Options *options);

/* Calls the setter, and words its fault with the option's name. */
bool option_assign(const Option *option, const char *value, Options *options, Error *error);

#endif
