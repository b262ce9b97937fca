/* A game: a table of functions over a flat state that memcpy copies.
 *
 * Players are seats: 0 moves first, and stays 0 after a swap of colours. The player to move need
 * not alternate. Chance is a player with weighted moves, so no state holds a seed. No step
 * allocates, or keeps anything outside the state. */
#ifndef MARATHON_ENGINES_API_GAME_H
#define MARATHON_ENGINES_API_GAME_H

#include "base/rng.h"
#include "engines/api/about.h"
#include "engines/api/board.h"

#include <stdio.h>

/* Its meaning is the game's. A move should mean the same wherever it is legal, since searches
 * keep statistics by move. */
typedef uint32_t move_t;

enum {
    PLAYER_CHANCE = -1,
    PLAYER_NONE = -2,   /* the game is over */
    PLAYER_FAILED = -3, /* a step of a user's game went wrong; `failure` says how */
};

enum {
    MAX_SEATS = 8,
    MOVE_TEXT_SIZE = 96,
    POSITION_TEXT_SIZE = 400,
    MAX_GAME_NAMES = 32, /* of ways to end, and of kinds of move */
    MOVE_SLACK = 32,     /* `legal` may scribble on so many entries past `max_moves` */
    STATE_ALIGNMENT = 64,
    FILLING_WORDS = 12,
    RANDOM_PLAY_GAMES = 8,
    PLAYOUT_PLY_CAP = 2500, /* a playout of a game that can go on for ever is a draw after this */
    LOG_BRANCHING_ONE = 1 << 16,
};

/* What a batch of playouts can report besides outcomes. Chance moves count toward none. */
enum playout_extra {
    PLAYOUT_LENGTH = 1,
    PLAYOUT_BRANCHING = 2,
    PLAYOUT_MOVES = 4, /* only together with PLAYOUT_LENGTH */
};

struct played_move {
    move_t move;
    int player;
};

/* Uniformly random playouts from one state. Playout i depends on the state, `extras`, `seed` and i
 * alone: not on `count`, the width of the lanes or the processor. */
struct playouts {
    uint64_t seed;
    int count;
    unsigned extras;
    int8_t *outcomes;             /* [count], for player 0 */
    uint16_t (*plies)[2];         /* [count]: the moves that each player made */
    uint32_t (*log_branching)[2]; /* [count]: playout_log2(legal moves), summed over those moves */
    struct played_move *moves;    /* [count][PLAYOUT_PLY_CAP] */
};

/* A game that `random_play` carries on. */
struct random_game {
    void *state;
    struct rng *rngs;    /* by seat */
    move_t *moves;       /* receives those that are made */
    int player;          /* to move: a seat at first, and then what `apply` last returned */
    int made[MAX_SEATS]; /* counts each seat's moves */
};

/* What `fill_board` reports. It sets every word that a move can fall in; the others stay 0. */
struct filling {
    uint64_t moves[2][FILLING_WORDS]; /* by player: a bit for each move */
    int outcome;
};

/* `rules` is the variant's read-only data. */
struct game_steps {
    /* Sets every byte of the state. */
    void (*start)(const void *rules, void *state);

    /* A seat, or one of the PLAYER_ values. */
    int (*player)(const void *rules, const void *state);

    /* For a state that has a player or chance to move: at least one move, in a fixed order. */
    int (*legal)(const void *rules, const void *state, move_t *moves);

    /* Makes a legal move, and returns what `player` now would. */
    int (*apply)(const void *rules, void *state, move_t move);

    /* Of a finished game, for player 0: 1, 0 or -1. A solved puzzle is 1. A game
     * with `payoffs` needs none, and has no use for the steps below that speak of outcomes. */
    int (*outcome)(const void *rules, const void *state);

    /* Well mixed, and equal for states with the same future. States with equal hashes have the same
     * player and the same legal moves. */
    uint64_t (*hash)(const void *rules, const void *state);

    /* Whole lines of plain text. */
    void (*print)(const void *rules, const void *state, FILE *out);

    /* Without spaces, and unlike that of every other legal move even when case is ignored. */
    void (*move_text)(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE]);

    /* All below is optional. */

    /* Reads spellings other than that of `move_text`. The caller checks that the move is legal. */
    bool (*move_parse)(const void *rules, const void *state, const char *text, move_t *out);

    /* Of a chance move. Without it, all are equally likely. */
    uint32_t (*weight)(const void *rules, const void *state, move_t move);

    /* Why the player is PLAYER_FAILED. */
    void (*failure)(const void *rules, const void *state, struct error *error);

    /* Turns a copy of the state into what `player`, who is to move, may see. The result is a
     * valid state with the same legal moves. In a simultaneous game, player 1's view is the same in
     * every byte whatever player 0 chose. Searches take the view for the truth, so a game that
     * hides cards or dice has `observe` and `resample` instead. */
    void (*view)(const void *rules, void *state, int player);

    /* The running score of each seat, komi included. More is better, in misere games too. */
    void (*score)(const void *rules, const void *state, double *points);

    /* A quick estimate of a running game for player 0, strictly between -1 and 1. */
    double (*heuristic)(const void *rules, const void *state);

    /* For a puzzle: moves still needed, never too many. */
    int (*distance)(const void *rules, const void *state);

    /* A non-empty subset of the legal moves that a search should keep to. */
    int (*promising)(const void *rules, const void *state, struct rng *rng, move_t *moves);

    /* Finds a move that wins at once for the player to move, faster than trying each. It never
     * misses one: false means that there is none. */
    bool (*winning_move)(const void *rules, const void *state, move_t *out);

    /* One uniformly random playout from a running game; returns the outcome for player 0. */
    int (*playout)(const void *rules, const void *state, struct rng *rng);

    /* Many at once, from a running game. It is asked only for extras among `playout_extras`. */
    void (*playouts)(const void *rules, const void *state, const struct playouts *batch);
    unsigned playout_extras;

    /* Many, with any extras: playout_loop_batch, compiled for this game. */
    void (*traced_playouts)(const void *rules, const void *state, const struct playouts *batch);

    /* Fills in the occupied sites of the variant's board. `pieces` comes zeroed. */
    void (*pieces)(const void *rules, const void *state, struct piece *pieces);

    /* Of a legal move. */
    struct move_facts (*move_facts)(const void *rules, const void *state, move_t move);

    /* Of a finished game. */
    struct ending (*ending)(const void *rules, const void *state);

    /* The game's own measures at the end of a trial, by measure and player. One that is not per
     * seat goes under player 0. NaN leaves the trial out. */
    void (*measure)(const void *rules, const void *state, double (*values)[2]);
};

/* Further steps, all optional. Those above lie inside struct variant and cannot grow, so new ones
 * are appended here. Begin the table with MORE_STEPS, which records how long it is:
 *
 *     static const struct more_steps more = {MORE_STEPS, .payoffs = my_payoffs}; */
struct more_steps {
    size_t size;

    /* Of a finished game, for each seat. Without it, `outcome` gives them. A game with stakes or
     * more than two seats needs it. */
    void (*payoffs)(const void *rules, const void *state, double payoffs[MAX_SEATS]);

    /* Both or neither: a position as one line without brackets, such as a FEN, from which a trial
     * can start. The reader sets every byte of the state, which then has no history. */
    bool (*position_parse)(const void *rules, void *state, const char *text, struct error *error);
    void (*position_text)(const void *rules, const void *state, char out[POSITION_TEXT_SIZE]);

    /* With those: sets up a drawn position, for a rotation whose opening names none. */
    void (*random_start)(const void *rules, void *state, struct rng *rng);

    /* Counts the lines of `depth` moves, at least one, where the game has a convention of its own.
     */
    int64_t (*perft)(const void *rules, const void *state, int depth);

    /* For a game in which uniform playouts say little: quick ones from a running game, which shun
     * senseless moves, and may bend a rule. Searches and the referee take these. Any extras. */
    void (*light_playouts)(const void *rules, const void *state, const struct playouts *batch);

    /* For speed: plays a running game on by uniformly random moves, and returns the last player, as
     * playout_loop_finish does. Only `payoffs` or `outcome` is asked of the state that it leaves.
     */
    int (*finish)(const void *rules, void *state, struct rng *rng);

    /* A game with hidden information has the next two. */

    /* Blanks all that `seat` does not know, in a copy of a running game. Two states that the seat
     * cannot tell apart become the same in every byte. The result is shown, but never played on:
     * `player`, `print`, `score` and `pieces` work on it, and on the seat's turn so do `legal` and
     * the steps that describe a move. */
    void (*observe)(const void *rules, void *state, int seat);

    /* Fills in the blanks of an observation, made while any player was to move. The result fits all
     * that the seat knows, and is drawn by chance's odds. */
    void (*resample)(const void *rules, void *state, int seat, struct rng *rng);

    /* Of a whole state: a well-mixed key for all that `seat` knows. Without it, the key is a hash
     * of the observation. */
    uint64_t (*key)(const void *rules, const void *state, int seat);

    /* Whether `seat` learns of a legal move as it is made. Without it, a person is told only their
     * own moves. */
    bool (*sees)(const void *rules, const void *state, move_t move, int seat);

    /* For networks. Without these, Marathon derives both from the board. */

    /* Both or neither: the planes, rows and columns of a tensor, and the tensor of what `seat` has
     * observed. `out` comes zeroed. */
    void (*tensor_shape)(const void *rules, int shape[3]);
    void (*tensor)(const void *rules, const void *seen, int seat, float *out);

    /* Both or neither: how many numbers there are, and that of a seat's legal move, which no other
     * legal move of the state has. */
    int (*move_numbers)(const void *rules);
    int (*move_number)(const void *rules, const void *state, move_t move);

    /* For playtesting, in the game's own words. Each list ends with NULL, holds at most
     * MAX_GAME_NAMES, and lives as long as the variant. A report points out the names that never
     * occur, so give "" in place of one that this variant's parameters switch off. Without these,
     * the names are those of `ending` and of `move_tags`. */

    /* Both or neither: the ways to end, and the place in that list of a finished game's. */
    const char *const *(*ending_names)(const void *rules);
    int (*named_ending)(const void *rules, const void *state);

    /* Both or neither: the kinds of move, and those of a seat's legal move, which has yet to be
     * made: bit i stands for name i. A move may be of several kinds, or of none. */
    const char *const *(*move_kind_names)(const void *rules);
    uint32_t (*move_kinds)(const void *rules, const void *state, move_t move);

    /* For a game whose steps that only read a state can go wrong too. Such a step gives a harmless
     * answer, and the next `apply` fails in its place. Where no move follows, this is asked: true,
     * with the cause, if a failure was still to be reported. */
    bool (*has_fault)(const void *rules, struct error *error);

    /* For speed in trials between `random` agents. Carries on up to RANDOM_PLAY_GAMES games, each
     * for `most` moves, at least one, or until no seat is to move. Each move is the one that
     * `legal` lists in place rng_below(the mover's stream, number of moves). A game that ends may
     * leave anything in its streams, and in its `moves` up to `most`. Without this step, the same
     * moves are made by `legal` and `apply`. */
    void (*random_play)(const void *rules, struct random_game *games, int count, int most);

    /* For RAVE, in a game where playing on past the end changes no outcome: a uniformly random
     * playout from a running game, in which the players share all the moves that are now legal.
     * It needs a `move_range` that fits a filling, and may decline a state by returning false. */
    bool (*fill_board)(const void *rules, const void *state, struct rng *rng, struct filling *out);
};

#define MORE_STEPS .size = sizeof(struct more_steps)

/* No payoff lies outside `least` to `most`. Each seat gets `even` from a trial that is capped. */
struct payoff_range {
    double least, most, even;
};

/* A game with its parameters set. */
struct variant {
    /* Given to `open`. */
    const struct game *game;
    const char *spec;
    const void *options;
    unsigned cpu;     /* CPU_ flags */
    struct pool pool; /* lives as long as the variant */

    /* Set by `open`. */
    const void *rules;
    struct game_steps steps;
    size_t state_size;
    int max_moves;

    /* Set by `open` where the default does not hold. */
    int players;        /* 2; from 1 to MAX_SEATS */
    bool has_chance;    /* false */
    bool simultaneous;  /* false; true: in a round each seat moves in turn, blind to the others */
    double score_scale; /* 1: the lead in points that counts as a certain win */
    uint32_t
        move_range; /* 0; otherwise every player's move is below this, so it can index a table */
    uint32_t move_tags; /* 0: all the tags that `move_facts` can give */
    bool same_tags;     /* false; true: the legal moves of any one state all have the same tags */
    int start_hand;     /* 0: the pieces of all players that start off the board */
    int piece_types;    /* 2: kinds of piece, each player's counted apart */
    struct board board; /* no sites */

    /* Optional: the static concepts that do not follow from the above, by Ludii's names with spaces
     * between them, as in "Line LineWin NumRows=2". `marathon list concepts` has the names. */
    const char *concepts;

    /* Optional, where play decides how chance's draws interleave: a number for the draw that is
     * due. Draws of one number use the same random number, within a trial and in its twin. */
    uint64_t (*draw_number)(const void *rules, const void *state);

    /* Optional for `open`. In an open variant it is a whole table, with NULL for what it lacks. */
    const struct more_steps *more;

    /* Set by `open` with `more->payoffs`, where the default does not hold. */
    struct payoff_range payoff_range; /* -1, 1 and 0 */
    bool has_stakes; /* false, but true for one or two seats: how much a seat wins matters */

    bool tags_are_guessed; /* false; true: some of `move_tags` may never occur, so play must show
                              them */
};

struct game {
    struct about about;

    /* Checks that the options fit together, and builds the rules in the variant's pool. */
    bool (*open)(struct variant *variant, struct error *error);

    /* Optional: releases what is not in the pool. Not called if `open` failed. */
    void (*close)(struct variant *variant);
};

/* The size of a state, rounded up so that an array of them stays aligned. */
static inline size_t variant_state_stride(const struct variant *variant)
{
    return (variant->state_size + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
}

/* What each seat gets from a finished game. */
static inline void variant_payoffs(const struct variant *variant, const void *state,
                                   double payoffs[MAX_SEATS])
{
    if (variant->more->payoffs) {
        variant->more->payoffs(variant->rules, state, payoffs);
        return;
    }
    int outcome = variant->steps.outcome(variant->rules, state);
    payoffs[0] = outcome;
    payoffs[1] = -outcome;
}

/* Two for each seat with a lower payoff than this one, and one for each other that is level. */
static inline int payoff_places(const double *payoffs, int seats, int seat)
{
    int places = -1;
    for (int other = 0; other < seats; other++)
        places += (payoffs[seat] > payoffs[other]) + (payoffs[seat] >= payoffs[other]);
    return places;
}

/* Whether a seat may not see the whole state. */
static inline bool variant_hides(const struct variant *variant)
{
    return variant->steps.view || variant->more->observe;
}

/* The next four take any game. One without `observe` shows everything. */

/* Copies to `out` what `seat` knows of a state. */
void variant_observe(const struct variant *variant, const void *state, int seat, void *out);

/* Copies to `out` a whole state that fits what `seat` has observed. */
void variant_resample(const struct variant *variant, const void *seen, int seat, struct rng *rng,
                      void *out);

/* Equal for the whole states that `seat` cannot tell apart. */
uint64_t variant_key(const struct variant *variant, const void *state, int seat);

/* Whether `seat` is known to learn of a legal move as it is made. */
bool variant_sees(const struct variant *variant, const void *state, move_t move, int seat);

/* What the user of this game should be warned of, or NULL. */
const char *variant_warning(const struct variant *variant);

/* An aligned state, set to the start. */
void *variant_new_state(const struct variant *variant, struct pool *pool);

/* Room for the moves of any state. */
move_t *variant_new_moves(const struct variant *variant, struct pool *pool);

/* The legal move that `text` names, in any letter case. The error lists legal moves. */
bool variant_parse_move(const struct variant *variant, const void *state, const char *text,
                        move_t *out, struct error *error);

/* Applies moves with spaces between them, those of chance included. */
bool variant_apply_text(const struct variant *variant, void *state, const char *moves,
                        struct error *error);

/* Says why a state's player is PLAYER_FAILED. Returns false. */
bool variant_failure(const struct variant *variant, const void *state, struct error *error);

/* False, with the cause, if `has_fault` finds one. */
static inline bool variant_is_sound(const struct variant *variant, struct error *error)
{
    return !variant->more->has_fault || !variant->more->has_fault(variant->rules, error);
}

/* A board of squares named a1, b1, ..., numbered along rows from a1. */
enum row_order { ROW_1_AT_TOP, ROW_1_AT_BOTTOM };
void variant_set_grid(struct variant *variant, int width, int height, enum row_order order);

#endif
