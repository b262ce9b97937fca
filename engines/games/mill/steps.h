/* The state and hot steps of Nine Men's Morris, compiled in mill.c and again in tuned_avx2.c.
 *
 *      0-----------1-----------2      Each ring is a byte.
 *      |   8-------9------10   |
 *      |   |  16--17--18   |   |      The 32 lines can each be walked both ways, so all the
 *      7--15--23      19--11---3      steps of the board are the bits of one word.
 *      |   |  22--21--20   |   |
 *      |  14------13------12   |      A move is 32 * from + to, where `from` may also be
 *      6-----------5-----------4      MILL_HAND or MILL_REMOVAL.
 */
#ifndef MARATHON_ENGINES_GAMES_MILL_STEPS_H
#define MARATHON_ENGINES_GAMES_MILL_STEPS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum {
    MILL_POINTS = 24,
    MILL_BOARD = (1 << MILL_POINTS) - 1,
    MILL_HAND = MILL_POINTS,
    MILL_REMOVAL,
    MILL_MEN = 9,
    MILL_PLACING_TURNS = 2 * MILL_MEN,
    MILL_STEPS = 64,
    MILL_MAX_MOVES = 64,
};

/* A step or a point, with what a playout needs of it at hand. */
struct mill_change {
    uint64_t leaving, entering; /* the steps that leave and enter its points */
    uint32_t points;
    uint32_t lines[2]; /* the two mills through the point where it ends */
    move_t move;
};

struct mill {
    struct mill_change steps[MILL_STEPS], points[MILL_POINTS];
    uint64_t leaving[3][256], entering[3][256]; /* by ring, and by a set of its points */
    bool flying;
    int turn_limit;
};

struct mill_state {
    uint32_t men[2];
    uint16_t turn; /* turns done; its lowest bit is whose turn it is */
    bool removing;
    bool over;
    int32_t outcome;
};

void mill_tune_avx2(struct variant *variant);

PLAYOUT_INLINE uint64_t mill_steps_of(const uint64_t table[3][256], uint32_t points)
{
    return table[0][points & 0xff] | table[1][points >> 8 & 0xff] | table[2][points >> 16 & 0xff];
}

PLAYOUT_INLINE uint32_t mill_empty(uint32_t own, uint32_t other)
{
    return own ^ other ^ MILL_BOARD;
}

PLAYOUT_INLINE uint64_t mill_open_steps(const struct mill *mill, uint32_t own, uint32_t other)
{
    return mill_steps_of(mill->leaving, own) &
           mill_steps_of(mill->entering, mill_empty(own, other));
}

PLAYOUT_INLINE bool mill_closes(const struct mill_change *change, uint32_t own)
{
    return !(change->lines[0] & ~own) || !(change->lines[1] & ~own);
}

/* The men that may be taken: those outside mills, or all if there are none. */
PLAYOUT_INLINE uint32_t mill_removable(uint32_t men)
{
    uint32_t middles = men & men << 1 & ((men >> 1 & 0x2a2a2a) | (men << 7 & 0x808080));
    uint32_t spokes = men & men >> 8 & men >> 16 & 0xaa;
    uint32_t safe = middles | middles >> 1 | (middles << 1 & 0x545454) | (middles >> 7 & 0x010101);
    uint32_t loose = men & ~(safe | spokes * 0x010101);
    return loose ? loose : men;
}

PLAYOUT_INLINE bool mill_flies(const struct mill *mill, uint32_t own)
{
    return mill->flying && word_count(own) == 3;
}

static inline int mill_hand(const struct mill_state *now, int player)
{
    int placed = (now->turn + now->removing + !player) / 2;
    return placed < MILL_MEN ? MILL_MEN - placed : 0;
}

static inline int mill_player(const void *rules, const void *state)
{
    (void)rules;
    const struct mill_state *now = state;
    return now->over ? PLAYER_NONE : now->turn & 1;
}

PLAYOUT_INLINE move_t *mill_list(int from, uint32_t points, move_t *moves)
{
    for (; points; points &= points - 1)
        *moves++ = 32 * from + __builtin_ctz(points);
    return moves;
}

static inline int mill_legal(const void *rules, const void *state, move_t *moves)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    uint32_t own = now->men[now->turn & 1], other = now->men[~now->turn & 1];
    move_t *end = moves;
    if (now->removing) {
        end = mill_list(MILL_REMOVAL, mill_removable(other), end);
    } else if (now->turn < MILL_PLACING_TURNS) {
        end = mill_list(MILL_HAND, mill_empty(own, other), end);
    } else if (mill_flies(mill, own)) {
        for (uint32_t men = own; men; men &= men - 1)
            end = mill_list(__builtin_ctz(men), mill_empty(own, other), end);
    } else {
        for (uint64_t open = mill_open_steps(mill, own, other); open; open &= open - 1)
            *end++ = mill->steps[__builtin_ctzll(open)].move;
    }
    return (int)(end - moves);
}

/* Whether the player with `own` has lost, as a turn begins after the placing. Nine placings close
 * at most six mills, so nobody loses before that. */
PLAYOUT_INLINE bool mill_has_lost(const struct mill *mill, uint32_t own, uint64_t open_steps)
{
    return word_count(own) < 3 || (!open_steps && !mill_flies(mill, own));
}

static inline int mill_apply(const void *rules, void *state, move_t move)
{
    const struct mill *mill = rules;
    struct mill_state *now = state;
    int player = now->turn & 1;
    uint32_t *own = &now->men[player], *other = &now->men[!player];
    const struct mill_change *to = &mill->points[move % 32];
    if (now->removing) {
        *other ^= to->points;
        now->removing = false;
    } else {
        *own ^= to->points | (1U << move / 32 & MILL_BOARD);
        now->removing = mill_closes(to, *own);
        if (now->removing)
            return player;
    }
    if (++now->turn >= MILL_PLACING_TURNS &&
        mill_has_lost(mill, *other, mill_open_steps(mill, *other, *own)))
        now->outcome = kit_win_for(player);
    now->over = now->outcome || now->turn >= mill->turn_limit;
    return mill_player(rules, state);
}

static inline int mill_outcome(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct mill_state *)state)->outcome;
}

/* A playout's position, as the player to move sees it. The sets of steps are kept up to date, so
 * that the legal ones are a single AND away. */
struct mill_run {
    uint32_t own, other;
    uint64_t own_leaving, other_leaving, entering_empty;
};

PLAYOUT_INLINE const struct mill_change *mill_draw_point(const struct mill *mill, uint32_t points,
                                                         uint64_t *dice)
{
    return &mill->points[__builtin_ctzll(word_draw(points, dice))];
}

PLAYOUT_INLINE void mill_run_change(struct mill_run *run, const struct mill_change *change)
{
    run->own ^= change->points;
    run->own_leaving ^= change->leaving;
    run->entering_empty ^= change->entering;
}

/* Passes the turn, and then takes a man of the new mover if `removes`. */
PLAYOUT_INLINE void mill_run_pass(const struct mill *mill, struct mill_run *run, bool removes,
                                  uint64_t *dice)
{
    *run = (struct mill_run){run->other, run->own, run->other_leaving, run->own_leaving,
                             run->entering_empty};
    if (__builtin_expect(removes, false))
        mill_run_change(run, mill_draw_point(mill, mill_removable(run->own), dice));
}

static inline int mill_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    uint64_t dice = dice_seeded(rng_next(rng));
    int turn = now->turn, limit = mill->turn_limit;
    uint32_t own = now->men[turn & 1], other = now->men[~turn & 1];
    struct mill_run run = {own, other, mill_steps_of(mill->leaving, own),
                           mill_steps_of(mill->leaving, other),
                           mill_steps_of(mill->entering, mill_empty(own, other))};
    if (now->removing) {
        mill_run_pass(mill, &run, true, &dice);
        turn++;
    }
    for (; turn < MILL_PLACING_TURNS && turn < limit; turn++) {
        const struct mill_change *to = mill_draw_point(mill, mill_empty(run.own, run.other), &dice);
        mill_run_change(&run, to);
        mill_run_pass(mill, &run, mill_closes(to, run.own), &dice);
    }
    int outcome = 0;
    for (; turn >= MILL_PLACING_TURNS; turn++) {
        uint64_t open = run.own_leaving & run.entering_empty;
        if (mill_has_lost(mill, run.own, open))
            outcome = -kit_win_for(turn & 1);
        if (outcome || turn >= limit)
            break;
        const struct mill_change *change = NULL;
        if (mill_flies(mill, run.own)) {
            change = mill_draw_point(mill, mill_empty(run.own, run.other), &dice);
            mill_run_change(&run, mill_draw_point(mill, run.own, &dice));
        } else {
            change = &mill->steps[__builtin_ctzll(word_draw(open, &dice))];
        }
        mill_run_change(&run, change);
        mill_run_pass(mill, &run, mill_closes(change, run.own), &dice);
    }

    return outcome;
}

static inline void mill_traced_playouts(const void *rules, const void *state,
                                        const struct playouts *batch)
{
    struct mill_state scratch;
    move_t moves[MILL_MAX_MOVES];
    playout_loop_batch(KIT_LOOP(mill, sizeof scratch), rules, state, &scratch, moves, batch);
}

#endif
