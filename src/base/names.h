/* Lists of names, and finding the one that a user meant. */
#ifndef BGO_BASE_NAMES_H
#define BGO_BASE_NAMES_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *const *items;
    size_t count;
} Names;

#define NAMES_OF(array) ((Names){array, sizeof(array) / sizeof *(array)})

/* Owned names. Starts as {0}. */
typedef struct {
    char **items;
    size_t count;
} NameList;

bool text_is_among(Text text, Names names); /* ignoring ASCII case */

/* Insertions, deletions, changes and swaps between two names, ignoring ASCII case. */
size_t edit_distance(const char *a, const char *b);

/* Names that differ only in Unicode normal form are equal. Composed, they have equal bytes. */
bool name_equal(const char *a, const char *b);
NameList names_compose(Names names);

/* The equal name, else the only one that differs in case or outer spaces, else NOT_FOUND. */
size_t names_find(Names names, const char *wanted);

/* The equal name, or NOT_FOUND. */
size_t names_find_exactly(Names names, const char *wanted);

/* The index among `other` of the name that matches one of `own` and no other of them, or NOT_FOUND.
 */
size_t names_partner(Names own, size_t index, Names other);

/* The name that `wanted` is most likely a slip for, or NULL if none is close. */
const char *names_nearest(Names names, const char *wanted);

/* Appends `; did you mean "x"?` if a name is close, or else lists the names. Returns false. */
bool names_suggest(Names names, const char *wanted, Error *error);

static inline Names names_of(const NameList *list)
{
    return (Names){(const char *const *)list->items, list->count};
}

void name_list_add(NameList *list, Text name);

/* Takes over an allocated name. */
void name_list_take(NameList *list, char *name);

/* Adds each of the parts that the separator cuts the text into, empty ones too. */
void name_list_split(NameList *list, const char *text, char separator);

void name_list_release(NameList *list);

#endif
