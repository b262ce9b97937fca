#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_SIZE = 1024, LARGEST_BLOCK_SIZE = 1 << 20, CACHE_LINE = 64 };

struct pool_block {
    struct pool_block *older;
    size_t size, used;
    char bytes[];
};

static void *required(void *memory)
{
    if (!memory) {
        fputs("marathon: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_alloc(size_t count, size_t size)
{
    return required(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    return required(reallocarray(memory, count ? count : 1, size ? size : 1));
}

char *memory_text(const char *text)
{
    return required(strdup(text));
}

static char *format_text(const char *format, va_list arguments)
{
    char *text = NULL;
    return required(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *memory_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    return text;
}

void *memory_extend(void *items, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0)
        items = memory_resize(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

static void pool_grow(struct pool *pool, size_t needed)
{
    size_t size = pool->newest ? 2 * pool->newest->size : FIRST_BLOCK_SIZE;
    if (size > LARGEST_BLOCK_SIZE)
        size = LARGEST_BLOCK_SIZE;
    if (size < needed)
        size = needed;
    struct pool_block *block = memory_alloc(1, sizeof *block + size);
    block->older = pool->newest;
    block->size = size;
    pool->newest = block;
}

void *pool_alloc(struct pool *pool, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        required(NULL);
    size_t alignment = bytes >= CACHE_LINE ? CACHE_LINE : 16;
    if (!pool->newest || pool->newest->size - pool->newest->used < bytes + alignment)
        pool_grow(pool, bytes + alignment);
    struct pool_block *block = pool->newest;
    block->used += -(uintptr_t)(block->bytes + block->used) % alignment;
    void *memory = block->bytes + block->used;
    block->used += bytes;
    return memory;
}

char *pool_span(struct pool *pool, const char *text, size_t length)
{
    return memcpy(pool_alloc(pool, length + 1, 1), text, length);
}

char *pool_text(struct pool *pool, const char *text)
{
    return pool_span(pool, text, strlen(text));
}

char *pool_format(struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    char *kept = pool_text(pool, text);
    free(text);
    return kept;
}

void pool_absorb(struct pool *pool, struct pool *other)
{
    struct pool_block **end = &pool->newest;
    while (*end)
        end = &(*end)->older;
    *end = other->newest;
    other->newest = NULL;
}

void pool_free(struct pool *pool)
{
    while (pool->newest) {
        struct pool_block *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
}
