#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>

struct map_slot {
    uint64_t key;
    int number;
    bool taken;
};

static struct map_slot *find_slot(const struct map *map, uint64_t key)
{
    for (size_t at = key;; at++) {
        struct map_slot *slot = &map->slots[at & (map->size - 1)];
        if (!slot->taken || slot->key == key)
            return slot;
    }
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->size = old.size ? 2 * old.size : 16;
    map->slots = memory_alloc(map->size, sizeof *map->slots);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].taken)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

int *map_at(struct map *map, uint64_t key)
{
    if (2 * map->used >= map->size)
        grow(map);
    struct map_slot *slot = find_slot(map, key);
    map->used += !slot->taken;
    slot->taken = true;
    slot->key = key;
    return &slot->number;
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
