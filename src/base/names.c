#include "base/names.h"

#include <ctype.h>
#include <strings.h>

#include "base/memory.h"

enum { LONGEST_COMPARED = 96, MOST_LISTED = 12 };

bool text_is_among(Text text, Names names)
{
    for (size_t i = 0; i < names.count; i++)
        if (text_equal_folded(text, text_of(names.items[i])))
            return true;
    return false;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a);
    const size_t columns = strlen(b);
    if (MAX(rows, columns) > LONGEST_COMPARED)
        return strcasecmp(a, b) == 0 ? 0 : MAX(rows, columns);
    size_t cost[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        size_t *now = cost[i % 3];
        const size_t *above = cost[(i + 2) % 3];
        const size_t *two_above = cost[(i + 1) % 3];
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                now[j] = i + j;
                continue;
            }
            const size_t changed = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            now[j] = MIN(changed, MIN(above[j], now[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                now[j] = MIN(now[j], two_above[j - 2] + 1);
        }
    }
    return cost[rows % 3][columns];
}

bool name_equal(const char *a, const char *b)
{
    char *first = text_normalise(text_of(a), FORM_COMPOSED);
    char *second = text_normalise(text_of(b), FORM_COMPOSED);
    const bool equal = strcmp(first, second) == 0;
    free(first);
    free(second);
    return equal;
}

NameList names_compose(Names names)
{
    NameList composed = {0};
    for (size_t i = 0; i < names.count; i++)
        name_list_take(&composed, text_normalise(text_of(names.items[i]), FORM_COMPOSED));
    return composed;
}

static size_t find_as_typed(Names names, Text trimmed)
{
    size_t found = NOT_FOUND;
    size_t matches = 0;
    for (size_t i = 0; i < names.count; i++) {
        const Text name = text_of(names.items[i]);
        if (text_equal(name, trimmed))
            return i;
        if (text_equal_folded(name, trimmed)) {
            found = i;
            matches++;
        }
    }
    return matches == 1 ? found : NOT_FOUND;
}

size_t names_find(Names names, const char *wanted)
{
    const Text trimmed = text_trim(text_of(wanted));
    size_t found = find_as_typed(names, trimmed);
    if (text_is_ascii(trimmed) || (found != NOT_FOUND && strcmp(names.items[found], wanted) == 0))
        return found;
    NameList composed = names_compose(names);
    char *sought = text_normalise(trimmed, FORM_COMPOSED);
    found = find_as_typed(names_of(&composed), text_of(sought));
    free(sought);
    name_list_release(&composed);
    return found;
}

size_t names_find_exactly(Names names, const char *wanted)
{
    const size_t found = names_find(names, wanted);
    return found != NOT_FOUND && name_equal(names.items[found], wanted) ? found : NOT_FOUND;
}

size_t names_partner(Names own, size_t index, Names other)
{
    const size_t found = names_find(other, own.items[index]);
    return found != NOT_FOUND && names_find(own, other.items[found]) == index ? found : NOT_FOUND;
}

const char *names_nearest(Names names, const char *wanted)
{
    const char *nearest = NULL;
    size_t least = strlen(wanted) / 3 + 2;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const bool extends = strlen(wanted) > 2 && strncasecmp(name, wanted, strlen(wanted)) == 0;
        const size_t edits = edit_distance(name, wanted);
        const size_t distance = extends ? MIN(edits, 2) : edits;
        if (distance < least && distance < strlen(name)) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

bool names_suggest(Names names, const char *wanted, Error *error)
{
    const char *nearest = names_nearest(names, wanted);
    if (nearest)
        error_append(error, "; did you mean \"%s\"?", nearest);
    for (size_t i = 0; !nearest && i < MIN(names.count, MOST_LISTED); i++)
        error_append(error, "%s\"%.40s\"", i ? ", " : "; the choices are ", names.items[i]);
    if (!nearest && names.count > MOST_LISTED)
        error_append(error, " and %zu more", names.count - MOST_LISTED);
    return false;
}

void name_list_add(NameList *list, Text name)
{
    name_list_take(list, text_copy(name));
}

void name_list_take(NameList *list, char *name)
{
    APPEND(list->items, list->count, name);
}

void name_list_split(NameList *list, const char *text, char separator)
{
    for (;;) {
        const char *end = strchrnul(text, separator);
        name_list_add(list, (Text){text, (size_t)(end - text)});
        if (!*end)
            return;
        text = end + 1;
    }
}

void name_list_release(NameList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (NameList){0};
}
