/* Who plays whom: a config's `pairing` and `same`. */
#ifndef MARATHON_TOURNEY_CONFIG_PAIRING_H
#define MARATHON_TOURNEY_CONFIG_PAIRING_H

#include "tourney/config/entry.h"
#include "tourney/model/experiment.h"

enum { MAX_MATCHES = 2000000 };

enum pairing_kind {
    PAIRING_ROUND_ROBIN,
    PAIRING_GAUNTLET,
    PAIRING_SELF_PLAY,
    PAIRING_LISTED,
    PAIRING_RANDOM,
};

/* A zeroed one is the default. */
struct pairing {
    enum pairing_kind kind;
    const struct node *node; /* NULL unless it was given */
    int opponents;           /* PAIRING_RANDOM */
    const struct node *same; /* or NULL */
};

bool pairing_read(struct pairing *pairing, const struct node *node, struct error *error);
bool pairing_read_same(struct pairing *pairing, const struct node *node, struct error *error);

/* The pairs that the entries would give, before `same` and without expanding them. */
double pairing_estimate(const struct pairing *pairing, const struct entry_list *agents);

/* Rows of the experiment's agents: A, then B. */
struct pair {
    int agents[2];
};

/* The same for A against B as for B against A. */
static inline uint64_t pair_key(struct pair pair)
{
    return hash_mix(hash_join(0, (uint64_t)pair.agents[0]) +
                    hash_join(0, (uint64_t)pair.agents[1]));
}

struct pair_list {
    struct pair *pairs; /* released with free(), even after a failure */
    int count;
};

/* The agents are labelled, and the first `challengers` of them come from the first entry. Stops
 * after MAX_MATCHES + 1 pairs, and may give none. */
bool pairing_expand(const struct pairing *pairing, const struct experiment *experiment,
                    int challengers, struct pair_list *out, struct error *error);

#endif
