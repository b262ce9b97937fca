#include "tourney/model/playtest.h"

#include <string.h>

static uint64_t hash_site(uint64_t hash, const struct site *site)
{
    hash = hash_bytes(hash, (float[]){site->x, site->y}, 2 * sizeof(float));
    hash = hash_join(hash_join(hash, site->shape), site->aside);
    return hash_bytes(hash, site->name, strnlen(site->name, sizeof site->name));
}

uint64_t legend_hash(const struct legend *legend)
{
    const struct board *board = &legend->board;
    uint64_t hash = hash_join(legend->is_dealt, (uint64_t)board->site_count);
    for (int i = 0; i < board->site_count; i++)
        hash = hash_site(hash, &board->sites[i]);
    for (int i = 0; i < board->link_count; i++)
        hash = hash_bytes(hash, &board->links[i], sizeof board->links[i]);
    for (int i = 0; i < legend->entry_count; i++) {
        const struct legend_entry *entry = &legend->entries[i];
        int numbers[] = {(int)entry->topic, entry->bin, entry->is_declared, entry->from, entry->to};
        hash = hash_bytes(hash, numbers, sizeof numbers);
    }
    return hash;
}

static void *copy_of(const void *items, int count, size_t size, struct pool *pool)
{
    return count ? memcpy(pool_alloc(pool, (size_t)count, size), items, (size_t)count * size)
                 : NULL;
}

const struct legend *legend_copy(const struct legend *legend, struct pool *pool)
{
    struct legend *copy = copy_of(legend, 1, sizeof *legend, pool);
    struct board *board = &copy->board;
    board->sites = copy_of(board->sites, board->site_count, sizeof *board->sites, pool);
    board->links = copy_of(board->links, board->link_count, sizeof *board->links, pool);
    struct legend_entry *entries =
        copy_of(legend->entries, legend->entry_count, sizeof *entries, pool);
    for (int i = 0; i < legend->entry_count; i++)
        entries[i].name = pool_text(pool, entries[i].name);
    copy->entries = entries;
    return copy;
}
