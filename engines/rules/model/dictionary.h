/* Numbers texts in the order in which they are first met. */
#ifndef MARATHON_ENGINES_RULES_MODEL_DICTIONARY_H
#define MARATHON_ENGINES_RULES_MODEL_DICTIONARY_H

#include "base/memory.h"

/* A zeroed one is empty. */
struct dictionary {
    const char **texts;
    int count;
    int *buckets; /* a number plus one, or 0 */
    int capacity;
};

/* -1 if the text is not there. */
int dictionary_find(const struct dictionary *dictionary, const char *text);

/* The text's number. A new text is copied to `pool`. */
int dictionary_add(struct dictionary *dictionary, struct pool *pool, const char *text);

/* As memory_extend, for an array in a pool. */
void *pool_extend(struct pool *pool, void *items, int count, size_t size) NEVER_NULL;

#endif
