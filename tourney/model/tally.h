/* Exact sums over trials. All is integer or fixed point, so no result depends on how the trials
 * were split into batches. Tallies go by side: side 0 is the agent whose identity sorts first, and
 * engines/play/seating.h says where each side sits. */
#ifndef MARATHON_TOURNEY_MODEL_TALLY_H
#define MARATHON_TOURNEY_MODEL_TALLY_H

#include "base/bytes.h"
#include "engines/api/agent.h"

/* Who won consecutive trials. A result's index is 0, 1 or 2: side 0 lost, drew or won. At a
 * larger table, a trial is won by having the best payoff alone, and drawn if nobody has. */
struct outcomes {
    int64_t trials;
    int64_t results[2][3]; /* by the side that moved first (0 but for two seats), and result */
    int64_t pairs[3][3];   /* by the results of trials 2k and 2k + 1; only for two seats */
    int64_t capped;
    int64_t forfeits[MAX_SEATS];
    int head, tail;   /* the results of the first and last trial, whose pairs may lie elsewhere */
    bool is_unpaired; /* people played some, so `pairs` does not cover them; never stored */
};

/* How one trial ended. */
struct trial_outcome {
    int64_t trial;
    int players;
    int result; /* 1, 0 or -1 for side 0 */
    enum trial_end end;
    int quitter;          /* the side that resigned or forfeited, if one did */
    uint32_t fixed_sides; /* see seating_of */
};

/* Counts the next trial. */
void outcomes_add(struct outcomes *outcomes, struct trial_outcome outcome);

static inline int64_t outcomes_forfeits(const struct outcomes *outcomes)
{
    int64_t forfeits = 0;
    for (int side = 0; side < MAX_SEATS; side++)
        forfeits += outcomes->forfeits[side];
    return forfeits;
}

/* Appends `later`, which begins at trial `first`, where `outcomes` ends. */
void outcomes_merge(struct outcomes *outcomes, const struct outcomes *later, int64_t first,
                    int players);

enum { SUMS_FRACTION_BITS = 30, SIDE_NONE = -1, TALLY_LAST_BIN = (1 << 28) - 2 };

/* `sum` and `squares` are in units of 2^-SUMS_FRACTION_BITS. A histogram's bin has only a count,
 * unless it is a side's. */
struct sums {
    int64_t count;
    __int128 sum, squares;
};

/* Leaves out NaN, and holds a value within 2^32 of zero. */
void sums_add(struct sums *sums, double value);

/* Adds a whole number `times` over. */
void sums_add_integer(struct sums *sums, int64_t value, int64_t times);

void sums_merge(struct sums *sums, struct sums other);
void sums_remove(struct sums *sums, struct sums part);

/* These are NaN when the count is too small. The variance divides by count - 1. */
double sums_mean(struct sums sums);
double sums_variance(struct sums sums);

/* A key names a measure by a hash of its name, so that stored tallies outlive changes to the list
 * of measures. `side` is SIDE_NONE unless the measure is per seat. */
uint64_t tally_key(const char *name, int side);
uint64_t tally_bin_key(uint64_t key, int bin);

struct tally_key_parts {
    uint64_t name; /* tally_key(name, SIDE_NONE) */
    int side, bin; /* -1 where there is none */
};

struct tally_key_parts tally_key_split(uint64_t key);

struct tally_entry {
    uint64_t key;
    struct sums sums;
};

/* Sums by key, packed in order of key. A zeroed one is empty. */
struct tally {
    struct bytes packed;
};

/* Adds entries in any order; empty ones are left out. Sorts `entries`. */
void tally_add(struct tally *tally, struct tally_entry *entries, size_t count);
void tally_merge(struct tally *tally, const struct tally *other);
void tally_free(struct tally *tally);

/* Zero sums if the key is absent. Takes time in proportion to the tally's size. */
struct sums tally_find(const struct tally *tally, uint64_t key);

/* Walks the entries in order of key, from tally_walk(tally). */
struct tally_walk {
    struct reader reader;
    struct tally_entry entry;
};

static inline struct tally_walk tally_walk(const struct tally *tally)
{
    return (struct tally_walk){.reader = reader_over(&tally->packed)};
}

bool tally_next(struct tally_walk *walk);

#endif
