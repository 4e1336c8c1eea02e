/* Works out a schema from the samples, and from the candidates or a space, as bgo(5) says. */
#ifndef BGO_SCHEMA_INFER_H
#define BGO_SCHEMA_INFER_H

#include "schema/schema.h"

typedef struct {
    Names features, ignored, categorical, log, linear; /* each a name, or several with commas */
    Names descriptors;                                 /* each COL=FILE */
    Names ranges;                                      /* each COL=LOW:HIGH */
} ColumnSettings;

/* All that inference is given. */
typedef struct {
    Schema *schema; /* with its tables, summarised sheets and space; the outcomes are the goals' */
    const ColumnSettings *settings;
    const TableSettings *table; /* for descriptors */
    Names filtered;             /* the columns that --where names */
    size_t noise_column;        /* or NOT_FOUND */
    bool labelled;              /* the first outcome holds labels */
    bool may_guess;             /* there is nothing to suggest, so no open role is asked about */
    Error *error;
} Inference;

/* Fills in the schema, finishes it and validates the sheets. */
bool schema_infer(const Inference *inference);

/* For a finished schema with no tables: finds its columns in the candidates, whose table and
 * summarised sheet it has been given, and validates them. */
bool schema_bind(Schema *schema, const ColumnSettings *settings, Error *error);

/* The rest are the steps of those two, by their files. */

/* pairing.c: adds a record for each name that the schema lacks, and applies the options. */
bool pair_columns(const Inference *inference);

/* pairing.c: fails if two columns that have no partner look meant for each other. */
bool check_unpaired(const Inference *inference);

/* roles.c: gives each column that the samples share with a table of candidates its role. */
bool decide_roles(const Inference *inference);

/* roles.c: fails if the candidates show a column to be a setting that a saved model left out. */
bool check_left_out(const Schema *schema, Error *error);

/* roles.c: looks for the setting that decides whether this one's cells are empty, on either side.
 * With `of_candidates`, the candidates must not contradict the samples. */
void find_parent(const Schema *schema, Column *column, bool of_candidates);

/* measured.c: takes the role of a setting from each column that looks measured. With `planned`,
 * that is for columns in which every candidate has the same number. */
void doubt_measured(const Inference *inference, bool planned);

/* units.c: reads again, as numbers, each column whose cells have one unit, and as labels, each
 * category with cells such as 64,32. */
bool read_units(const Schema *schema, Error *error);

/* scales.c: whether a column holds labels and not numbers. */
bool holds_labels(const Schema *schema, const Column *column);

/* scales.c: whether a setting has more than one value, once its labels have been counted. */
bool column_varies(const Schema *schema, const Column *column);

/* scales.c: counts the values of the settings that are labels, or of those that are numbers. */
void count_values(const Schema *schema, bool labels);

/* scales.c: gives each setting and each modelled outcome its scale. */
void decide_scales(const Schema *schema);

#endif
