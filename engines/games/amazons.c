/* The Game of the Amazons: move a queen, then shoot an arrow from it. Who cannot move loses. */
#include "engines/games/amazons/random_play.h"
#include "engines/games/amazons/steps.h"

#include <stdlib.h>

struct amazons_options {
    int size;
};

static const struct param amazons_params[] = {
    PARAM_INT(struct amazons_options, size, 10, 4, AMAZONS_MAX_SIZE, "squares along each side"),
};

/* Each queen stands on the edge, a third of the way from a corner: a4, d1, g1 and j4 at size 10. */
static void amazons_start(const void *rules, void *state)
{
    const struct amazons *amazons = rules;
    struct amazons_state *now = state;
    int size = amazons->size, third = (size - 1) / 3;
    int squares[AMAZONS_QUEENS] = {third, size - 1 - third, third * size, third * size + size - 1};
    *now = (struct amazons_state){.shooter = AMAZONS_NO_SHOOTER};
    for (int i = 0; i < AMAZONS_QUEENS; i++) {
        int opposite = size * size - 1 - squares[i];
        now->queens[0][i] = (uint8_t)squares[i];
        now->queens[1][AMAZONS_QUEENS - 1 - i] = (uint8_t)opposite;
        amazons_flip(amazons, &now->lines, squares[i]);
        amazons_flip(amazons, &now->lines, opposite);
    }
}

static uint64_t amazons_hash(const void *rules, const void *state)
{
    (void)rules;
    const struct amazons_state *now = state;
    uint64_t words[5];
    memcpy(words, now->lines.bits, 4 * sizeof *words);
    memcpy(words + 4, now->queens, sizeof *words);
    return bitset_hash(2 * now->shooter + now->mover, words, COUNT_OF(words));
}

static void amazons_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct amazons *amazons = rules;
    const struct amazons_state *now = state;
    for (int row = 0; row < amazons->size; row++)
        for (unsigned taken = now->lines.bits[row]; taken; taken &= taken - 1)
            pieces[row * amazons->size + __builtin_ctz(taken)] = (struct piece){1, OWNER_NONE, "×"};
    for (int player = 0; player < 2; player++)
        for (int i = 0; i < AMAZONS_QUEENS; i++)
            pieces[now->queens[player][i]] = (struct piece){1, player, "♛"};
}

static void amazons_print(const void *rules, const void *state, FILE *out)
{
    const struct amazons *amazons = rules;
    const struct amazons_state *now = state;
    int size = amazons->size;
    struct piece pieces[AMAZONS_MAX_SQUARES] = {{0}};
    amazons_pieces(rules, state, pieces);
    char cells[AMAZONS_MAX_SQUARES];
    for (int square = 0; square < size * size; square++)
        cells[square] = pieces[square].count ? "#XO"[pieces[square].owner + 1] : '.';
    kit_print_diagram((struct kit_diagram){size, size, ROW_1_AT_BOTTOM, false, cells}, out);
    if (now->shooter != AMAZONS_NO_SHOOTER)
        fprintf(out, "The queen on %c%d shoots\n", 'a' + now->shooter % size,
                now->shooter / size + 1);
    kit_print_status(amazons_player(rules, state), amazons_outcome(rules, state), "XO", out);
}

#define QUEEN_TAGS \
    (TAG_SLIDE_DECISION | TAG_SLIDE_DECISION_TO_EMPTY | TAG_MOVE_AGAIN | TAG_SET_NEXT_PLAYER)

static struct move_facts amazons_move_facts(const void *rules, const void *state, move_t move)
{
    (void)state;
    const struct amazons *amazons = rules;
    if (move >= amazons->first_arrow)
        return (struct move_facts){TAG_SHOOT_DECISION, SITE_NONE,
                                   (int)(move - amazons->first_arrow), 0};
    int from = (int)move / 64, to = amazons->targets[move], size = amazons->size;
    int rows = abs(from / size - to / size), columns = abs(from % size - to % size);
    return (struct move_facts){QUEEN_TAGS, from, to, rows ? rows : columns};
}

static void amazons_move_text(const void *rules, const void *state, move_t move,
                              char out[MOVE_TEXT_SIZE])
{
    const struct amazons *amazons = rules;
    kit_step_text(amazons_move_facts(rules, state, move), amazons->size, out);
}

/* For the heuristic, a row holds player 0's squares in its low half and player 1's above them. */
enum { BOTH_HALVES = 0x10001 };

static uint32_t slide_along_row(uint32_t from, uint32_t empty)
{
    uint32_t left = from, right = from, left_open = empty, right_open = empty;
#pragma GCC unroll 4
    for (int span = 1; span < 16; span *= 2) {
        left |= left << span & left_open;
        right |= right >> span & right_open;
        left_open &= left_open << span;
        right_open &= right_open >> span;
    }
    return left | right;
}

/* Adds all that is one queen's move from `reached`. */
static void spread(int size, const uint32_t *empty, uint32_t *reached)
{
    uint32_t from[AMAZONS_MAX_SIZE];
    for (int row = 0; row < size; row++) {
        from[row] = reached[row];
        reached[row] = slide_along_row(from[row], empty[row]);
    }
    for (int step = -1; step <= 1; step += 2) {
        uint32_t left = 0, straight = 0, right = 0;
        for (int row = step > 0 ? 0 : size - 1; row >= 0 && row < size; row += step) {
            left = (left << 1 & empty[row]) | from[row];
            straight = (straight & empty[row]) | from[row];
            right = (right >> 1 & empty[row]) | from[row];
            reached[row] |= left | straight | right;
        }
    }
}

/* Territory: each empty square counts for the player whose queens get there in fewer moves. The
 * squares one move away count a little more, which keeps queens free in the opening. */
static double amazons_heuristic(const void *rules, const void *state)
{
    const struct amazons *amazons = rules;
    const struct amazons_state *now = state;
    int size = amazons->size;
    uint32_t empty[AMAZONS_MAX_SIZE], reached[AMAZONS_MAX_SIZE] = {0}, open[AMAZONS_MAX_SIZE];
    for (int row = 0; row < size; row++)
        open[row] = empty[row] = (((1U << size) - 1) ^ now->lines.bits[row]) * BOTH_HALVES;
    for (int player = 0; player < 2; player++)
        for (int i = 0; i < AMAZONS_QUEENS; i++)
            reached[now->queens[player][i] / size] |=
                1U << (now->queens[player][i] % size + 16 * player);

    double lead = 0;
    for (int moves = 1, claimed = 1; claimed; moves++) {
        spread(size, empty, reached);
        int squares = claimed = 0;
        for (int row = 0; row < size; row++) {
            uint32_t found = reached[row] & open[row];
            if (!found)
                continue;
            squares += word_count(found & 0xffff) - word_count(found >> 16);
            open[row] &= ~(found | found << 16 | found >> 16);
            claimed = 1;
        }
        lead += moves == 1 ? 1.25 * squares : squares;
    }
    /* Halfway through a turn, the arrow that is still to come is worth a few squares. */
    lead += kit_win_for(now->mover) * (now->shooter == AMAZONS_NO_SHOOTER ? 0.5 : 2);
    return kit_squash(lead / size);
}

static struct ending amazons_ending(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return (struct ending){END_FAMILY_NO_MOVES, -1};
}

static void build_square(struct amazons *amazons, int row, int column)
{
    static const int climbs[AMAZONS_AXES] = {0, 0, 1, -1};
    int size = amazons->size, index = row * size + column;
    int lines[AMAZONS_AXES] = {row, column, column - row + 16, column + row};
    struct amazons_square *square = &amazons->squares[index];
    for (int axis = 0; axis < AMAZONS_AXES; axis++) {
        square->lines[axis] = (uint8_t)(16 * axis + lines[axis] % 16);
        amazons->lines[index][axis] = square->lines[axis];
        square->names |= (uint64_t)lines[axis] << 16 * axis;
        amazons->alone[index].bits[square->lines[axis]] = 1U << (axis == 1 ? row : column);
        for (int place = 0; place < 16; place++) {
            /* A place along a column is a row, and along any other line a column. */
            int to_column = axis == 1 ? column : place;
            int to_row = axis == 1 ? place : row + climbs[axis] * (place - column);
            uint64_t bit = (uint64_t)1 << (16 * axis + place);
            if (to_column >= size || to_row < 0 || to_row >= size)
                square->walls |= bit;
            else if (to_row == row && to_column == column)
                square->self |= bit;
            else
                amazons->targets[64 * index + 16 * axis + place] =
                    (uint8_t)(to_row * size + to_column);
        }
    }
}

static void build_cuts(struct amazons *amazons, int queen)
{
    const struct amazons_square *square = &amazons->squares[queen];
    for (uint64_t left = amazons_rays(square->walls, square); left; left &= left - 1) {
        int bit = __builtin_ctzll(left);
        uint64_t arrow = left & -left, line = amazons_line_of(bit);
        bool is_above = arrow > (square->self & line);
        int number = 1 + 2 * bit + is_above;
        amazons->cut_numbers[queen][amazons->targets[64 * queen + bit]] = (uint8_t)number;
        amazons->cuts[number] = line & (is_above ? -arrow : 2 * arrow - 1);
    }
}

static bool amazons_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct amazons_options *options = variant->options;
    int size = options->size;
    struct amazons *amazons = pool_alloc(&variant->pool, 1, sizeof *amazons);
    amazons->size = size;
    amazons->first_arrow = (move_t)(64 * size * size);
    amazons->cut_numbers =
        pool_alloc(&variant->pool, (size_t)size * size, sizeof *amazons->cut_numbers);
    for (int square = 0; square < size * size; square++) {
        build_square(amazons, square / size, square % size);
        build_cuts(amazons, square);
    }

    variant->rules = amazons;
    variant->steps = (struct game_steps){KIT_STEPS(amazons)};
    random_play_offer(variant, amazons_random_play);
    kit_tune(variant, KIT_TUNER(amazons));
    variant->state_size = sizeof(struct amazons_state);
    variant->concepts = "NoMovesLoss";
    variant->max_moves = AMAZONS_QUEENS * AMAZONS_AXES * (size - 1);
    variant->move_range = amazons->first_arrow + size * size;
    variant->move_tags = QUEEN_TAGS | TAG_SHOOT_DECISION;
    variant->same_tags = true;
    variant->piece_types = 3;
    variant_set_grid(variant, size, size, ROW_1_AT_BOTTOM);
    return true;
}

const struct game amazons_game = {
    .about = {.name = "amazons",
              .help = "Amazons: move a queen, then shoot an arrow; who cannot move loses",
              .revision = 1,
              ABOUT_PARAMS(struct amazons_options, amazons_params)},
    .open = amazons_open,
};
