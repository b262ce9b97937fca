/* Pig: roll a die for as long as you dare. Holding banks the turn's total, and a 1 loses it. */
#include "engines/games/kit.h"

/* Chance's move for a face is MOVE_FACES + face - 1. */
enum { MOVE_ROLL, MOVE_HOLD, MOVE_FACES, FACES = 6 };

struct pig_options {
    int target;
    double komi;
};

static const struct param pig_params[] = {
    PARAM_INT(struct pig_options, target, 100, 1, 1000, "the points that win"),
    KIT_KOMI(struct pig_options),
};

struct pig {
    int needed[2]; /* the points that each player must roll, after komi */
    double komi;
};

struct pig_state {
    int16_t banked[2];
    int16_t at_stake;
    int8_t roller; /* whose turn it is; the winner at the end */
    int8_t player;
};

static void pig_start(const void *rules, void *state)
{
    (void)rules;
    memset(state, 0, sizeof(struct pig_state));
}

static inline int pig_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct pig_state *)state)->player;
}

static inline int pig_legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    const struct pig_state *now = state;
    if (now->player == PLAYER_CHANCE) {
        for (int face = 0; face < FACES; face++)
            moves[face] = (move_t)(MOVE_FACES + face);
        return FACES;
    }
    moves[0] = MOVE_ROLL;
    moves[1] = MOVE_HOLD;
    return now->at_stake ? 2 : 1;
}

static inline int pig_apply(const void *rules, void *state, move_t move)
{
    const struct pig *pig = rules;
    struct pig_state *now = state;
    if (move == MOVE_ROLL)
        return now->player = PLAYER_CHANCE;
    if (move == MOVE_HOLD || move == MOVE_FACES) {
        now->banked[now->roller] += move == MOVE_HOLD ? now->at_stake : 0;
        now->at_stake = 0;
        return now->player = now->roller ^= 1;
    }
    now->at_stake += (int)move - MOVE_FACES + 1;
    if (now->banked[now->roller] + now->at_stake < pig->needed[now->roller])
        return now->player = now->roller;
    now->banked[now->roller] += now->at_stake;
    now->at_stake = 0;
    return now->player = PLAYER_NONE;
}

static inline int pig_outcome(const void *rules, const void *state)
{
    (void)rules;
    return kit_win_for(((const struct pig_state *)state)->roller);
}

static uint64_t pig_hash(const void *rules, const void *state)
{
    (void)rules;
    uint64_t word = 0;
    memcpy(&word, state, sizeof(struct pig_state));
    return hash_join(0, word);
}

static void pig_score(const void *rules, const void *state, double points[2])
{
    const struct pig *pig = rules;
    const struct pig_state *now = state;
    points[0] = now->banked[0];
    points[1] = now->banked[1] + pig->komi;
}

static void pig_print(const void *rules, const void *state, FILE *out)
{
    const struct pig_state *now = state;
    double points[2];
    pig_score(rules, state, points);
    fprintf(out, "Banked: %g to %g\nAt stake: %d\n", points[0], points[1], now->at_stake);
    if (now->player == PLAYER_CHANCE)
        fprintf(out, "%s player rolls\n", now->roller ? "Second" : "First");
    else
        kit_print_status(now->player, pig_outcome(rules, state), NULL, out);
}

static void pig_move_text(const void *rules, const void *state, move_t move,
                          char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    if (move < MOVE_FACES)
        snprintf(out, MOVE_TEXT_SIZE, "%s", move == MOVE_ROLL ? "roll" : "hold");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%u", move - MOVE_FACES + 1);
}

/* The lead in points, against the points still to play for. Good play gains about 8 points a turn,
 * so having the die is worth 4. A stake below 20 is worth more than its face, since rolling on
 * pays. */
static double pig_heuristic(const void *rules, const void *state)
{
    const struct pig *pig = rules;
    const struct pig_state *now = state;
    int own = pig->needed[now->roller] - now->banked[now->roller];
    int other = pig->needed[!now->roller] - now->banked[!now->roller];
    double stake = now->at_stake;
    if (now->player == PLAYER_CHANCE)
        stake = (5 * stake + 20) / 6;
    double turn = stake < 20 ? 8 + 0.6 * stake : stake;
    return kit_win_for(now->roller) *
           kit_squash((other - own + turn - 4) / (10 + (own + other) / 8.0));
}

static int pig_playout(const void *rules, const void *state, struct rng *rng)
{
    struct pig_state scratch;
    move_t moves[FACES];
    return kit_playout(KIT_LOOP(pig, sizeof scratch), rules, state, &scratch, moves, rng);
}

static void pig_traced_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    struct pig_state scratch;
    move_t moves[FACES];
    playout_loop_batch(KIT_LOOP(pig, sizeof scratch), rules, state, &scratch, moves, batch);
}

enum { SITE_FIRST, SITE_STAKE, SITE_SECOND };

static const struct site pig_sites[] = {
    {0, 0, SITE_PIT, false, "first"},
    {1.5F, 0, SITE_PIT, false, "stake"},
    {3, 0, SITE_PIT, false, "second"},
};

static void pig_pieces(const void *rules, const void *state, struct piece *pieces)
{
    (void)rules;
    const struct pig_state *now = state;
    for (int player = 0; player < 2; player++)
        if (now->banked[player])
            pieces[player ? SITE_SECOND : SITE_FIRST] = (struct piece){now->banked[player], player};
    if (now->at_stake)
        pieces[SITE_STAKE] = (struct piece){now->at_stake, now->roller};
}

static struct move_facts pig_move_facts(const void *rules, const void *state, move_t move)
{
    (void)rules;
    const struct pig_state *now = state;
    if (move == MOVE_HOLD)
        return (struct move_facts){TAG_PASS_DECISION, SITE_NONE,
                                   now->roller ? SITE_SECOND : SITE_FIRST, 0};
    return (struct move_facts){TAG_ROLL, SITE_NONE, SITE_STAKE, 0};
}

static struct ending pig_ending(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return (struct ending){END_FAMILY_SCORING, 1};
}

static bool pig_open(struct variant *variant, struct error *error)
{
    const struct pig_options *options = variant->options;
    if (options->komi >= options->target)
        return error_set(error,
                         "a komi of %g wins before the first roll; keep it below target (%d)",
                         options->komi, options->target);
    struct pig *pig = pool_alloc(&variant->pool, 1, sizeof *pig);
    double needed = options->target - options->komi;
    *pig = (struct pig){{options->target, (int)needed + ((int)needed < needed)}, options->komi};

    variant->rules = pig;
    variant->steps = (struct game_steps){KIT_STEPS(pig), .score = pig_score};
    variant->state_size = sizeof(struct pig_state);
    variant->concepts = "DiceD6 ScoringWin";
    variant->max_moves = FACES;
    variant->has_chance = true;
    variant->score_scale = options->target;
    variant->move_range = MOVE_FACES + FACES;
    variant->move_tags = TAG_ROLL | TAG_PASS_DECISION;
    variant->piece_types = 1;
    variant->board = (struct board){.site_count = COUNT_OF(pig_sites), .sites = pig_sites};
    return true;
}

const struct game pig_game = {
    .about = {.name = "pig",
              .help = "Pig: roll a die and hold in time; a 1 loses the turn's points",
              .revision = 1,
              ABOUT_PARAMS(struct pig_options, pig_params)},
    .open = pig_open,
};
