/* A small game in sequence form (von Stengel, 1996). A sequence is a move at an information set,
 * and stands for all of that seat's moves that lead to it. Sequence 0 is the empty one. */
#ifndef MARATHON_ENGINES_AGENTS_CFR_SEQUENCES_H
#define MARATHON_ENGINES_AGENTS_CFR_SEQUENCES_H

#include "base/map.h"
#include "engines/api/game.h"

/* Its sequences are those from `first` on, in the order of the legal moves. */
struct information_set {
    int seat;
    int parent; /* the seat's sequence that leads here */
    int first, count;
};

struct sequence_form {
    int seats;
    struct information_set *sets; /* each after the one that holds its parent */
    int set_count, sequence_count;
    struct map numbers; /* of the sets, from 1 */

    /* For each way that the game can end, an entry for each seat. */
    size_t end_count;
    int *end_sequences;
    double *end_payoffs; /* times the probability of chance's moves */
};

/* Refuses a game that is too large, or in which a seat forgets. Close it even then. */
bool sequence_form_open(struct sequence_form *form, const struct variant *variant,
                        struct error *error);
void sequence_form_close(struct sequence_form *form);

/* That of a whole state, in which `seat` is to move. NULL if the game never gets there. */
const struct information_set *sequence_form_find(struct sequence_form *form,
                                                 const struct variant *variant, const void *state,
                                                 int seat);

#endif
