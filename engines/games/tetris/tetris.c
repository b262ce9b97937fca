/* Versus Tetris as a game of the tournament. */
#include "engines/games/tetris/display.h"

#include <math.h>

static const struct param tetris_params[] = {
    PARAM_INT(struct versus_rules, max_rounds, 500, 1, 1250,
              "after so many rounds, the player who sent more garbage wins"),
    PARAM_INT(struct versus_rules, previews, 5, 1, VERSUS_MAX_PREVIEWS,
              "pieces shown after the current one"),
    PARAM_BOOL(struct versus_rules, hold, true, "a piece may be put aside for later"),
};

static const struct measure tetris_measures[] = {
    {"tspins_per_100", "full T-spins that cleared rows, per 100 pieces", true},
    {"garbage_per_100", "rows of garbage sent, before any cancelling, per 100 pieces", true},
};

static void tetris_measure(const void *rules, const void *state, double (*values)[2])
{
    (void)rules;
    for (int player = 0; player < 2; player++) {
        const struct side *side = &((const struct versus *)state)->sides[player];
        values[0][player] = side->pieces ? 100.0 * side->tspins / side->pieces : NAN;
        values[1][player] = side->pieces ? 100.0 * side->attack / side->pieces : NAN;
    }
}

static uint64_t tetris_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct versus));
}

/* A chosen move counts as played, or all moves would look alike until the round is resolved. */
static struct side side_after_choice(struct side side)
{
    if (side.chosen)
        side.attack += streak_lock(&side.streak, &side.field, versus_placement(side.chosen)).attack;
    return side;
}

static void tetris_score(const void *rules, const void *state, double points[2])
{
    (void)rules;
    for (int player = 0; player < 2; player++)
        points[player] = side_after_choice(((const struct versus *)state)->sides[player]).attack;
}

static double side_trouble(const struct side *before)
{
    struct side side = side_after_choice(*before);
    int heights = 0;
    for (int x = 0; x < FIELD_WIDTH; x++)
        heights += rows_height(side.field.columns[x]);
    return 0.5 * heights + 3 * field_holes(&side.field) + 0.4 * field_bumpiness(&side.field) +
           5 * (side.pending + side.rising) - side.attack;
}

static double tetris_heuristic(const void *rules, const void *state)
{
    (void)rules;
    const struct side *sides = ((const struct versus *)state)->sides;
    double lead = side_trouble(&sides[1]) - side_trouble(&sides[0]);
    return lead / (fabs(lead) + 60);
}

static struct ending tetris_ending(const void *rules, const void *state)
{
    const struct side *sides = ((const struct versus *)state)->sides;
    int decided = versus_outcome(rules, state) != 0;
    if (sides[0].has_lost || sides[1].has_lost)
        return (struct ending){END_FAMILY_NO_MOVES, -decided};
    return (struct ending){END_FAMILY_SCORING, decided};
}

static bool tetris_open(struct variant *variant, struct error *error)
{
    (void)error;
    variant->rules = variant->options;
    variant->steps = (struct game_steps){
        .start = versus_start,
        .player = versus_player,
        .legal = versus_legal,
        .apply = versus_apply,
        .outcome = versus_outcome,
        .hash = tetris_hash,
        .print = versus_print,
        .move_text = versus_move_text,
        .weight = versus_weight,
        .view = versus_view,
        .score = tetris_score,
        .heuristic = tetris_heuristic,
        .pieces = versus_pieces,
        .move_facts = versus_move_facts,
        .ending = tetris_ending,
        .measure = tetris_measure,
    };
    variant->state_size = sizeof(struct versus);
    variant->concepts = "LargePiece PieceRotation Line NoMovesLoss ScoringWin";
    variant->max_moves = VERSUS_MAX_MOVES;
    variant->has_chance = true;
    variant->draw_number = versus_draw_number;
    variant->simultaneous = true;
    variant->score_scale = FIELD_VISIBLE;
    variant->move_tags = TAG_ADD_DECISION | TAG_REMOVE_EFFECT;
    variant->piece_types = 2 * MINO_COUNT;
    variant->board = versus_board(variant->rules, &variant->pool);
    return true;
}

const struct game tetris_game = {
    .about = {.name = "tetris",
              .help = "versus Tetris in rounds, with hold, previews, T-spins and garbage",
              .revision = 1,
              ABOUT_PARAMS(struct versus_rules, tetris_params),
              .measures = tetris_measures,
              .measure_count = COUNT_OF(tetris_measures)},
    .open = tetris_open,
};
