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
    END_ADJUDICATED = 8,
    END_LOST_ON_TIME = 9, /* a real loss */
};

static inline bool trial_end_is_forfeit(enum trial_end end)
{
    return end >= END_ILLEGAL_MOVE && end <= END_PROTOCOL;
}

/* An agent's time for a trial, by the wall clock. A zeroed one is no clock. */
struct time_control {
    double seconds;
    int moves;        /* after so many, it gets `seconds` again; 0 for never */
    double increment; /* gained by each move */
    double margin;    /* by which a move may overstep */
};

/* A seat's clock as it stands, in seconds. */
struct seat_clock {
    bool is_set;
    double left, increment;
    int moves_to_go; /* in this period, or 0 if it is the last */
};

/* How good a move is for its player, as an engine puts it. */
struct engine_score {
    enum {
        ENGINE_SCORE_NONE,
        ENGINE_SCORE_THOUSANDTHS, /* of a value */
        ENGINE_SCORE_CENTIPAWNS,
        ENGINE_SCORE_MATE, /* moves until it wins or, below 0, loses */
    } unit;
    int amount;
};

/* A request for a move. */
struct turn {
    const void *state; /* what the player may see of it; see ABLE_HIDDEN */
    int player;
    const move_t *moves; /* the legal ones */
    int move_count;
    struct rng *rng;       /* this seat's stream for the trial */
    struct budget *budget; /* a search calls budget_start, then budget_spend as it works */
    const struct seat_clock *clocks; /* by seat; NULL unless this seat has one */
};

struct move_visits {
    move_t move;
    int32_t count;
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
    int depth;                  /* that it searched, where that has a meaning */
    struct engine_score score;  /* where it has one in place of `value` */
    double seconds;             /* Marathon's business: what it took, where moves are timed */

    /* Optional: how often its search tried each move. Valid until the agent's next call. */
    const struct move_visits *visits;
    int visit_count;
};

/* How a trial ended, as one of its agents hears it. */
struct trial_report {
    int player; /* the agent's seat */
    enum trial_end end;
    const double *payoffs; /* by seat */
    const void *state;     /* the last; NULL in a game that hides anything */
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

    struct time_control clock; /* given to `open` */
    bool keeps_searches;     /* set by `open`: its matches keep what it says of each move, always */
    const char *engine_name; /* what another program calls itself, once it has started; or NULL */

    /* Set by `open`: it keeps nothing from one move to the next, so a long trial that was saved can
     * go on, and ends as it would have. */
    bool stateless;
};

/* An algorithm that declares none plays games of one or two seats that are won, drawn or lost. */
enum ability {
    ABLE_MANY_SEATS = 1, /* more than two */
    ABLE_STAKES = 2,     /* it seeks the payoffs of a game that gives its own */
    /* In a game with `observe`, it is handed its seat's observation, which it must resample before
     * it plays on. Any other algorithm is handed a fresh resample at each turn. */
    ABLE_HIDDEN = 4,
    ABLE_CLOCKS = 8, /* it divides its own time, so its budget expires only when its flag falls */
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

    /* Before each `choose`, while no clock runs: whatever it must do to get ready. It may forfeit,
     * through `choice`. */
    void (*get_ready)(struct agent *agent, const struct turn *turn, struct choice *choice);

    /* The trial is over, in whatever way. Not called for one that is stopped, or whose game fails.
     */
    void (*finish)(struct agent *agent, const struct trial_report *report);
};

#endif
