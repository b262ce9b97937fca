#include "base/arena.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

bool arena_open(struct arena *arena, size_t size, struct error *error)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return error_fail(error, "cannot reserve %zu MB of search memory: %s", size >> 20,
                          strerror(errno));
    *arena = (struct arena){.bytes = bytes, .size = size};
    return true;
}

void arena_close(struct arena *arena)
{
    if (arena->bytes)
        munmap(arena->bytes, arena->size);
    *arena = (struct arena){0};
}
