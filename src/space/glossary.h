/* The text behind a category's label codes. */
#ifndef BGO_SPACE_GLOSSARY_H
#define BGO_SPACE_GLOSSARY_H

#include "space/axes.h"
#include "space/sheet.h"

typedef struct {
    double code;
    Value value;
    char *text;
} Gloss;

/* Starts as {0}. */
typedef struct {
    Gloss *entries;
    size_t count, capacity;
} Glossary;

/* Copies the text. */
void glossary_add(Glossary *glossary, Value value, Text text);

/* Sorts by code and drops repeats, after which entries can be found. */
void glossary_settle(Glossary *glossary);

/* Adds the labels in one of the sheet's columns, and settles. */
bool glossary_read(Glossary *glossary, const Sheet *sheet, size_t column, const Runtime *runtime,
                   Error *error);

/* NULL if there is none. */
const Gloss *glossary_find(const Glossary *glossary, double code);

void glossary_release(Glossary *glossary);

#endif
