/* A number for each of many keys, in constant time. Keys are well-mixed hashes. */
#ifndef MARATHON_BASE_MAP_H
#define MARATHON_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
struct map {
    struct map_slot *slots;
    size_t size, used;
};

/* The key's number, which starts as 0. The pointer is valid until the next call. */
int *map_at(struct map *map, uint64_t key);

/* Leaves it empty. */
void map_free(struct map *map);

#endif
