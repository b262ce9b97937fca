/* A stored trial, move by move: from its stored moves where they were kept, and otherwise by
 * playing it again. Its values and swings are the very ones that the run measured. */
#ifndef MARATHON_RESULTS_REPLAY_REPLAY_H
#define MARATHON_RESULTS_REPLAY_REPLAY_H

#include "engines/play/trial.h"
#include "results/store/store.h"

/* A move and what it led to. The first step is the start, which has no move. */
struct replay_step {
    int player; /* who moved: a seat, PLAYER_CHANCE, or PLAYER_NONE at the start */
    move_t move;
    const char *text;
    const char *caption; /* its text; a run of chance's moves has one, at its end, and else NULL */
    const void *state;   /* NULL after a move that made the game fail */
    double values[MAX_SEATS]; /* by seat; the first is NaN before chance's moves, for one player,
                                 and in a failed trial */
    int leader;               /* a player, or PLAYER_NONE */
    bool swing;
    struct move_note note; /* zeroed where none was kept */
};

struct replay {
    struct variant *variant;
    int entrants[MAX_SEATS]; /* by seat */
    const char *position;    /* that it began from, or "" for the variant's start */
    struct replay_step *steps;
    int step_count;

    const char *failure; /* why the trial could not be played; then what follows means nothing */
    double payoffs[MAX_SEATS]; /* by seat */
    int quitter;               /* the seat that resigned or forfeited a game with payoffs, or -1 */
    enum trial_end end;
    const char *reason; /* for a forfeit, adjudication or a loss on time; or NULL */
    int length;
    int swings;                  /* -1 in a one-player game, and without values */
    const char *referee_failure; /* why no step has a value, or NULL */
    struct pool pool;
};

struct replay_request {
    struct store *store;
    const struct registry *registry; /* after store_share_inputs and replay_load_plugins */
    int match;                       /* a row */
    int64_t trial;
    bool without_referee; /* so no step has a value */
};

/* Loads the stored plugins that the trial needs and the registry lacks, by the rule of
 * received_code.h. */
bool replay_load_plugins(struct replay_request request, struct registry *registry, FILE *notices,
                         struct error *error);

/* Refuses a trial that was not played, and one whose game or agents now have another revision.
 * Starts no outside engine. Close the replay even after a failure. */
bool replay_open(struct replay *replay, struct replay_request request, struct error *error);
void replay_close(struct replay *replay);

/* Gets a trial at its end, with its moves and any notes, and may use its scratch state. */
struct trial_visitor {
    bool (*visit)(void *context, struct trial *trial, struct error *error);
    void *context;
};

/* For a page, after store_share_inputs: lets those of the store's games in Python run that
 * engines/catalog/received_code.h allows. Any other says why not when it is opened. */
void replay_allow_python_games(const struct store *store, struct registry *registry, FILE *notices);

/* Retrieves the finished trials from the request's up to `limit`, without steps or values. */
bool replay_each(struct replay_request request, int64_t limit, struct trial_visitor visitor,
                 struct error *error);

#endif
