/* Spec strings, `name:key=value,key=value`, as plain text. param.h gives the values a meaning.
 *
 * A value that holds a comma or a quote, or has a space at either end, stands in double quotes,
 * with \" and \\ inside. The value of a list is its items with spaces between them; an item with
 * a space or a single quote stands in single quotes, with its own quotes doubled. */
#ifndef MARATHON_BASE_SPEC_H
#define MARATHON_BASE_SPEC_H

#include "base/memory.h"

enum { SPEC_MAX_SETTINGS = 64 };

struct spec_setting {
    const char *key; /* in lower case */
    const char *value;
};

/* Its strings live in `pool`, so a copy of the struct may be changed freely. */
struct spec {
    struct pool *pool;
    const char *name; /* in lower case */
    int count;
    struct spec_setting settings[SPEC_MAX_SETTINGS]; /* sorted by key */
};

struct text_list {
    int count;
    const char *const *items; /* followed by NULL */
};

/* In place of the name may stand a path that ends in .py or .rules: "a.py:size=8" is
 * "python:file=a.py,size=8". */
bool spec_parse(struct spec *spec, struct pool *pool, const char *text, struct error *error);

/* NULL if the key is not set. */
const char *spec_get(const struct spec *spec, const char *key);

/* Adds or replaces a setting. Fails when the spec is full. */
bool spec_set(struct spec *spec, const char *key, const char *value, struct error *error);
void spec_remove(struct spec *spec, const char *key);

/* Text that parses back to the same spec, in its pool. */
const char *spec_text(const struct spec *spec);

bool text_list_parse(struct text_list *list, struct pool *pool, const char *value,
                     struct error *error);
const char *text_list_text(struct text_list list, struct pool *pool);

#endif
