/* A number for each of many keys, in constant time. Keys are well-mixed hashes. */
#ifndef MARATHON_TOURNEY_KEY_MAP_H
#define MARATHON_TOURNEY_KEY_MAP_H

#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
struct key_map {
    struct key_slot *slots;
    size_t size, used;
};

/* The key's number, which starts as 0. The pointer is valid until the next call. */
int *key_map_at(struct key_map *map, uint64_t key);

/* Leaves it empty. */
void key_map_free(struct key_map *map);

#endif
