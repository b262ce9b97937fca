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
    PAIRING_FIELD,
    PAIRING_LISTED,
    PAIRING_RANDOM,
    PAIRING_PREVIOUS,
};

/* A zeroed one is the default. */
struct pairing {
    enum pairing_kind kind;
    const struct node *node; /* NULL unless it was given */
    int opponents;           /* PAIRING_RANDOM and PAIRING_PREVIOUS */
    const struct node *same; /* or NULL */
};

bool pairing_read(struct pairing *pairing, const struct node *node, struct error *error);
bool pairing_read_same(struct pairing *pairing, const struct node *node, struct error *error);

/* The matches that the entries would give on a game for so many, before `same` and without
 * expanding them. */
double pairing_estimate(const struct pairing *pairing, const struct entry_list *agents, int seats);

/* Rows of the experiment's agents: A, then B, and so on. */
struct entrants {
    int agents[MAX_SEATS];
};

/* The same in whatever order they are listed. */
static inline uint64_t entrants_key(struct entrants entrants, int seats)
{
    uint64_t sum = 0;
    for (int i = 0; i < seats; i++)
        sum += hash_join(0, (uint64_t)entrants.agents[i]);
    return hash_mix(sum);
}

/* By rising row. */
struct entrants entrants_sorted(struct entrants entrants, int seats);

struct entrants_list {
    struct entrants *items; /* released with free(), even after a failure */
    int count;
};

/* What is asked of a pairing. The agents are labelled, and the first `challengers` of them come
 * from the first entry. */
struct pairing_request {
    const struct experiment *experiment;
    int challengers;
    int seats; /* 2 or more */
};

/* Stops after MAX_MATCHES + 1 matches, and may give none. */
bool pairing_expand(const struct pairing *pairing, struct pairing_request request,
                    struct entrants_list *out, struct error *error);

#endif
