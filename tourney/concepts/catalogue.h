/* The playout concepts, under Ludii's names, and their values for a match. A `measured` tally holds
 * each concept's samples under the concept's name. Read them through this header: zeros may be left
 * out, and some concepts derive from another's samples. */
#ifndef MARATHON_TOURNEY_CONCEPTS_CATALOGUE_H
#define MARATHON_TOURNEY_CONCEPTS_CATALOGUE_H

#include "tourney/model/tally.h"

enum { MAX_CONCEPTS = 256 };

/* At a table of more than two, this concept is also tallied with each seat as the side. */
#define CONCEPT_SEAT_SCORE "AdvantageP1"

int concept_count(void);

/* Its name and one line of help. NULL past the last. */
const struct measure *concept_at(int index);

/* Ludii's: Behaviour, Start, Play or End. */
const char *concept_category(int index);

/* Ignores letter case. -1 if there is none. */
int concept_find(const char *name);

/* The concepts' tally keys, worked out once for any number of matches. */
struct concept_keys {
    struct concept_key {
        uint64_t key;
        int concept;
    } sorted[MAX_CONCEPTS];
    int sources[MAX_CONCEPTS];
};

void concept_keys_init(struct concept_keys *keys);

/* Fills `values` with all concept_count() of them, in one walk. NaN where one does not apply, and
 * everywhere if no trial was measured. */
void concept_values(const struct concept_keys *keys, const struct tally *measured, double *values);

struct concept_estimate {
    double value;
    double standard_error; /* NaN below two trials */
};

struct concept_estimate concept_estimate(int index, const struct tally *measured);

struct trace;

/* Adds a trial's samples to `sums`, which has an item for each concept. */
void concepts_add_trial(const struct trace *trace, struct sums *sums);

#endif
