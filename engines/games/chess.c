/* Chess and Chess960. Every draw that a player could claim ends the game at once. */
#include "engines/games/chess/steps.h"

#include <ctype.h>
#include <stdlib.h>

enum { STARTS = 960, ORDINARY_START = 518 };

extern const struct game chess_game;

struct chess_options {
    const char *fen;
    bool chess960;
};

static const struct param chess_params[] = {
    PARAM_TEXT(struct chess_options, fen, "", "another start, in Forsyth-Edwards Notation"),
    PARAM_BOOL(struct chess_options, chess960, false,
               "Fischer's castling, and a random start for each pair of trials"),
};

bool chess_is(const struct variant *variant)
{
    return variant->game == &chess_game;
}

bool chess_is_960(const struct variant *variant)
{
    return ((const struct chess *)variant->rules)->is_960;
}

int chess_move_number(const void *state)
{
    return ((const struct chess_state *)state)->move_number;
}

const char *chess_end_text(const void *state)
{
    static const char *const draws[] = {
        [CHESS_STALEMATE] = "Draw by stalemate",
        [CHESS_BARE] = "Draw by insufficient mating material",
        [CHESS_FIFTY_MOVES] = "Draw by fifty moves rule",
        [CHESS_REPETITION] = "Draw by 3-fold repetition",
    };
    const struct chess_state *now = state;
    if (now->end != CHESS_MATE)
        return draws[now->end];
    return now->position.mover == BLACK ? "White mates" : "Black mates";
}

static void chess_start(const void *rules, void *state)
{
    const struct chess *chess = rules;
    memcpy(state, &chess->start, sizeof chess->start);
}

static void chess_random_start(const void *rules, void *state, struct rng *rng)
{
    chess_set_start(rules, state, (int)rng_below(rng, STARTS));
}

static uint64_t chess_hash(const void *rules, const void *state)
{
    (void)rules;
    const struct chess_state *now = state;
    return hash_join(now->keys[now->newest], 4U * now->quiet_plies + chess_repeats(now));
}

static void chess_print(const void *rules, const void *state, FILE *out)
{
    const struct chess_state *now = state;
    const struct chess_position *position = &now->position;
    char cells[64], fen[POSITION_TEXT_SIZE];
    for (int square = 0; square < 64; square++) {
        char letter = CHESS_LETTERS[chess_kind_at(position, square)];
        cells[square] = (char)(position->colours[WHITE] & square_bit(square)   ? letter
                               : position->colours[BLACK] & square_bit(square) ? tolower(letter)
                                                                               : '.');
    }
    kit_print_diagram((struct kit_diagram){8, 8, ROW_1_AT_BOTTOM, false, cells}, out);
    chess_write_fen(rules, state, fen);
    fprintf(out, "%s\n", fen);
    if (now->end != CHESS_RUNNING)
        fprintf(out, "%s\n", chess_end_text(state));
    else
        fprintf(out, "%s to move%s\n", position->mover == WHITE ? "White (capitals)" : "Black",
                chess_is_in_check(rules, position, position->mover) ? ", in check" : "");
}

/* From 0 in a corner to 6 in the middle. */
static int centrality(int square)
{
    return 7 - (abs(2 * (square % 8) - 7) + abs(2 * (square / 8) - 7)) / 2;
}

/* In hundredths of a pawn. Pieces like the middle, and so does a king once the queens are off. */
static int army_value(const struct chess_position *position, int colour)
{
    static const int values[CHESS_KINDS] = {100, 300, 320, 500, 900, 0};
    const int for_middle[CHESS_KINDS] = {2, 8, 4, 1, 1, position->kinds[QUEEN] ? -8 : 8};
    int value = 0;
    for (uint64_t left = position->colours[colour]; left; left &= left - 1) {
        int square = first_square(left), kind = chess_kind_at(position, square);
        int advance = kind != PAWN ? 0 : colour == WHITE ? square / 8 - 1 : 6 - square / 8;
        value += values[kind] + for_middle[kind] * centrality(square) + 2 * advance * advance;
    }
    return value;
}

static double chess_heuristic(const void *rules, const void *state)
{
    (void)rules;
    const struct chess_state *now = state;
    int lead = army_value(&now->position, WHITE) - army_value(&now->position, BLACK);
    return kit_squash(lead / 400.0);
}

static void chess_pieces(const void *rules, const void *state, struct piece *pieces)
{
    (void)rules;
    static const char glyphs[2][CHESS_KINDS][4] = {{"♙", "♘", "♗", "♖", "♕", "♔"},
                                                   {"♟", "♞", "♝", "♜", "♛", "♚"}};
    const struct chess_position *position = &((const struct chess_state *)state)->position;
    for (uint64_t left = chess_occupied(position); left; left &= left - 1) {
        int square = first_square(left), owner = (position->colours[BLACK] & left & -left) != 0;
        pieces[square] = (struct piece){.count = 1, .owner = (int8_t)owner};
        memcpy(pieces[square].glyph, glyphs[owner][chess_kind_at(position, square)],
               sizeof glyphs[0][0]);
    }
}

#define STEP_TAGS (TAG_STEP_DECISION | TAG_STEP_DECISION_TO_EMPTY | TAG_STEP_DECISION_TO_ENEMY)
#define SLIDE_TAGS (TAG_SLIDE_DECISION | TAG_SLIDE_DECISION_TO_EMPTY)
#define CAPTURE_TAGS (TAG_REMOVE_EFFECT | TAG_REPLACEMENT_CAPTURE)

static struct move_facts chess_move_facts(const void *rules, const void *state, move_t move)
{
    const struct chess_position *position = &((const struct chess_state *)state)->position;
    int from = chess_from(move), to = chess_shown_target(rules, move);
    int kind = chess_kind_at(position, from);
    int files = abs(from % 8 - to % 8), ranks = abs(from / 8 - to / 8);
    bool replaces = position->colours[!position->mover] & square_bit(to);
    struct move_facts facts = {.from = from, .to = to, .distance = files > ranks ? files : ranks};
    if (chess_is_capture(position, move))
        facts.tags = replaces ? CAPTURE_TAGS : TAG_REMOVE_EFFECT;
    if ((kind == PAWN || kind == KING) && facts.distance == 1 && chess_special(move) != CASTLES)
        facts.tags |= TAG_STEP_DECISION |
                      (replaces ? TAG_STEP_DECISION_TO_ENEMY : TAG_STEP_DECISION_TO_EMPTY);
    else if (kind != KNIGHT)
        facts.tags |= replaces ? TAG_SLIDE_DECISION : SLIDE_TAGS;
    return facts;
}

static struct ending chess_ending(const void *rules, const void *state)
{
    (void)rules;
    const struct chess_state *now = state;
    if (now->end == CHESS_MATE || now->end == CHESS_STALEMATE)
        return (struct ending){END_FAMILY_NO_MOVES, now->end == CHESS_MATE ? -1 : 0};
    return (struct ending){END_FAMILY_NONE, 0};
}

/* In the order of enum chess_end. */
static const char *const *chess_ending_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"checkmate",   "stalemate",  "insufficient material",
                                        "fifty moves", "repetition", NULL};
    return names;
}

static int chess_named_ending(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct chess_state *)state)->end - CHESS_MATE;
}

enum {
    KIND_CAPTURE = CHESS_KINDS,
    KIND_CHECK,
    KIND_CASTLING,
    KIND_EN_PASSANT,
    KIND_PROMOTION,
    KIND_UNDERPROMOTION
};

static const char *const *chess_move_kind_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {
        "pawn",  "knight",   "bishop",     "rook",      "queen",          "king", "capture",
        "check", "castling", "en passant", "promotion", "underpromotion", NULL};
    return names;
}

static uint32_t chess_move_kinds(const void *rules, const void *state, move_t move)
{
    struct chess_state next = *(const struct chess_state *)state;
    int special = chess_special(move);
    uint32_t kinds = 1U << chess_kind_at(&next.position, chess_from(move));
    if (chess_is_capture(&next.position, move))
        kinds |= 1U << KIND_CAPTURE | (chess_occupied(&next.position) & square_bit(chess_to(move))
                                           ? 0
                                           : 1U << KIND_EN_PASSANT);
    if (special == CASTLES)
        kinds |= 1U << KIND_CASTLING;
    else if (special)
        kinds |= 1U << KIND_PROMOTION | (special == QUEEN ? 0 : 1U << KIND_UNDERPROMOTION);
    chess_apply(rules, &next, move);
    return kinds |
           (chess_is_in_check(rules, &next.position, next.position.mover) ? 1U << KIND_CHECK : 0);
}

static bool chess_open(struct variant *variant, struct error *error)
{
    const struct chess_options *options = variant->options;
    struct chess *chess = pool_alloc(&variant->pool, 1, sizeof *chess);
    chess->is_960 = options->chess960;
    chess_build_tables(chess);
    chess_set_start(chess, &chess->start, ORDINARY_START);
    if (*options->fen && !chess_read_fen(chess, &chess->start, options->fen, error))
        return false;

    struct more_steps *more = pool_alloc(&variant->pool, 1, sizeof *more);
    *more = (struct more_steps){MORE_STEPS,
                                .position_parse = chess_read_fen,
                                .position_text = chess_write_fen,
                                .random_start =
                                    options->chess960 && !*options->fen ? chess_random_start : NULL,
                                .perft = chess_perft,
                                KIT_ENDINGS(chess),
                                KIT_MOVE_KINDS(chess)};
    variant->rules = chess;
    variant->steps = (struct game_steps){KIT_STEPS(chess), .move_parse = chess_move_parse};
    variant->more = more;
    kit_tune(variant, KIT_TUNER(chess));
    variant->state_size = sizeof(struct chess_state);
    variant->concepts =
        more->random_start
            ? "PieceDirection LeapDecision PromotionDecision Repetition NoMovesLoss Draw "
              "InitialRandomPlacement"
            : "PieceDirection LeapDecision PromotionDecision Repetition NoMovesLoss Draw";
    variant->max_moves = CHESS_MAX_MOVES;
    variant->move_range = CHESS_MOVE_RANGE;
    variant->move_tags = STEP_TAGS | SLIDE_TAGS | CAPTURE_TAGS;
    variant->piece_types = 2 * CHESS_KINDS;
    variant_set_grid(variant, 8, 8, ROW_1_AT_BOTTOM);
    return true;
}

const struct game chess_game = {
    .about = {.name = "chess",
              .help = "Chess, or Chess960, with every rule of the draw",
              .revision = 1,
              ABOUT_PARAMS(struct chess_options, chess_params)},
    .open = chess_open,
};
