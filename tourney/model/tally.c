#include "tourney/model/tally.h"

#include "engines/play/seating.h"

#include <math.h>
#include <stdlib.h>

void outcomes_add(struct outcomes *outcomes, struct trial_outcome outcome)
{
    int index = outcome.result + 1;
    bool second_of_pair = outcome.players == 2 && outcome.trial % 2 && !outcome.fixed_sides;
    int first_side = outcome.players != 2
                         ? 0
                         : seating_side(seating_of(2, outcome.trial, outcome.fixed_sides), 0);
    if (outcomes->trials++ == 0)
        outcomes->head = index;
    else if (second_of_pair)
        outcomes->pairs[outcomes->tail][index]++;
    outcomes->tail = index;
    outcomes->results[first_side][index]++;
    outcomes->capped += outcome.end == END_CAPPED;
    if (trial_end_is_forfeit(outcome.end))
        outcomes->forfeits[outcome.quitter]++;
}

void outcomes_merge(struct outcomes *outcomes, const struct outcomes *later, int64_t first,
                    int players)
{
    if (later->trials == 0)
        return;
    if (outcomes->trials == 0)
        outcomes->head = later->head;
    else if (players == 2 && first % 2)
        outcomes->pairs[outcomes->tail][later->head]++;
    outcomes->tail = later->tail;
    outcomes->trials += later->trials;
    outcomes->is_unpaired |= later->is_unpaired;
    outcomes->capped += later->capped;
    for (int side = 0; side < MAX_SEATS; side++)
        outcomes->forfeits[side] += later->forfeits[side];
    for (int side = 0; side < 2; side++)
        for (int result = 0; result < 3; result++)
            outcomes->results[side][result] += later->results[side][result];
    for (int even = 0; even < 3; even++)
        for (int odd = 0; odd < 3; odd++)
            outcomes->pairs[even][odd] += later->pairs[even][odd];
}

static const int64_t unit = (int64_t)1 << SUMS_FRACTION_BITS;

void sums_add(struct sums *sums, double value)
{
    if (isnan(value))
        return;
    double held = value > 0x1p32 ? 0x1p32 : value < -0x1p32 ? -0x1p32 : value;
    __int128 fixed = (int64_t)(held * (double)unit + copysign(0.5, held));
    sums->count++;
    sums->sum += fixed;
    sums->squares += (fixed * fixed + unit / 2) >> SUMS_FRACTION_BITS;
}

void sums_add_integer(struct sums *sums, int64_t value, int64_t times)
{
    __int128 total = (__int128)value * times * unit;
    sums->count += times;
    sums->sum += total;
    sums->squares += total * value;
}

double sums_mean(struct sums sums)
{
    return sums.count > 0 ? (double)sums.sum / (double)unit / (double)sums.count : NAN;
}

double sums_variance(struct sums sums)
{
    if (sums.count < 2)
        return NAN;
    double spread = ((double)sums.squares - (double)sums.sum * sums_mean(sums)) / (double)unit;
    return spread > 0 ? spread / (double)(sums.count - 1) : 0;
}

/* A key holds 32 bits of the name's hash, then side + 1 in 4 bits, then bin + 1 in 28. */
enum { NAME_SHIFT = 32, SIDE_SHIFT = 28 };

uint64_t tally_key(const char *name, int side)
{
    return hash_text(0, name) << NAME_SHIFT | (uint64_t)(side + 1) << SIDE_SHIFT;
}

uint64_t tally_bin_key(uint64_t key, int bin)
{
    return key + 1 + (uint64_t)(bin < TALLY_LAST_BIN ? bin : TALLY_LAST_BIN);
}

struct tally_key_parts tally_key_split(uint64_t key)
{
    return (struct tally_key_parts){.name = key >> NAME_SHIFT << NAME_SHIFT,
                                    .side = (int)(key >> SIDE_SHIFT & 15) - 1,
                                    .bin = (int)(key & ((1U << SIDE_SHIFT) - 1)) - 1};
}

static bool has_sums(uint64_t key)
{
    struct tally_key_parts parts = tally_key_split(key);
    return parts.bin < 0 || parts.side != SIDE_NONE;
}

/* An entry is packed as the steps in its key's two halves, its count, and any sum and squares. */
static void pack(struct bytes *out, uint64_t *last_key, struct tally_entry entry)
{
    bytes_put_integer(out, (int64_t)(entry.key >> NAME_SHIFT) - (int64_t)(*last_key >> NAME_SHIFT));
    bytes_put_integer(out, (int64_t)(uint32_t)entry.key - (int64_t)(uint32_t)*last_key);
    bytes_put_integer(out, entry.sums.count);
    if (has_sums(entry.key)) {
        bytes_put_integer(out, entry.sums.sum);
        bytes_put_integer(out, entry.sums.squares);
    }
    *last_key = entry.key;
}

bool tally_next(struct tally_walk *walk)
{
    if (walk->reader.left == 0)
        return false;
    struct tally_entry *entry = &walk->entry;
    uint64_t name = (entry->key >> NAME_SHIFT) + (uint64_t)reader_integer(&walk->reader);
    entry->key =
        name << NAME_SHIFT | (uint32_t)(entry->key + (uint64_t)reader_integer(&walk->reader));
    entry->sums = (struct sums){.count = reader_integer(&walk->reader)};
    if (has_sums(entry->key)) {
        entry->sums.sum = reader_wide(&walk->reader);
        entry->sums.squares = reader_wide(&walk->reader);
    }
    return !walk->reader.failed;
}

void sums_merge(struct sums *sums, struct sums other)
{
    sums->count += other.count;
    sums->sum += other.sum;
    sums->squares += other.squares;
}

void sums_remove(struct sums *sums, struct sums part)
{
    sums_merge(sums, (struct sums){-part.count, -part.sum, -part.squares});
}

void tally_merge(struct tally *tally, const struct tally *other)
{
    if (other->packed.size == 0)
        return;
    if (tally->packed.size == 0) {
        bytes_put(&tally->packed, other->packed.data, other->packed.size);
        return;
    }
    struct tally_walk walks[2] = {tally_walk(tally), tally_walk(other)};
    bool live[2] = {tally_next(&walks[0]), tally_next(&walks[1])};
    struct bytes merged = {0};
    for (uint64_t last_key = 0; live[0] || live[1];) {
        int lower = !live[0] || (live[1] && walks[1].entry.key < walks[0].entry.key);
        struct tally_entry entry = {.key = walks[lower].entry.key};
        for (int i = 0; i < 2; i++) {
            if (live[i] && walks[i].entry.key == entry.key) {
                sums_merge(&entry.sums, walks[i].entry.sums);
                live[i] = tally_next(&walks[i]);
            }
        }
        pack(&merged, &last_key, entry);
    }
    /* Copied, so that a million tallies hold no spare room. */
    tally_free(tally);
    bytes_put(&tally->packed, merged.data, merged.size);
    bytes_free(&merged);
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = ((const struct tally_entry *)a)->key;
    uint64_t second = ((const struct tally_entry *)b)->key;
    return (first > second) - (first < second);
}

void tally_add(struct tally *tally, struct tally_entry *entries, size_t count)
{
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_keys);
    struct tally added = {0};
    uint64_t last_key = 0;
    for (size_t i = 0; i < count;) {
        struct tally_entry entry = {.key = entries[i].key};
        for (; i < count && entries[i].key == entry.key; i++)
            sums_merge(&entry.sums, entries[i].sums);
        if (entry.sums.count)
            pack(&added.packed, &last_key, entry);
    }
    tally_merge(tally, &added);
    tally_free(&added);
}

void tally_free(struct tally *tally)
{
    bytes_free(&tally->packed);
}

struct sums tally_find(const struct tally *tally, uint64_t key)
{
    for (struct tally_walk walk = tally_walk(tally); tally_next(&walk) && walk.entry.key <= key;)
        if (walk.entry.key == key)
            return walk.entry.sums;
    return (struct sums){0};
}
