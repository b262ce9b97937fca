/* The rules of versus play: rounds in which both players place a piece, and send garbage. */
#ifndef MARATHON_ENGINES_GAMES_TETRIS_VERSUS_H
#define MARATHON_ENGINES_GAMES_TETRIS_VERSUS_H

#include "engines/api/game.h"
#include "engines/games/tetris/reach.h"

enum {
    VERSUS_MAX_PREVIEWS = 6,
    VERSUS_QUEUE_SIZE = VERSUS_MAX_PREVIEWS + 2,
    VERSUS_MAX_MOVES = 2 * MAX_PLACEMENTS,
    VERSUS_MAX_RISE = 10, /* rows of garbage that enter a field in one round */
};

struct versus_rules {
    int max_rounds, previews;
    bool hold;
};

/* What a player's earlier clears add to the next one. */
struct streak {
    uint8_t combo; /* clearing placements in a row */
    bool is_hard;  /* the last clear was a spin or four rows */
};

struct clear {
    int rows, attack;
    int combo_bonus;
    bool is_back_to_back, is_perfect;
};

struct side {
    struct field field;
    move_t chosen;                  /* this round's move, or 0 before it is made */
    int32_t pending;                /* rows of garbage that wait */
    int32_t risen;                  /* rows of garbage that have entered */
    int32_t pieces, tspins, attack; /* totals; a T-spin counts if it is full and clears a row */
    struct streak streak;
    uint8_t hold;   /* a piece, or MINO_NONE */
    uint8_t next;   /* where its current piece is in the queue */
    uint8_t rising; /* rows that enter now, as chance draws their holes */
    int8_t hole;    /* of the row that entered last in this round, or -1 */
    bool has_lost;
};

struct versus {
    struct side sides[2];
    uint8_t queue[VERSUS_QUEUE_SIZE]; /* both draw the same pieces; none lies beyond the previews */
    uint8_t queued;
    uint8_t bag; /* the pieces that are left in it, as a set */
    int8_t player;
};

/* Chance's moves are a piece, or VERSUS_HOLE plus a column. Players' moves are larger. */
enum { VERSUS_HOLE = 8, VERSUS_PLACEMENT = 1 << 18 };

static inline move_t versus_move(struct placement at)
{
    return (move_t)(VERSUS_PLACEMENT | at.held << 17 | at.spin << 15 | at.mino << 12 |
                    at.facing << 10 | at.x << 6 | at.y);
}

static inline struct placement versus_placement(move_t move)
{
    return (struct placement){.held = move >> 17 & 1,
                              .spin = move >> 15 & 3,
                              .mino = move >> 12 & 7,
                              .facing = move >> 10 & 3,
                              .x = (int8_t)(move >> 6 & 15),
                              .y = (int8_t)(move & 63)};
}

/* Whether locking there loses, because all its cells are in the hidden rows. */
static inline bool placement_locks_out(struct placement placement)
{
    return placement.y >= FIELD_VISIBLE && !(placement_rows(placement) & rows_below(FIELD_VISIBLE));
}

/* Locks a piece, and works out the garbage that it sends. */
struct clear streak_lock(struct streak *streak, struct field *field, struct placement placement);

/* The piece that using the hold would play, or MINO_NONE if that is impossible or changes nothing.
 */
int versus_held_piece(const struct versus_rules *rules, const struct versus *versus, int player);

/* The steps of the game, as engines/api/game.h describes them. */
void versus_start(const void *rules, void *state);
int versus_player(const void *rules, const void *state);
int versus_legal(const void *rules, const void *state, move_t *moves);
int versus_apply(const void *rules, void *state, move_t move);
int versus_outcome(const void *rules, const void *state);
uint32_t versus_weight(const void *rules, const void *state, move_t move);
uint64_t versus_draw_number(const void *rules, const void *state);
void versus_view(const void *rules, void *state, int player);

extern const struct game tetris_game;

#endif
