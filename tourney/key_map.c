#include "tourney/key_map.h"

#include "base/memory.h"

#include <stdlib.h>

struct key_slot {
    uint64_t key;
    int number;
    bool taken;
};

static struct key_slot *find_slot(const struct key_map *map, uint64_t key)
{
    for (size_t at = key;; at++) {
        struct key_slot *slot = &map->slots[at & (map->size - 1)];
        if (!slot->taken || slot->key == key)
            return slot;
    }
}

static void grow(struct key_map *map)
{
    struct key_map old = *map;
    map->size = old.size ? 2 * old.size : 16;
    map->slots = memory_alloc(map->size, sizeof *map->slots);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].taken)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

int *key_map_at(struct key_map *map, uint64_t key)
{
    if (2 * map->used >= map->size)
        grow(map);
    struct key_slot *slot = find_slot(map, key);
    map->used += !slot->taken;
    slot->taken = true;
    slot->key = key;
    return &slot->number;
}

void key_map_free(struct key_map *map)
{
    free(map->slots);
    *map = (struct key_map){0};
}
