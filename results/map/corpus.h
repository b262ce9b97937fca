/* A table of games by concepts, from any source: what distances are measured on. */
#ifndef MARATHON_RESULTS_MAP_CORPUS_H
#define MARATHON_RESULTS_MAP_CORPUS_H

#include "tourney/model/experiment.h"

struct corpus_game {
    const char *name;
    const char *source; /* its file, or "" */
    int variant;        /* its row in an experiment, or -1 for a game from a CSV table */
};

struct corpus_concept {
    const char *name;
    const char *category; /* Ludii's, or NULL if it is not known */
};

/* A zeroed one is empty. */
struct corpus {
    int game_count, concept_count;
    struct corpus_game *games;
    struct corpus_concept *concepts;
    double *values; /* by game, then concept; NaN for a gap */
    struct pool pool;
};

/* Makes room in a zeroed corpus. Every value is a gap, and no game is a variant. */
void corpus_open(struct corpus *corpus, int game_count, int concept_count);
void corpus_close(struct corpus *corpus);

static inline double *corpus_row(const struct corpus *corpus, int game)
{
    return corpus->values + (size_t)game * (size_t)corpus->concept_count;
}

/* The variants of some matches, in the experiment's order. `matches` lists rows, and NULL stands
 * for the active ones. A playout concept is the mean over the measured trials of those matches.
 * Variants without such a trial are left out, unless none has any. Returns how many were. */
int corpus_of_experiment(struct corpus *corpus, const struct experiment *experiment,
                         const int *matches, int match_count);

/* All the games of the parts, on the concepts for which every part has a value. Names of concepts
 * match in any letter case. A game whose name is taken gets its file's after it. The result points
 * into the parts. */
void corpus_join(struct corpus *corpus, const struct corpus *parts, int part_count);

/* Empties the concepts of a category, or the one concept, of that name. False if there is none. */
bool corpus_leave_out(struct corpus *corpus, const char *name);

/* Equal for names that differ only in letter case, Unicode form, spaces or a full stop at the end,
 * and for spellings of one id: 7 and 7.0. */
uint64_t corpus_name_key(const char *name);

#endif
