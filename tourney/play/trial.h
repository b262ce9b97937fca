/* Plays one trial: its opening, chance's moves and the agents' choices, up to the ply cap. */
#ifndef MARATHON_TOURNEY_PLAY_TRIAL_H
#define MARATHON_TOURNEY_PLAY_TRIAL_H

#include "engines/play/table.h"
#include "tourney/model/row.h"
#include "tourney/play/openings.h"

/* Optional: hears each move just before it is made, so even one that crashes the game. */
struct witness {
    void (*hear)(void *context, move_t move);
    void *context;
};

/* What the trials of a match share. */
struct trial_terms {
    struct agent *agents[2];        /* by side; the second is NULL in a one-player match */
    uint64_t stream, chance_stream; /* as in a batch */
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

/* All below is for other ways to play the same trials. */

/* Whether every move is that of `random`, and nobody need hear of it. */
bool trial_is_all_random(const struct trial_terms *terms);

static inline bool trial_has_opening(const struct trial_terms *terms)
{
    return terms->openings->count || terms->openings->random_plies;
}

/* Each player gets the stream of its side. */
static inline void trial_seed_players(struct rng rngs[2], uint64_t stream, int64_t number,
                                      int first)
{
    uint64_t seed = hash_join(stream, (uint64_t)number);
    rngs[first] = rng_seeded(hash_join(seed, 0));
    rngs[1 - first] = rng_seeded(hash_join(seed, 1));
}

/* Forgets the last trial, but for its table. */
static inline void trial_begin(struct trial *trial, int64_t number)
{
    trial->number = number;
    trial->first = trial_first_side(trial->table.variant, number);
    trial->moves.count = 0;
    trial->outcome = 0;
    trial->end = END_RULES;
    trial->reason = NULL;
    trial->unseen_work++;
    trial->efforts[0] = trial->efforts[1] = (struct effort){0};
}

/* Sets `now`, and polls the budget if that is due. */
void trial_look_at_clock(struct trial *trial, struct budget *budget);

#endif
