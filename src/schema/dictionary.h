/* The text behind a category's label codes. */
#ifndef BGO_SCHEMA_DICTIONARY_H
#define BGO_SCHEMA_DICTIONARY_H

#include "schema/axes.h"
#include "schema/sheet.h"

typedef struct {
    double code;
    Value value;
    char *text;
} Label;

/* Starts as {0}. */
typedef struct {
    Label *entries;
    size_t count;
} Dictionary;

/* Copies the text. */
void dictionary_add(Dictionary *dictionary, Value value, Text text);

/* Sorts by code and drops repeats, after which entries can be found. */
void dictionary_settle(Dictionary *dictionary);

/* Adds the labels in one of the sheet's columns, and settles. */
void dictionary_read(Dictionary *dictionary, const Sheet *sheet, size_t column);

/* NULL if there is none. */
const Label *dictionary_find(const Dictionary *dictionary, double code);

void dictionary_release(Dictionary *dictionary);

#endif
