#include "expr/expression.h"

#include <search.h>
#include <utf8proc.h>

#include "base/buffer.h"
#include "base/memory.h"

/* A key is the bytes of a label's Value, and then a string for strcmp. */
static int compare_values(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Value));
}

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
    if (!isnan(label) || text.length == 0 || tfind(&label, &collation->keys, compare_values))
        return;
    Buffer key = {0};
    buffer_add(&key, (Text){(const char *)&label, sizeof label});
    add_level(&key, text, UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
    add_level(&key, text, 0);
    allocated(tsearch(key.bytes, &collation->keys, compare_values));
}

double collation_compare(const Collation *collation, Value a, Value b)
{
    const char *const *left = tfind(&a, &collation->keys, compare_values);
    const char *const *right = tfind(&b, &collation->keys, compare_values);
    return left && right ? (double)strcmp(*left + sizeof a, *right + sizeof b) : (double)NAN;
}

void collation_release(Collation *collation)
{
    tdestroy(collation->keys, free);
}
