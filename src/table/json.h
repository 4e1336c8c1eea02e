/* Writing JSON with every digit, which cJSON alone does not, and reading a model's members. */
#ifndef BGO_TABLE_JSON_H
#define BGO_TABLE_JSON_H

#include <cJSON.h>

#include "base/error.h"
#include "base/text.h"

/* Adds an item to an object, or with a NULL key to an array, and returns the item. */
cJSON *json_add(cJSON *parent, const char *key, cJSON *item);

/* NaN is null. */
void json_add_number(cJSON *parent, const char *key, double number);
void json_add_text(cJSON *parent, const char *key, const char *text);
void json_add_numbers(cJSON *parent, const char *key, const double *numbers, size_t count);

/* Writes a file, or standard output for NULL. The numbers become raw text in the document. */
bool json_save(cJSON *document, const char *path, Error *error);

/* Says that text which is not UTF-8 cannot be written, and returns false. */
bool json_refuse_encoding(Error *error);

/* NULL if there is none. */
const cJSON *json_member(const cJSON *object, const char *key);

/* Says that a model's member is missing or wrong, and returns false. Those below fail so. */
bool json_refuse(const char *key, Error *error);

const char *json_text(const cJSON *object, const char *key, Error *error);
const cJSON *json_array(const cJSON *object, const char *key, size_t *count, Error *error);
bool json_number(const cJSON *object, const char *key, double low, double high, double *number,
                 Error *error);

/* The same, but leaves the number as it is if the member is absent or null. */
bool json_optional(const cJSON *object, const char *key, double low, double high, double *number,
                   Error *error);

bool json_numbers(const cJSON *object, const char *key, double low, double high, size_t count,
                  double *numbers, Error *error);

#endif
