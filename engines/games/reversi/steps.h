/* The steps of Reversi, compiled once for each width of word and each way to follow rays. Before
 * including this, define `discs_t` and STRIDE, and what rays.h offers. */
#ifndef MARATHON_ENGINES_GAMES_REVERSI_STEPS_H
#define MARATHON_ENGINES_GAMES_REVERSI_STEPS_H

#include "engines/games/kit.h"
#include "engines/games/random_play.h"
#include "engines/games/reversi/rules.h"

typedef discs_t board_t;
#include "engines/games/reversi/state.h"

enum { PASS = STRIDE * STRIDE, WORDS = sizeof(discs_t) / sizeof(uint64_t) };

/* The heuristic's weights, in legal moves. */
enum { CORNER_WORTH = 10, CORNER_GIFT_COST = 4, HALF_WON_LEAD = 25 };

static inline uint64_t word_of(discs_t discs, int index)
{
    return (uint64_t)((unsigned __int128)discs >> 64 * index);
}

static inline int discs_count(discs_t discs)
{
    return word_count(word_of(discs, 0)) + (WORDS > 1 ? word_count(word_of(discs, 1)) : 0);
}

static inline int discs_list(discs_t discs, move_t *positions)
{
    int count = 0;
    for (int i = 0; i < WORDS; i++)
        for (uint64_t bits = word_of(discs, i); bits; bits &= bits - 1)
            positions[count++] = 64 * i + __builtin_ctzll(bits);
    return count;
}

static inline discs_t discs_of(const struct reversi_state *state, int player)
{
    return state->turn == player ? state->mover : state->other;
}

static inline masks_t masks_of(const struct reversi_rules *rules)
{
    return (masks_t){(discs_t)rules->board, (discs_t)rules->inner};
}

static inline int site_of(const struct reversi_rules *rules, move_t move)
{
    return (int)move / STRIDE * rules->size + (int)move % STRIDE;
}

static void reversi_start(const void *data, void *position)
{
    const struct reversi_rules *rules = data;
    struct reversi_state *state = position;
    memset(state, 0, sizeof *state);
    state->mover = (discs_t)rules->start[0];
    state->other = (discs_t)rules->start[1];
    state->moves = rays_moves(masks_of(rules), state->mover, state->other);
    if (!state->moves && !rays_moves(masks_of(rules), state->other, state->mover))
        state->player = PLAYER_NONE;
}

static inline int reversi_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct reversi_state *)state)->player;
}

static inline int reversi_legal(const void *rules, const void *position, move_t *moves)
{
    (void)rules;
    const struct reversi_state *state = position;
    moves[0] = PASS;
    return state->moves ? discs_list(state->moves, moves) : 1;
}

static inline int reversi_apply(const void *rules, void *position, move_t move)
{
    struct reversi_state *state = position;
    masks_t masks = masks_of(rules);
    discs_t placed = move == PASS ? 0 : (discs_t)1 << move;
    discs_t flips = rays_flips(masks, placed, state->mover, state->other);
    discs_t moved = state->mover | placed | flips;
    discs_t next = state->other ^ flips;
    state->mover = next;
    state->other = moved;
    state->moves = rays_moves(masks, next, moved);
    state->turn ^= 1;
    state->player = state->moves || rays_moves(masks, moved, next) ? state->turn : PLAYER_NONE;
    return state->player;
}

static inline int disc_lead(const struct reversi_state *state)
{
    return discs_count(discs_of(state, 0)) - discs_count(discs_of(state, 1));
}

static inline int reversi_outcome(const void *rules, const void *state)
{
    return reversi_outcome_of(rules, disc_lead(state));
}

static uint64_t reversi_hash(const void *rules, const void *position)
{
    (void)rules;
    const struct reversi_state *state = position;
    uint64_t hash = hash_join(0, state->player == 1);
    for (int i = 0; i < WORDS; i++)
        for (int player = 0; player < 2; player++)
            hash = hash_join(hash, word_of(discs_of(state, player), i));
    return hash;
}

static void reversi_score(const void *data, const void *state, double points[2])
{
    const struct reversi_rules *rules = data;
    points[0] = rules->disc_value * discs_count(discs_of(state, 0));
    points[1] = rules->disc_value * discs_count(discs_of(state, 1)) + rules->komi;
}

/* Corners never flip, and a disc diagonally next to an empty corner tends to give it away. */
static int corner_value(const struct reversi_rules *rules, discs_t discs, discs_t filled)
{
    discs_t empty = (discs_t)rules->corners & ~filled;
    discs_t beside = (empty << 1 | empty >> 1) & (discs_t)rules->inner;
    discs_t gifts = (beside << STRIDE | beside >> STRIDE) & discs;
    return CORNER_WORTH * discs_count(discs & (discs_t)rules->corners) -
           CORNER_GIFT_COST * discs_count(gifts);
}

/* Mobility and corners, with the score counting more as the board fills. */
static double reversi_heuristic(const void *data, const void *position)
{
    const struct reversi_rules *rules = data;
    const struct reversi_state *state = position;
    discs_t filled = state->mover | state->other;
    int mobility = discs_count(state->moves) -
                   discs_count(rays_moves(masks_of(rules), state->other, state->mover));
    int corners =
        corner_value(rules, state->mover, filled) - corner_value(rules, state->other, filled);
    double fullness = (double)discs_count(filled) / (rules->size * rules->size);
    double points = rules->disc_value * disc_lead(state) - rules->komi;
    double lead = (state->turn ? -1 : 1) * (mobility + rules->disc_value * corners) +
                  points * fullness * fullness * fullness * fullness;
    return kit_squash(lead / HALF_WON_LEAD);
}

static void reversi_pieces(const void *rules, const void *state, struct piece *pieces)
{
    move_t cells[REVERSI_MAX_CELLS];
    for (int8_t player = 0; player < 2; player++)
        for (int i = 0, count = discs_list(discs_of(state, player), cells); i < count; i++)
            pieces[site_of(rules, cells[i])] = (struct piece){.count = 1, .owner = player};
}

static void reversi_print(const void *data, const void *state, FILE *out)
{
    const struct reversi_rules *rules = data;
    struct piece pieces[REVERSI_MAX_CELLS] = {0};
    reversi_pieces(rules, state, pieces);
    char cells[REVERSI_MAX_CELLS];
    for (int i = 0; i < REVERSI_MAX_CELLS; i++)
        cells[i] = pieces[i].count ? rules->letters[pieces[i].owner] : '.';
    kit_print_diagram((struct kit_diagram){rules->size, rules->size, ROW_1_AT_TOP, false, cells},
                      out);
    int x = rules->letters[0] != 'X';
    fprintf(out, "X %d, O %d\n", discs_count(discs_of(state, x)), discs_count(discs_of(state, !x)));
    kit_print_status(reversi_player(rules, state), reversi_outcome(rules, state), rules->letters,
                     out);
}

static void reversi_move_text(const void *rules, const void *state, move_t move,
                              char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    if (move == PASS)
        snprintf(out, MOVE_TEXT_SIZE, "pass");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c%u", 'a' + move % STRIDE, 1 + move / STRIDE);
}

enum { PLACEMENT_TAGS = TAG_ADD_DECISION | TAG_ADD_EFFECT | TAG_FLIP };

static struct move_facts reversi_move_facts(const void *rules, const void *state, move_t move)
{
    (void)state;
    if (move == PASS)
        return (struct move_facts){TAG_PASS_DECISION, SITE_NONE, SITE_NONE, 0};
    return (struct move_facts){PLACEMENT_TAGS, SITE_NONE, site_of(rules, move), 0};
}

/* The rule speaks of the player with the most points. */
static struct ending reversi_ending(const void *rules, const void *state)
{
    return (struct ending){END_FAMILY_SCORING, reversi_outcome(rules, state) != 0};
}

/* One of the `count` set bits, each as likely. */
PLAYOUT_INLINE discs_t discs_draw(const struct reversi_rules *rules, discs_t discs, int count,
                                  uint64_t *dice)
{
    int rank = (int)dice_roll(dice, count);
    int low_count = word_count(word_of(discs, 0));
    int index = WORDS > 1 && rank >= low_count;
    uint64_t bit = bits_select(&rules->lists, word_of(discs, index), rank - index * low_count);
    return (discs_t)((unsigned __int128)bit << 64 * index);
}

/* The dice roll for a pass too, as they do in lanes. */
PLAYOUT_INLINE struct playout_end reversi_play(const void *data, const void *position,
                                               uint64_t dice, bool with_logs)
{
    const struct reversi_rules *rules = data;
    const struct reversi_state *state = position;
    masks_t masks = masks_of(rules);
    struct playout_end end = {.first = state->turn};
    discs_t mover = state->mover;
    discs_t other = state->other;
    discs_t moves = state->moves;
    int ply = 0;
    for (; moves || ply == end.plies; ply++) {
        int count = discs_count(moves);
        discs_t placed = discs_draw(rules, moves, count, &dice);
        discs_t flips = rays_flips(masks, placed, mover, other);
        discs_t moved = mover | placed | flips;
        mover = other ^ flips;
        other = moved;
        moves = rays_moves(masks, mover, other);
        end.plies = count ? ply + 1 : end.plies;
        if (with_logs)
            end.logs += (uint64_t)rules->logs[count] << 32 * (ply & 1);
    }
    int lead = discs_count(mover) - discs_count(other);
    end.outcome = reversi_outcome_of(rules, (state->turn + ply) & 1 ? -lead : lead);
    return end;
}

static int reversi_playout(const void *rules, const void *state, struct rng *rng)
{
    return reversi_play(rules, state, dice_seeded(rng_next(rng)), false).outcome;
}

static void reversi_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    dice_play_batch(reversi_play, rules, state, batch);
}

static void reversi_traced_playouts(const void *rules, const void *state,
                                    const struct playouts *batch)
{
    struct reversi_state scratch;
    move_t moves[REVERSI_MAX_CELLS + MOVE_SLACK];
    struct playout_loop loop = {reversi_player,  reversi_legal, reversi_apply,
                                reversi_outcome, NULL,          sizeof scratch};
    playout_loop_batch(loop, rules, state, &scratch, moves, batch);
}

PLAYOUT_INLINE move_t reversi_pick(const void *rules, const void *state, struct rng *rng)
{
    (void)rules;
    discs_t moves = ((const struct reversi_state *)state)->moves;
    if (!moves) {
        rng_next(rng);
        return PASS;
    }
    uint64_t words[2] = {word_of(moves, 0), word_of(moves, 1)};
    struct bit_place cell = bitset_pick(words, WORDS, rng);
    return 64 * cell.word + cell.bit;
}

RANDOM_PLAY_STEP void reversi_random_play(const void *rules, struct random_game *games, int count,
                                          int most)
{
    random_play_loop((struct random_loop){reversi_pick, reversi_apply}, rules, games, count, most);
}

static void reversi_set_steps(struct variant *variant)
{
    variant->state_size = sizeof(struct reversi_state);
    variant->move_range = PASS + 1;
    variant->move_tags = PLACEMENT_TAGS | TAG_PASS_DECISION;
    variant->same_tags = true;
    variant->steps = (struct game_steps){
        .start = reversi_start,
        .player = reversi_player,
        .legal = reversi_legal,
        .apply = reversi_apply,
        .outcome = reversi_outcome,
        .hash = reversi_hash,
        .print = reversi_print,
        .move_text = reversi_move_text,
        .score = reversi_score,
        .heuristic = reversi_heuristic,
        .playout = reversi_playout,
        .playouts = reversi_playouts,
        .playout_extras = DICE_EXTRAS,
        .traced_playouts = reversi_traced_playouts,
        .pieces = reversi_pieces,
        .move_facts = reversi_move_facts,
        .ending = reversi_ending,
    };
    random_play_offer(variant, reversi_random_play);
}

#endif
