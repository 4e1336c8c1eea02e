#include "expr/collation.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/buffer.h"
#include "base/memory.h"

typedef struct CollationKey {
    uint64_t bits; /* of the label's Value */
    char *text;    /* for strcmp */
} Key;

/* Text that is not UTF-8 is added as it is. */
static void add_level(Buffer *key, Text text, utf8proc_option_t options)
{
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length, &mapped,
                 UTF8PROC_DECOMPOSE | options);
    buffer_add(key, mapped ? text_of((const char *)mapped) : text);
    buffer_add_byte(key, '\1');
    free(mapped);
}

void collation_add(Collation *collation, Value label, Text text)
{
    if (!isnan(label) || text.length == 0)
        return;
    Buffer key = {0};
    add_level(&key, text, UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
    add_level(&key, text, 0);
    collation->keys =
        reserve(collation->keys, &collation->capacity, collation->count + 1, sizeof(Key));
    collation->keys[collation->count++] = (Key){bits_of(label), key.bytes};
}

static int compare_keys(const void *a, const void *b)
{
    const Key *left = a;
    const Key *right = b;
    return (left->bits > right->bits) - (left->bits < right->bits);
}

void collation_settle(Collation *collation)
{
    if (collation->count)
        qsort(collation->keys, collation->count, sizeof(Key), compare_keys);
}

static const Key *find(const Collation *collation, Value label)
{
    const Key wanted = {bits_of(label), NULL};
    return collation->count
               ? bsearch(&wanted, collation->keys, collation->count, sizeof wanted, compare_keys)
               : NULL;
}

double collation_compare(const Collation *collation, Value a, Value b)
{
    const Key *left = find(collation, a);
    const Key *right = find(collation, b);
    if (!left || !right)
        return NAN;
    const int order = strcmp(left->text, right->text);
    return order;
}

void collation_release(Collation *collation)
{
    for (size_t i = 0; i < collation->count; i++)
        free(collation->keys[i].text);
    free(collation->keys);
    *collation = (Collation){0};
}
