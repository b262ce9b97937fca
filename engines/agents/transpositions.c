#include "engines/agents/transpositions.h"

enum { BUCKET_ENTRIES = 4, FIRST_BUCKETS = 64 };

/* One cache line. */
struct bucket {
    struct transposition entries[BUCKET_ENTRIES];
};

static struct bucket *bucket_of(const struct transpositions *table, uint64_t hash)
{
    return (struct bucket *)table->arena.bytes + (hash & (table->buckets - 1));
}

void transpositions_clear(struct transpositions *table)
{
    table->buckets = FIRST_BUCKETS;
    table->filled = 0;
    memset(table->arena.bytes, 0, FIRST_BUCKETS * sizeof(struct bucket));
}

const struct transposition *transpositions_find(const struct transpositions *table, uint64_t hash)
{
    const struct transposition *entries = bucket_of(table, hash)->entries;
    for (int i = 0; i < BUCKET_ENTRIES; i++)
        if (entries[i].hash == hash && entries[i].bound)
            return &entries[i];
    return NULL;
}

/* One more bit of the hash sends each entry to the new half, or keeps it where it is. */
static void double_size(struct transpositions *table)
{
    struct bucket *buckets = (struct bucket *)table->arena.bytes;
    size_t half = table->buckets;
    for (size_t index = 0; index < half; index++) {
        struct bucket old = buckets[index];
        buckets[index] = buckets[index + half] = (struct bucket){0};
        for (int i = 0; i < BUCKET_ENTRIES; i++)
            buckets[index + (old.entries[i].hash & half)].entries[i] = old.entries[i];
    }
    table->buckets *= 2;
}

void transpositions_store(struct transpositions *table, struct transposition entry)
{
    if (table->filled > table->buckets * BUCKET_ENTRIES / 2 &&
        2 * table->buckets * sizeof(struct bucket) <= table->arena.size)
        double_size(table);
    struct transposition *entries = bucket_of(table, entry.hash)->entries;
    struct transposition *place = entries;
    for (int i = 0; i < BUCKET_ENTRIES; i++) {
        if (entries[i].hash == entry.hash) {
            place = &entries[i];
            break;
        }
        if (entries[i].effort < place->effort)
            place = &entries[i];
    }
    table->filled += !place->bound;
    *place = entry;
}
