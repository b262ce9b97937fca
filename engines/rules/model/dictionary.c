#include "engines/rules/model/dictionary.h"

#include "base/rng.h"

#include <string.h>

void *pool_extend(struct pool *pool, void *items, int count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *grown = pool_alloc(pool, count ? 2 * (size_t)count : 1, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

static int *bucket_of(const struct dictionary *dictionary, const char *text)
{
    for (uint64_t at = hash_text(0, text);; at++) {
        int *bucket = &dictionary->buckets[at & (dictionary->capacity - 1)];
        if (!*bucket || strcmp(dictionary->texts[*bucket - 1], text) == 0)
            return bucket;
    }
}

int dictionary_find(const struct dictionary *dictionary, const char *text)
{
    return dictionary->count ? *bucket_of(dictionary, text) - 1 : -1;
}

int dictionary_add(struct dictionary *dictionary, struct pool *pool, const char *text)
{
    if (2 * dictionary->count >= dictionary->capacity) {
        dictionary->capacity = dictionary->capacity ? 2 * dictionary->capacity : 16;
        dictionary->buckets = pool_alloc(pool, dictionary->capacity, sizeof(int));
        for (int i = 0; i < dictionary->count; i++)
            *bucket_of(dictionary, dictionary->texts[i]) = i + 1;
    }
    int *bucket = bucket_of(dictionary, text);
    if (!*bucket) {
        dictionary->texts = pool_extend(pool, dictionary->texts, dictionary->count, sizeof(char *));
        dictionary->texts[dictionary->count] = pool_text(pool, text);
        *bucket = ++dictionary->count;
    }
    return *bucket - 1;
}
