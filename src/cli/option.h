/* Options are declared once, in tables that drive parsing, --help and shell completion. */
#ifndef BGO_CLI_OPTION_H
#define BGO_CLI_OPTION_H

#include <math.h>
#include <stddef.h>

#include "base/names.h"

typedef struct Option Option;

/* Stores an option's value in its field, or says what is wrong with it. */
typedef bool Setter(const Option *option, const char *value, void *field, Error *error);

struct Option {
    const char *name;
    const char *value; /* what --help calls it; NULL for a flag */
    const char *help;
    Setter *set;                         /* NULL to collect every value in a Names */
    size_t offset;                       /* of the field, in the section's struct */
    const char *fallback;                /* the default, as it would be typed */
    double low, high;                    /* of a number; both 0 if any will do */
    const char *(*choice)(size_t index); /* NULL past the last */
    char letter;
    bool names_input; /* the value is a file that is read, perhaps after COL= */
};

typedef struct {
    const char *title;
    const Option *options;
    size_t count;
} Section;

/* The field's type is in the comment. A number with no default is NaN until it is given. */
Setter set_flag;   /* bool; takes yes and no from --compare */
Setter set_text;   /* const char * */
Setter set_number; /* double */
Setter set_count;  /* size_t */
Setter set_choice; /* an enum, to the index of the choice */

/* The index of one of the option's choices, or an error that names the nearest. */
bool option_choose(const Option *option, const char *value, size_t *index, Error *error);

/* Calls the setter, and words its fault with the option's name. `settings` is the section's. */
bool option_assign(const Option *option, const char *value, void *settings, Error *error);

#endif
