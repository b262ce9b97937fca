/* One trial, which can be stepped: it says which seat must choose, and takes the answer. It owns
 * chance, the ply cap, the clocks, forfeits, adjudication and what each seat sees, and tells the
 * agents each move. Tournaments, replays, human play, served engines and benchmarks all drive it.
 */
#ifndef MARATHON_ENGINES_PLAY_TRIAL_H
#define MARATHON_ENGINES_PLAY_TRIAL_H

#include "engines/api/agent.h"
#include "engines/play/adjudication.h"
#include "engines/play/failure_trap.h"
#include "engines/play/move_list.h"
#include "engines/play/move_note.h"
#include "engines/play/seating.h"

/* Optional: hears each move just before it is made, so even one that crashes the game. */
struct witness {
    void (*hear)(void *context, move_t move);
    void *context;
};

/* What the trials of a match share. Zeroed terms give empty seats and no cap. */
struct trial_terms {
    struct agent *agents[MAX_SEATS]; /* by side; NULL where the caller chooses */
    uint64_t stream, chance_stream;  /* see seating.h */
    int max_plies;
    bool is_alone; /* no other trial shares its chance, so draws come in order, never by number */
    struct witness witness;
    bool keeps_notes; /* which adjudication by score needs */
    struct adjudication adjudication;
    struct arbiter arbiter;
    bool is_untimed;      /* the efforts get no seconds, which saves reading the clock */
    uint32_t fixed_sides; /* see seating_of */
};

/* What an agent spent on a trial. `random` is not timed. */
struct effort {
    int64_t choices, nodes, playouts;
    double seconds; /* by the wall clock */
    double outside_cpu_seconds;
    double clock_left, clock_used; /* of an agent with a clock */
};

struct trial {
    const struct variant *variant;
    struct trial_terms terms;
    struct seating seating;

    void *state;
    int player; /* the seat to move, or one of the PLAYER_ values */
    int plies;  /* chance's moves are not counted */
    struct move_list moves;
    struct move_note *notes; /* one for each of the moves, if the terms keep them */
    int note_capacity;
    struct bytes visits; /* the text to which the notes' `visits_at` point */
    move_t *legal;       /* filled by trial_legal */
    struct rng chance, rngs[MAX_SEATS];
    struct effort efforts[MAX_SEATS]; /* by seat */

    /* Once it is finished. */
    enum trial_end end;
    const char
        *reason; /* for a forfeit or adjudication, or NULL; valid until the agent's next call */
    double payoffs[MAX_SEATS];
    bool is_reported; /* to its agents */
    char remark[80];  /* room for a reason of its own */

    struct failure_trap trap; /* over searches, the agents' and the caller's */
    double now;               /* clock_now, as last read */
    double pause_at;          /* by that clock, or 0: when trial_play is to return TRIAL_CHOOSING */
    int unseen_work;          /* moves since then */
    void *scratch;            /* a state, which trial_view and trial_ask overwrite */
    struct pool pool;
};

/* NULL for an empty seat. */
static inline struct agent *trial_agent(const struct trial *trial, int seat)
{
    return trial->terms.agents[seating_side(trial->seating, seat)];
}

enum trial_status { TRIAL_CHOOSING, TRIAL_FINISHED, TRIAL_STOPPED, TRIAL_FAILED };

/* One struct serves any number of trials of the variant. It opens at the start, under zeroed terms.
 * Closing a zeroed one is harmless. */
void trial_open(struct trial *trial, const struct variant *variant);
void trial_close(struct trial *trial);

/* Begins trial `number` of a match, and resets its agents. In trial 0, sides are seats. */
void trial_start(struct trial *trial, const struct trial_terms *terms, int64_t number);

/* Begins a trial with no agent but this one, which may be NULL. */
void trial_start_with(struct trial *trial, struct agent *agent, int seat);

/* Puts a trial that has just started in a position, as the variant's `position_parse` reads it. */
bool trial_set_position(struct trial *trial, const char *position, struct error *error);

/* Makes room for a note on each of so many moves. */
void trial_reserve_notes(struct trial *trial, int count);

/* Lets chance move until `player` must choose, or the trial is over. A failure leaves the moves so
 * far in the trial. */
enum trial_status trial_advance(struct trial *trial, struct budget *budget, struct error *error);

/* Likewise, but the agents choose, until an empty seat must. Polls the budget about once a
 * millisecond, also across many short trials. A choice that a stop cuts short leaves no trace. */
enum trial_status trial_play(struct trial *trial, struct budget *budget, struct error *error);

/* Whether every move is that of `random`, and nobody need hear of it. */
bool trial_is_all_random(const struct trial_terms *terms, int seats);

/* Makes the moves that trial_play would make next in such trials, without asking or telling their
 * agents, until chance is to move, they end, or it is time to look at the clock. Several must all
 * have just started, and go faster together than one by one. */
enum { TRIAL_LANES = RANDOM_PLAY_GAMES };
void trial_play_at_random(struct trial *trials, int count);

/* Lists the legal moves in `legal`, and returns their number. */
int trial_legal(struct trial *trial);

/* What the seat to move may see of the state. */
const void *trial_view(struct trial *trial);

/* A random legal move: uniform for a seat, and by weight for chance. */
move_t trial_draw(struct trial *trial, struct rng *rng);

/* Asks the agent of the seat to move. A move that is not legal becomes a forfeit, and one
 * that is late a loss on time. If the game fails
 * in the agent's search, `trap` says so, and whatever move is made next fails alike. */
struct choice trial_ask(struct trial *trial, struct rng *rng, struct budget *budget);

/* Makes the chosen move, or ends the trial with the seat's resignation or forfeit. That seat then
 * gets the game's least payoff, and what it loses against an even trial is shared equally among
 * the others, wherever they stood. */
void trial_answer(struct trial *trial, const struct choice *choice);

/* Makes a legal move, for a seat or for chance. */
void trial_apply(struct trial *trial, move_t move);

/* Makes each in turn. They may be the trial's own from before it was started again. */
void trial_apply_all(struct trial *trial, const move_t *moves, int count);

#endif
