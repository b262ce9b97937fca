/* Pig: roll a die for as long as you dare. Holding banks the turn's total, and a 1 loses it. */
#include "engines/games/kit.h"

#include <ctype.h>

/* Chance's move for a face is MOVE_FACES + face - 1. */
enum { MOVE_ROLL, MOVE_HOLD, MOVE_FACES, FACES = 6 };

struct pig_options {
    int target;
    double komi;
    int players;
};

static const struct param pig_params[] = {
    PARAM_INT(struct pig_options, target, 100, 1, 1000, "the points that win"),
    KIT_KOMI(struct pig_options),
    PARAM_INT(struct pig_options, players, 2, 2, MAX_SEATS, "seats at the table",
              .flags = PARAM_ADDED),
};

struct pig {
    int needed[MAX_SEATS]; /* the points that each player must roll, after komi */
    int players;
    double komi;
};

struct pig_state {
    int16_t at_stake;
    int8_t roller; /* whose turn it is; the winner at the end */
    int8_t player;
    int16_t banked[MAX_SEATS]; /* the state ends after those of the seats in play */
};

static inline size_t size_for(int players)
{
    return offsetof(struct pig_state, banked) + (size_t)players * sizeof(int16_t);
}

static void pig_start(const void *rules, void *state)
{
    memset(state, 0, size_for(((const struct pig *)rules)->players));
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

PLAYOUT_INLINE int apply_among(const struct pig *pig, struct pig_state *now, move_t move,
                               bool are_two)
{
    if (move == MOVE_ROLL)
        return now->player = PLAYER_CHANCE;
    if (move == MOVE_HOLD || move == MOVE_FACES) {
        now->banked[now->roller] += move == MOVE_HOLD ? now->at_stake : 0;
        now->at_stake = 0;
        now->roller = are_two ? now->roller ^ 1 : kit_next_seat(now->roller, pig->players);
        return now->player = now->roller;
    }
    now->at_stake += (int)move - MOVE_FACES + 1;
    if (now->banked[now->roller] + now->at_stake < pig->needed[now->roller])
        return now->player = now->roller;
    now->banked[now->roller] += now->at_stake;
    now->at_stake = 0;
    return now->player = PLAYER_NONE;
}

static inline int pig_apply(const void *rules, void *state, move_t move)
{
    return apply_among(rules, state, move, true);
}

static inline int table_apply(const void *rules, void *state, move_t move)
{
    return apply_among(rules, state, move, false);
}

static void table_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    for (int seat = 0; seat < ((const struct pig *)rules)->players; seat++)
        payoffs[seat] = seat == ((const struct pig_state *)state)->roller ? 1 : -1;
}

static inline int pig_outcome(const void *rules, const void *state)
{
    (void)rules;
    return kit_win_for(((const struct pig_state *)state)->roller);
}

static uint64_t pig_hash(const void *rules, const void *state)
{
    const struct pig_state *now = state;
    uint64_t word = 0;
    memcpy(&word, state, size_for(2));
    uint64_t hash = hash_join(0, word << 32 | word >> 32);
    for (int seat = 2; seat < ((const struct pig *)rules)->players; seat++)
        hash = hash_join(hash, (uint64_t)now->banked[seat]);
    return hash;
}

static void pig_score(const void *rules, const void *state, double *points)
{
    const struct pig *pig = rules;
    const struct pig_state *now = state;
    for (int seat = 0; seat < pig->players; seat++)
        points[seat] = now->banked[seat];
    points[1] += pig->komi;
}

static void pig_print(const void *rules, const void *state, FILE *out)
{
    const struct pig_state *now = state;
    double points[MAX_SEATS] = {0};
    pig_score(rules, state, points);
    for (int seat = 0; seat < ((const struct pig *)rules)->players; seat++)
        fprintf(out, "%s%g", seat ? " to " : "Banked: ", points[seat]);
    const char *deed = now->player == PLAYER_NONE ? "wins" : "to move";
    fprintf(out, "\nAt stake: %d\n%s player %s\n", now->at_stake, kit_seat_name(now->roller),
            now->player == PLAYER_CHANCE ? "rolls" : deed);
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
    return kit_playout(KIT_LOOP(pig, size_for(2)), rules, state, &scratch, moves, rng);
}

static void pig_traced_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    struct pig_state scratch;
    move_t moves[FACES];
    playout_loop_batch(KIT_LOOP(pig, size_for(2)), rules, state, &scratch, moves, batch);
}

static int table_finish(const void *rules, void *state, struct rng *rng)
{
    move_t moves[FACES];
    struct playout_loop loop = {pig_player, pig_legal, table_apply};
    return playout_loop_finish(loop, rules, state, moves, rng);
}

enum { SITE_STAKE = 1 };

static int site_of(int seat)
{
    return seat < SITE_STAKE ? seat : seat + 1;
}

/* Two players face each other across the stake. More sit in a row above it. */
static struct board board_for(int players, struct pool *pool)
{
    struct site *sites = pool_alloc(pool, (size_t)players + 1, sizeof *sites);
    float gap = players == 2 ? 3 : 1.5F;
    sites[SITE_STAKE] = (struct site){gap * (float)(players - 1) / 2, players == 2 ? 0 : 1.5F,
                                      SITE_PIT, false, "stake"};
    for (int seat = 0; seat < players; seat++) {
        struct site *site = &sites[site_of(seat)];
        *site = (struct site){gap * (float)seat, 0, SITE_PIT};
        snprintf(site->name, sizeof site->name, "%s", kit_seat_name(seat));
        site->name[0] = (char)tolower(site->name[0]);
    }
    return (struct board){.site_count = players + 1, .sites = sites};
}

static void pig_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct pig_state *now = state;
    for (int player = 0; player < ((const struct pig *)rules)->players; player++)
        if (now->banked[player])
            pieces[site_of(player)] = (struct piece){now->banked[player], player};
    if (now->at_stake)
        pieces[SITE_STAKE] = (struct piece){now->at_stake, now->roller};
}

static struct move_facts pig_move_facts(const void *rules, const void *state, move_t move)
{
    (void)rules;
    const struct pig_state *now = state;
    if (move == MOVE_HOLD)
        return (struct move_facts){TAG_PASS_DECISION, SITE_NONE, site_of(now->roller), 0};
    return (struct move_facts){TAG_ROLL, SITE_NONE, SITE_STAKE, 0};
}

static struct ending pig_ending(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return (struct ending){END_FAMILY_SCORING, 1};
}

static const char *const *pig_move_kind_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"roll", "hold", NULL};
    return names;
}

static uint32_t pig_move_kinds(const void *rules, const void *state, move_t move)
{
    (void)rules;
    (void)state;
    return 1U << move;
}

/* The steps that speak of an outcome for player 0 give way to payoffs. */
static void seat_more_than_two(struct variant *variant)
{
    static const struct more_steps more = {MORE_STEPS, .payoffs = table_payoffs,
                                           .finish = table_finish, KIT_MOVE_KINDS(pig)};
    struct game_steps *steps = &variant->steps;
    steps->apply = table_apply;
    steps->outcome = NULL;
    steps->heuristic = NULL;
    steps->playout = NULL;
    steps->traced_playouts = NULL;
    variant->more = &more;
    variant->payoff_range.even = (2.0 - variant->players) / variant->players;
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
    *pig = (struct pig){.players = options->players, .komi = options->komi};
    for (int seat = 0; seat < pig->players; seat++)
        pig->needed[seat] = seat == 1 ? (int)needed + ((int)needed < needed) : options->target;

    static const struct more_steps more = {MORE_STEPS, KIT_MOVE_KINDS(pig)};
    variant->more = &more;
    variant->rules = pig;
    variant->steps = (struct game_steps){KIT_STEPS(pig), .score = pig_score};
    variant->state_size = size_for(pig->players);
    variant->players = pig->players;
    variant->concepts = "DiceD6 ScoringWin";
    variant->max_moves = FACES;
    variant->has_chance = true;
    variant->score_scale = options->target;
    variant->move_range = MOVE_FACES + FACES;
    variant->move_tags = TAG_ROLL | TAG_PASS_DECISION;
    variant->piece_types = 1;
    variant->board = board_for(pig->players, &variant->pool);
    if (pig->players > 2)
        seat_more_than_two(variant);
    return true;
}

const struct game pig_game = {
    .about = {.name = "pig",
              .help = "Pig: roll a die and hold in time; a 1 loses the turn's points",
              .revision = 1,
              ABOUT_PARAMS(struct pig_options, pig_params)},
    .open = pig_open,
};
