/* Breakthrough: pawns step forward and capture diagonally. The first to reach the far row wins. */
#include "engines/games/breakthrough/lanes.h"
#include "engines/games/breakthrough/random_play.h"

struct breakthrough_options {
    int width, height;
};

static const struct param breakthrough_params[] = {
    PARAM_INT(struct breakthrough_options, width, 8, 2, BREAKTHROUGH_MAX_SIDE, "columns"),
    PARAM_INT(struct breakthrough_options, height, 8, 4, BREAKTHROUGH_MAX_SIDE, "rows"),
};

static void breakthrough_start(const void *rules, void *state)
{
    const struct breakthrough *game = rules;
    struct breakthrough_state *now = state;
    memset(now, 0, game->state_size);
    for (int i = 0; i < 2 * game->width; i++) {
        bitset_flip(now->pawns, i);
        bitset_flip(now->pawns + game->words, game->width * game->height - 1 - i);
    }
}

static uint64_t breakthrough_hash(const void *rules, const void *state)
{
    const struct breakthrough *game = rules;
    const struct breakthrough_state *now = state;
    return bitset_hash((uint64_t)now->player, now->pawns, 2 * game->words);
}

static int owner_at(const struct breakthrough *game, const struct breakthrough_state *now,
                    int square)
{
    if (bitset_has(now->pawns, square))
        return 0;
    return bitset_has(now->pawns + game->words, square) ? 1 : OWNER_NONE;
}

static void breakthrough_print(const void *rules, const void *state, FILE *out)
{
    const struct breakthrough *game = rules;
    const struct breakthrough_state *now = state;
    char cells[BREAKTHROUGH_MAX_SIDE * BREAKTHROUGH_MAX_SIDE];
    for (int square = 0; square < game->width * game->height; square++)
        cells[square] = ".XO"[owner_at(game, now, square) + 1];
    kit_print_diagram(
        (struct kit_diagram){game->width, game->height, ROW_1_AT_BOTTOM, false, cells}, out);
    kit_print_status(now->player, now->outcome, "XO", out);
}

#define CAPTURE_TAGS (TAG_STEP_DECISION_TO_ENEMY | TAG_REMOVE_EFFECT | TAG_REPLACEMENT_CAPTURE)

static struct move_facts breakthrough_move_facts(const void *rules, const void *state, move_t move)
{
    const struct breakthrough *game = rules;
    int to = (int)move % (64 * game->words), from = to - game->steps[move / (64 * game->words)];
    bool captures = owner_at(game, state, to) != OWNER_NONE;
    uint32_t tags = TAG_STEP_DECISION | (captures ? CAPTURE_TAGS : TAG_STEP_DECISION_TO_EMPTY);
    return (struct move_facts){tags, from, to, 1};
}

static void breakthrough_move_text(const void *rules, const void *state, move_t move,
                                   char out[MOVE_TEXT_SIZE])
{
    const struct breakthrough *game = rules;
    kit_step_text(breakthrough_move_facts(rules, state, move), game->width, out);
}

static int count_pawns(const struct breakthrough *game, const uint64_t *pawns)
{
    int count = 0;
    for (int i = 0; i < game->words; i++)
        count += word_count(pawns[i]);
    return count;
}

PLAYOUT_INLINE bool find_win(const struct breakthrough *game, int words,
                             const struct breakthrough_state *now, move_t *out)
{
    uint64_t targets[BREAKTHROUGH_WAYS * BREAKTHROUGH_WORDS];
    breakthrough_targets(game, words, now->pawns, now->player, targets);
    const uint64_t *other = now->pawns + !now->player * words;
    bool last_pawn = count_pawns(game, other) == 1;
    for (int i = 0; i < BREAKTHROUGH_WAYS * words; i++) {
        uint64_t wins =
            targets[i] & (game->goals[now->player][i % words] | (last_pawn ? other[i % words] : 0));
        if (wins) {
            *out = 64 * (now->player * BREAKTHROUGH_WAYS * words + i) + __builtin_ctzll(wins);
            return true;
        }
    }
    return false;
}

static bool breakthrough_winning_move(const void *rules, const void *state, move_t *out)
{
    const struct breakthrough *game = rules;
    return BREAKTHROUGH_SIZED(find_win, game, state, out);
}

/* In pawns. One is worth more as it nears the goal, and on the home row, which it guards. */
static double army_value(const struct breakthrough *game, const uint64_t *pawns, int player)
{
    int count = 0, guards = 0, advance = 0;
    for (int i = 0; i < game->words; i++) {
        for (uint64_t left = pawns[i]; left; left &= left - 1, count++) {
            int row = game->rows[64 * i + __builtin_ctzll(left)];
            int rank = player ? game->height - 1 - row : row;
            guards += rank == 0;
            advance += rank * rank;
        }
    }
    return count + 0.25 * guards + (double)advance / (game->height * game->height);
}

static double breakthrough_heuristic(const void *rules, const void *state)
{
    const struct breakthrough *game = rules;
    const struct breakthrough_state *now = state;
    move_t win = 0;
    if (breakthrough_winning_move(rules, state, &win))
        return 0.99 * kit_win_for(now->player);
    double lead = army_value(game, now->pawns, 0) - army_value(game, now->pawns + game->words, 1);
    return kit_squash(lead / 3);
}

static void breakthrough_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct breakthrough *game = rules;
    for (int square = 0; square < game->width * game->height; square++) {
        int owner = owner_at(game, state, square);
        if (owner != OWNER_NONE)
            pieces[square] = (struct piece){.count = 1, .owner = owner};
    }
}

static struct ending breakthrough_ending(const void *rules, const void *state)
{
    const struct breakthrough *game = rules;
    const struct breakthrough_state *now = state;
    int winner = now->outcome < 0;
    for (int i = 0; i < game->words; i++)
        if (now->pawns[winner * game->words + i] & game->goals[winner][i])
            return (struct ending){END_FAMILY_REACH, 1};
    return (struct ending){END_FAMILY_NO_OWN_PIECES, -1};
}

static void build_tables(struct breakthrough *game)
{
    for (int way = 0; way < BREAKTHROUGH_WAYS; way++) {
        game->steps[way] = game->width + way - 1;
        game->steps[BREAKTHROUGH_WAYS + way] = -game->width + way - 1;
    }
    for (int square = 0; square < game->width * game->height; square++) {
        int row = square / game->width, column = square % game->width;
        game->rows[square] = (uint8_t)row;
        for (int way = 0; way < BREAKTHROUGH_WAYS; way++)
            if (column - way + 1 >= 0 && column - way + 1 < game->width)
                bitset_flip(game->landings[way], square);
        if (row == 0 || row == game->height - 1)
            bitset_flip(game->goals[row == 0], square);
    }
}

static bool breakthrough_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct breakthrough_options *options = variant->options;
    struct breakthrough *game = pool_alloc(&variant->pool, 1, sizeof *game);
    *game = (struct breakthrough){.width = options->width, .height = options->height};
    int squares = game->width * game->height;
    game->words = squares <= 64 ? 1 : squares <= 128 ? 2 : BREAKTHROUGH_WORDS;
    game->state_size =
        offsetof(struct breakthrough_state, pawns) + sizeof(uint64_t) * 2 * game->words;
    build_tables(game);

    variant->rules = game;
    variant->steps =
        (struct game_steps){KIT_STEPS(breakthrough), .winning_move = breakthrough_winning_move};
    random_play_offer(variant, breakthrough_random_play);
    kit_tune(variant, KIT_TUNER(breakthrough));
    if (game->width <= BREAKTHROUGH_LANE_SIDE && game->height <= BREAKTHROUGH_LANE_SIDE)
        variant->steps.playouts = OCTETS_WIDEST(variant, breakthrough);
    variant->state_size = game->state_size;
    variant->concepts = "Region PieceDirection ReachWin NoOwnPiecesLoss";
    variant->max_moves = 2 * game->width * BREAKTHROUGH_WAYS;
    variant->move_range = 2 * BREAKTHROUGH_WAYS * 64 * game->words;
    variant->move_tags = TAG_STEP_DECISION | TAG_STEP_DECISION_TO_EMPTY | CAPTURE_TAGS;
    variant_set_grid(variant, game->width, game->height, ROW_1_AT_BOTTOM);
    return true;
}

const struct game breakthrough_game = {
    .about = {.name = "breakthrough",
              .help = "Breakthrough: race a pawn to the far row, capturing diagonally",
              .revision = 1,
              ABOUT_PARAMS(struct breakthrough_options, breakthrough_params)},
    .open = breakthrough_open,
};
