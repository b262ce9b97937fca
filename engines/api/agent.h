/* An algorithm: a way to choose moves. An agent is opened for one variant, reset for each trial,
 * told each move, asked to choose, and closed. What it plays in a trial depends on that trial's
 * moves and random stream alone, never on earlier trials. Nothing allocates per move. */
#ifndef MARATHON_ENGINES_API_AGENT_H
#define MARATHON_ENGINES_API_AGENT_H

#include "engines/api/budget.h"
#include "engines/api/game.h"

/* How a trial ended. These numbers are stored in results files. */
enum trial_end {
    END_RULES = 0,
    END_CAPPED = 1,
    END_RESIGNED = 2,     /* a real loss */
    END_ILLEGAL_MOVE = 3, /* this and the next three are forfeits */
    END_TIMEOUT = 4,
    END_CRASH = 5,
    END_PROTOCOL = 6,
    END_UNAVAILABLE = 7, /* never stored: the agent cannot play at all here, and its match fails */
};

/* A request for a move. */
struct turn {
    const void *state; /* what the player may see of it */
    int player;
    const move_t *moves; /* the legal ones */
    int move_count;
    struct rng *rng;       /* this seat's stream for the trial */
    struct budget *budget; /* a search calls budget_start, then budget_spend as it works */
};

/* Comes with `value` NaN and all else zero. */
struct choice {
    move_t move;
    double value; /* for the player, from -1 to 1; NaN for no opinion */
    bool proven;  /* the value is that of perfect play: 1, 0 or -1 */
    int64_t nodes, playouts;
    double outside_cpu_seconds; /* used by another process */
    enum trial_end end;         /* END_RULES, unless it resigns or forfeits instead of moving */
    const char *reason;         /* for a forfeit; valid until the agent's next call */
};

/* An algorithm with its parameters set, ready for one variant. */
struct agent {
    /* Given to `open`. */
    const struct algorithm *algorithm;
    const char *spec;
    const void *options;
    const struct variant *variant;
    struct pool pool; /* lives as long as the agent */

    /* Set by `open` as needed. */
    void *data;
    bool unrepeatable; /* it plays by the clock, or is another program */
    bool outside;      /* it holds a process, so it is closed when idle */
    int cores;         /* 1: the cores that it keeps busy */
    int max_instances; /* 0, for any number: how many may be open on one host */

    struct variant *own_variant; /* Marathon's business: `variant`, where that is a private copy */
};

/* An algorithm that declares none plays games of one or two seats that are won, drawn or lost. */
enum ability {
    ABLE_MANY_SEATS = 1, /* more than two */
    ABLE_STAKES = 2,     /* it seeks the payoffs of a game that gives its own */
    ABLE_HIDDEN = 4,     /* it reasons about what its seat cannot see */
};

struct algorithm {
    struct about about;

    /* Refuses a variant that it cannot play. It is cheap, since plans open every agent. */
    bool (*open)(struct agent *agent, struct error *error);

    /* Gives a legal move, even when the budget or the memory runs out. */
    void (*choose)(struct agent *agent, const struct turn *turn, struct choice *choice);

    /* All below is optional. */

    /* A trial begins, with the agent as `player`. */
    void (*reset)(struct agent *agent, int player);

    /* `player`, who may be chance or the agent itself, makes `move` in `state`. Not called in a
     * game that hides anything. */
    void (*tell)(struct agent *agent, const void *state, int player, move_t move);

    /* Its own measures at the end of a trial. NaN leaves the trial out. */
    void (*measure)(struct agent *agent, double *values);

    /* Shows that it really works here, once before an experiment is played. May be slow. */
    bool (*probe)(struct agent *agent, struct budget *budget, struct error *error);

    /* Releases what is not in the pool. Not called if `open` failed. */
    void (*close)(struct agent *agent);

    unsigned abilities; /* ABLE_ flags; it is not opened for a variant that needs more */
};

#endif
