/* Memory for set-up and bookkeeping. A process that cannot have these few bytes aborts with a
 * message; the journal makes that safe. Search memory, which can run out, is in arena.h. */
#ifndef MARATHON_BASE_MEMORY_H
#define MARATHON_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed, and released with free(). */
void *memory_alloc(size_t count, size_t size) NEVER_NULL;
void *memory_resize(void *memory, size_t count, size_t size) NEVER_NULL;
char *memory_text(const char *text) NEVER_NULL;
char *memory_format(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;

/* For an array that only ever grows by this call, from NULL: makes room for item `count`, which
 * is zeroed. The capacity is implied by the count. */
void *memory_extend(void *items, size_t count, size_t size) NEVER_NULL;

/* Many allocations that end together. A zeroed pool is empty. */
struct pool {
    struct pool_block *newest;
};

/* Zeroed, and aligned to 64 bytes if at least that large. */
void *pool_alloc(struct pool *pool, size_t count, size_t size) NEVER_NULL;
char *pool_text(struct pool *pool, const char *text) NEVER_NULL;
char *pool_span(struct pool *pool, const char *text, size_t length) NEVER_NULL;
char *pool_format(struct pool *pool, const char *format, ...) PRINTF_LIKE(2) NEVER_NULL;

/* Takes over all that `other` holds, and empties it. */
void pool_absorb(struct pool *pool, struct pool *other);
void pool_free(struct pool *pool);

#endif
