/* What searches ask of a Hex position: who stands better, and whether one stone wins. */
#include "engines/games/hex/steps.h"

#include <stdlib.h>

/* One colour's view of the board, mirrored for White so that each joins top and bottom. Rows
 * count from 1: row 0 is the top side. */
struct view {
    int size;
    uint32_t own[HEX_MAX_SIZE + 2], empty[HEX_MAX_SIZE + 2];
};

static void build_views(const struct hex *hex, const struct hex_state *now, struct view views[2])
{
    views[HEX_BLACK] = views[HEX_WHITE] = (struct view){.size = hex->size};
    for (int row = 1; row <= hex->size; row++)
        views[HEX_BLACK].empty[row] = views[HEX_WHITE].empty[row] = (1U << hex->size) - 1;
    for (int i = 0; i < 2 * hex->words; i++) {
        bool white = i >= hex->words;
        for (uint64_t stones = now->stones[i]; stones; stones &= stones - 1) {
            int bit = (white ? i - hex->words : i) * 64 + __builtin_ctzll(stones);
            int row = bit >> __builtin_ctz((unsigned)hex->stride), column = bit & (hex->stride - 1);
            views[HEX_BLACK].empty[row + 1] ^= 1U << column;
            views[HEX_WHITE].empty[column + 1] ^= 1U << row;
            views[white].own[(white ? column : row) + 1] |= 1U << (white ? row : column);
        }
    }
}

/* The cells of a row that touch `reached` at all, and those that touch it twice. */
struct contact {
    uint32_t once, twice;
};

static inline struct contact contact_of(const uint32_t *reached, int row)
{
    uint32_t above = reached[row - 1], level = reached[row], below = reached[row + 1];
    uint32_t ups = above | above >> 1, sides = level << 1 | level >> 1, downs = below | below << 1;
    uint32_t pairs = (above & above >> 1) | (level << 1 & level >> 1) | (below & below << 1);
    return (struct contact){ups | sides | downs, pairs | (ups & sides) | (downs & (ups | sides))};
}

/* Adds the own stones that touch `reached`, or that hang on to it by two cells if `opposed`. */
static void reach_stones(const struct view *view, bool opposed, uint32_t *reached, uint32_t *chain)
{
    for (uint32_t added = 1; added;) {
        added = 0;
        for (int row = 1; row <= view->size; row++) {
            uint32_t waiting = view->own[row] & ~chain[row];
            if (!waiting)
                continue;
            struct contact contact = contact_of(reached, row);
            waiting &= opposed ? contact.twice | contact_of(chain, row).once : contact.once;
            chain[row] |= waiting;
            reached[row] |= waiting;
            added |= waiting;
        }
    }
}

/* The empty cells on the shortest way across. If `opposed`, a step needs two ways to make it,
 * since the opponent would block one; where that leaves no way, the result is just beyond any. */
static int crossing_length(const struct view *view, bool opposed)
{
    uint32_t reached[HEX_MAX_SIZE + 2] = {UINT32_MAX}, chain[HEX_MAX_SIZE + 2] = {UINT32_MAX};
    int size = view->size, limit = size + size / 2 + 1;
    for (int length = 0; length < limit; length++) {
        reach_stones(view, opposed, reached, chain);
        if (opposed ? chain[size] || (reached[size] & (reached[size] - 1)) : reached[size])
            return length;
        uint32_t next[HEX_MAX_SIZE + 2], grown = 0;
        for (int row = 1; row <= size; row++) {
            struct contact contact = contact_of(reached, row);
            next[row] = opposed ? contact.twice | contact_of(chain, row).once : contact.once;
        }
        for (int row = 1; row <= size; row++) {
            grown |= next[row] & view->empty[row] & ~reached[row];
            reached[row] |= next[row] & view->empty[row];
        }
        if (!grown)
            break;
    }
    return limit;
}

/* Breaks ties in favour of stones near the centre. */
static double centrality(const struct view *view)
{
    int sum = 0;
    for (int row = 0; row < view->size; row++) {
        for (uint32_t stones = view->own[row + 1]; stones; stones &= stones - 1) {
            int down = 2 * row - view->size + 1, right = 2 * __builtin_ctz(stones) - view->size + 1;
            sum += 2 * view->size - abs(down) - abs(right) - abs(down + right);
        }
    }
    return (double)sum / (8 * view->size);
}

double hex_heuristic(const void *rules, const void *state)
{
    const struct hex_state *now = state;
    struct view views[2];
    build_views(rules, now, views);
    double lead = kit_win_for(now->count & 1);
    for (int colour = HEX_BLACK; colour <= HEX_WHITE; colour++) {
        const struct view *view = &views[colour];
        lead += kit_win_for(colour) *
                (centrality(view) - crossing_length(view, false) - crossing_length(view, true));
    }
    return kit_win_for(now->swapped) * kit_squash(lead / 6);
}

/* The cells that touch the top side or, from `side` = size + 1, the bottom: directly, or through
 * own stones. */
static void touch_side(const struct view *view, int side, uint32_t *touching)
{
    uint32_t reached[HEX_MAX_SIZE + 2] = {0}, chain[HEX_MAX_SIZE + 2] = {0};
    reached[side] = UINT32_MAX;
    reach_stones(view, false, reached, chain);
    for (int row = 1; row <= view->size; row++)
        touching[row] = contact_of(reached, row).once;
}

bool hex_winning_move(const void *rules, const void *state, move_t *out)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    int colour = now->count & 1;
    if (hex_lines_held(hex, now->stones + colour * hex->words, colour) < hex->size - 1)
        return false;
    struct view views[2];
    build_views(hex, now, views);
    uint32_t top[HEX_MAX_SIZE + 2], bottom[HEX_MAX_SIZE + 2];
    touch_side(&views[colour], 0, top);
    touch_side(&views[colour], hex->size + 1, bottom);
    for (int row = 0; row < hex->size; row++) {
        uint32_t wins = top[row + 1] & bottom[row + 1] & views[colour].empty[row + 1];
        if (wins) {
            int place = __builtin_ctz(wins);
            *out = (move_t)(colour == HEX_BLACK ? row * hex->stride + place
                                                : place * hex->stride + row);
            return true;
        }
    }
    return false;
}
