/* Plays one trial: its opening, chance's moves and the agents' choices, up to the ply cap. */
#ifndef MARATHON_TOURNEY_TRIAL_H
#define MARATHON_TOURNEY_TRIAL_H

#include "engines/table.h"
#include "tourney/openings.h"
#include "tourney/row.h"

/* Optional: hears each move just before it is made, so even one that crashes the game. */
struct witness {
    void (*hear)(void *context, move_t move);
    void *context;
};

/* What the trials of a match share. */
struct trial_terms {
    struct agent *agents[2];        /* by side; the second is NULL in a one-player match */
    uint64_t stream, chance_stream; /* as in a task */
    const struct openings *openings;
    int max_plies;
    struct budget *budget;
    struct witness witness;
};

/* What an agent spent on a trial. `random` is not timed. */
struct effort {
    int64_t choices, nodes, playouts;
    double seconds; /* by the wall clock */
    double outside_cpu_seconds;
};

struct trial {
    int64_t number;
    int first;               /* the side that is player 0 */
    struct game_table table; /* holds the last state, and the length */
    struct move_list moves;
    int outcome; /* for player 0 */
    enum trial_end end;
    const char *reason;       /* for a forfeit, or NULL; valid until the agent's next call */
    struct effort efforts[2]; /* by player */

    double now;      /* clock_now, as last read */
    int unseen_work; /* moves since then */
    void *scratch;   /* a state */
    struct pool pool;
};

enum trial_status { TRIAL_FINISHED, TRIAL_STOPPED, TRIAL_FAILED };

/* One struct serves any number of trials of the variant. Closing a zeroed one is harmless. */
void trial_open(struct trial *trial, const struct variant *variant);
void trial_close(struct trial *trial);

/* Polls the budget about once a millisecond, also across many short trials. A failure leaves the
 * moves so far in the trial. */
enum trial_status trial_play(struct trial *trial, const struct trial_terms *terms, int64_t number,
                             struct error *error);

/* Takes the moves and the end from a stored row instead. */
bool trial_follow(struct trial *trial, int64_t number, const struct trial_row *row,
                  struct error *error);

/* The side that moves first. */
static inline int trial_first_side(const struct variant *variant, int64_t number)
{
    return variant->players == 2 ? (int)(number & 1) : 0;
}

/* The seed of the referee's playouts for a trial. */
uint64_t trial_referee_seed(uint64_t stream, int64_t number);

#endif
