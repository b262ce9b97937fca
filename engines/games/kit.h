/* Small parts that the games of the library share. */
#ifndef MARATHON_ENGINES_GAMES_KIT_H
#define MARATHON_ENGINES_GAMES_KIT_H

#include "base/cpu.h"
#include "engines/api/playout.h"

/* The steps that every game of the library has, each named GAME_STEP. */
#define KIT_STEPS(game)                                                                           \
    .start = game##_start, .player = game##_player, .legal = game##_legal, .apply = game##_apply, \
    .outcome = game##_outcome, .hash = game##_hash, .print = game##_print,                        \
    .move_text = game##_move_text, .heuristic = game##_heuristic, .pieces = game##_pieces,        \
    .move_facts = game##_move_facts, .ending = game##_ending, .playout = game##_playout,          \
    .traced_playouts = game##_traced_playouts

/* Replaces the hot steps with those compiled in this file. */
#define KIT_TUNE(variant, game)                                                    \
    ((variant)->steps.legal = game##_legal, (variant)->steps.apply = game##_apply, \
     (variant)->steps.playout = game##_playout,                                    \
     (variant)->steps.traced_playouts = game##_traced_playouts)

/* The plain playout loop over those steps, for states of `size` bytes. */
#define KIT_LOOP(game, size) \
    ((struct playout_loop){game##_player, game##_legal, game##_apply, game##_outcome, NULL, (size)})

/* The same for playout_loop_finish. */
#define KIT_FINISH_LOOP(game) ((struct playout_loop){game##_player, game##_legal, game##_apply})

#define KIT_KOMI(owner) PARAM_REAL(owner, komi, 0, -1000, 1000, "points added to the second player")
#define KIT_SWAP(owner) \
    PARAM_BOOL(owner, swap, false, "the second player may take over the first move")

/* GAME_tune_avx2, or NULL where it is not built. */
#ifdef __x86_64__
#define KIT_TUNER(game) game##_tune_avx2
#else
#define KIT_TUNER(game) NULL
#endif

/* Lets `tuner` replace steps if the processor suits it. All tuned files lean on pdep. */
static inline void kit_tune(struct variant *variant, void (*tuner)(struct variant *))
{
    if (tuner && (variant->cpu & CPU_AVX2) && (variant->cpu & CPU_FAST_PDEP))
        tuner(variant);
}

/* Gives the variant a copy of its further steps, to which more can be added. */
static inline struct more_steps *kit_more(struct variant *variant)
{
    struct more_steps *more = pool_alloc(&variant->pool, 1, sizeof *more);
    *more = variant->more ? *variant->more : (struct more_steps){MORE_STEPS};
    variant->more = more;
    return more;
}

/* The outcome for player 0 when `player` wins. */
static inline int kit_win_for(int player)
{
    return 1 - 2 * player;
}

static inline int kit_next_seat(int seat, int players)
{
    return seat + 1 < players ? seat + 1 : 0;
}

static inline int kit_sign(double lead)
{
    return (lead > 0) - (lead < 0);
}

/* Maps a lead to a heuristic value; a lead of 1 is worth one half. */
static inline double kit_squash(double lead)
{
    return lead / (1 + (lead < 0 ? -lead : lead));
}

/* One playout by the plain loop, on a copy of `state` in `scratch`. */
PLAYOUT_INLINE int kit_playout(struct playout_loop loop, const void *rules, const void *state,
                               void *scratch, move_t *moves, struct rng *rng)
{
    memcpy(scratch, state, loop.state_size);
    return playout_loop_run(loop, rules, scratch, moves, rng, NULL, 0);
}

/* A board to print, with a character for each cell, along rows from a1. */
struct kit_diagram {
    int width, height;
    enum row_order order;
    bool slanted; /* each row stands half a cell to the right of the one before */
    const char *cells;
};

void kit_print_diagram(struct kit_diagram diagram, FILE *out);

/* A line that says who is to move or, for PLAYER_NONE, how the game ended. `marks` has the
 * character of each player's pieces, or is NULL. */
void kit_print_status(int player, int outcome, const char *marks, FILE *out);

/* "First" for seat 0, and so on. */
const char *kit_seat_name(int seat);

/* A line that says who is to move or, for PLAYER_NONE, what `payoffs` gives each seat. */
void kit_print_table_status(const void *rules, const void *state, int player, int players,
                            void (*payoffs)(const void *, const void *, double[MAX_SEATS]),
                            FILE *out);

/* A move between squares of a grid, as in a2a3; without `from`, as in a3. */
void kit_step_text(struct move_facts step, int width, char out[MOVE_TEXT_SIZE]);

/* A hexagon in a slanted row, named for its column and row. */
struct site kit_hexagon(int column, int row);

/* For a struct more_steps: a game's own names. */
#define KIT_ENDINGS(game) .ending_names = game##_ending_names, .named_ending = game##_named_ending
#define KIT_MOVE_KINDS(game) \
    .move_kind_names = game##_move_kind_names, .move_kinds = game##_move_kinds

#endif
