/* Nine Men's Morris: place nine men, then slide them. Three in a line take one of the opponent's.
 */
#include "engines/games/mill/lanes.h"
#include "engines/games/mill/random_play.h"

#include <stdlib.h>

struct mill_options {
    bool flying;
    int turn_limit;
};

static const struct param mill_params[] = {
    PARAM_BOOL(struct mill_options, flying, true, "a player with three men may move anywhere"),
    PARAM_INT(struct mill_options, turn_limit, 200, 1, 2000,
              "so many turns, placing included, are a draw"),
};

/* On the 7 by 7 grid that names the points, counted from a1. */
struct spot {
    int column, row;
};

static struct spot spot_of(int point)
{
    static const struct spot compass[8] = {{-1, 1}, {0, 1},  {1, 1},   {1, 0},
                                           {1, -1}, {0, -1}, {-1, -1}, {-1, 0}};
    int radius = 3 - point / 8;
    return (struct spot){3 + radius * compass[point % 8].column,
                         3 + radius * compass[point % 8].row};
}

/* The point so many places clockwise on the same ring. */
static int round_from(int point, int places)
{
    return (point & ~7) | ((point + places) & 7);
}

/* Lines walked from one point to another. Rings meet only at the middles of their sides. */
static int distance_between(int from, int to)
{
    int round = abs(from % 8 - to % 8), rings = abs(from / 8 - to / 8);
    if (rings && round == 0 && from % 2 == 0)
        return rings + 2;
    return rings + (round > 4 ? 8 - round : round);
}

static void mill_start(const void *rules, void *state)
{
    (void)rules;
    memset(state, 0, sizeof(struct mill_state));
}

static uint64_t mill_hash(const void *rules, const void *state)
{
    (void)rules;
    const struct mill_state *now = state;
    uint64_t clock = 2 * now->turn + now->removing;
    return hash_join(0,
                     now->men[0] | (uint64_t)now->men[1] << MILL_POINTS | clock << 2 * MILL_POINTS);
}

static void mill_print(const void *rules, const void *state, FILE *out)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    char picture[7][20] = {
        ".--------.--------.", "|  .-----.-----.  |", "|  |  .--.--.  |  |", ".--.--.     .--.--.",
        "|  |  .--.--.  |  |", "|  .-----.-----.  |", ".--------.--------.",
    };
    for (int point = 0; point < MILL_POINTS; point++) {
        struct spot spot = spot_of(point);
        for (int player = 0; player < 2; player++)
            if (now->men[player] >> point & 1)
                picture[spot.row][3 * spot.column] = "XO"[player];
    }
    fputs("   a  b  c  d  e  f  g\n", out);
    for (int row = 6; row >= 0; row--)
        fprintf(out, "%2d %s\n", row + 1, picture[row]);
    fprintf(out, "In hand: X %d, O %d. Turns: %d of %d%s\n", mill_hand(now, 0), mill_hand(now, 1),
            now->turn, mill->turn_limit, now->removing ? ". A mill is closed: take a man" : "");
    kit_print_status(mill_player(rules, state), now->outcome, "XO", out);
}

static void mill_move_text(const void *rules, const void *state, move_t move,
                           char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    int from = (int)move / 32;
    if (from == MILL_REMOVAL)
        *out++ = 'x';
    int points[2] = {from, (int)move % 32};
    for (int i = from >= MILL_POINTS; i < 2; i++) {
        *out++ = (char)('a' + spot_of(points[i]).column);
        *out++ = (char)('1' + spot_of(points[i]).row);
    }
    *out = '\0';
}

/* In men: those left, the steps open to them, and the mills that one move would close. */
static double side_value(const struct mill *mill, const struct mill_state *now, int player)
{
    uint32_t own = now->men[player], other = now->men[!player];
    int hand = mill_hand(now, player), threats = 0;
    uint64_t open = mill_open_steps(mill, own, other);
    if (hand || mill_flies(mill, own)) {
        for (uint32_t empty = mill_empty(own, other); empty; empty &= empty - 1)
            threats += mill_closes(&mill->points[__builtin_ctz(empty)], own | (empty & -empty));
    } else {
        for (uint64_t left = open; left; left &= left - 1) {
            const struct mill_change *step = &mill->steps[__builtin_ctzll(left)];
            threats += mill_closes(step, own ^ step->points);
        }
    }
    double value = word_count(own) + hand + 0.08 * word_count(open) + 0.2 * threats;
    if (player == (now->turn & 1))
        value += now->removing ? 1 : threats ? 0.6 : 0;
    return value;
}

static double mill_heuristic(const void *rules, const void *state)
{
    return kit_squash((side_value(rules, state, 0) - side_value(rules, state, 1)) / 2);
}

static void mill_pieces(const void *rules, const void *state, struct piece *pieces)
{
    (void)rules;
    const struct mill_state *now = state;
    for (int player = 0; player < 2; player++)
        for (uint32_t men = now->men[player]; men; men &= men - 1)
            pieces[__builtin_ctz(men)] = (struct piece){.count = 1, .owner = player};
}

#define JUMP_TAGS (TAG_FROM_TO_DECISION | TAG_FROM_TO_DECISION_EMPTY)
#define PLACE_TAGS (JUMP_TAGS | TAG_FROM_TO_DECISION_BETWEEN_CONTAINERS)
#define FLY_TAGS (JUMP_TAGS | TAG_FROM_TO_DECISION_WITHIN_BOARD)
#define STEP_TAGS (TAG_STEP_DECISION | TAG_STEP_DECISION_TO_EMPTY)
#define CLOSE_TAGS (TAG_MOVE_AGAIN | TAG_SET_NEXT_PLAYER)

static struct move_facts mill_move_facts(const void *rules, const void *state, move_t move)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    int from = (int)move / 32, to = (int)move % 32;
    if (from == MILL_REMOVAL)
        return (struct move_facts){TAG_REMOVE_DECISION, SITE_NONE, to, 0};
    uint32_t own = now->men[now->turn & 1];
    uint32_t tags = mill_closes(&mill->points[to], own ^ 1U << from ^ 1U << to) ? CLOSE_TAGS : 0;
    if (from == MILL_HAND)
        return (struct move_facts){tags | PLACE_TAGS, SITE_NONE, to, 0};
    tags |= mill_flies(mill, own) ? FLY_TAGS : STEP_TAGS;
    return (struct move_facts){tags, from, to, distance_between(from, to)};
}

static struct ending mill_ending(const void *rules, const void *state)
{
    (void)rules;
    const struct mill_state *now = state;
    if (!now->outcome)
        return (struct ending){END_FAMILY_NONE, 0};
    if (word_count(now->men[now->turn & 1]) < 3)
        return (struct ending){END_FAMILY_ELIMINATE_PIECES, 1};
    return (struct ending){END_FAMILY_NO_MOVES, -1};
}

static uint32_t side_around(int middle)
{
    return 1U << round_from(middle, -1) | 1U << middle | 1U << round_from(middle, 1);
}

static void build_points(struct mill *mill)
{
    int step = 0;
    for (int from = 0; from < MILL_POINTS; from++) {
        struct mill_change *point = &mill->points[from];
        point->points = 1U << from;
        point->lines[0] = side_around(from % 2 ? from : round_from(from, -1));
        point->lines[1] = from % 2 ? 0x010101U << from % 8 : side_around(round_from(from, 1));
        for (int to = 0; to < MILL_POINTS; to++) {
            if (distance_between(from, to) != 1)
                continue;
            point->leaving |= (uint64_t)1 << step;
            mill->points[to].entering |= (uint64_t)1 << step;
            mill->steps[step++].move = (move_t)(32 * from + to);
        }
    }
}

static void build_steps(struct mill *mill)
{
    for (struct mill_change *step = mill->steps; step < mill->steps + MILL_STEPS; step++) {
        struct mill_change from = mill->points[step->move / 32], to = mill->points[step->move % 32];
        *step = (struct mill_change){from.leaving | to.leaving,
                                     from.entering | to.entering,
                                     from.points | to.points,
                                     {to.lines[0], to.lines[1]},
                                     step->move};
    }
    for (int ring = 0; ring < 3; ring++) {
        for (unsigned set = 1; set < 256; set++) {
            const struct mill_change *lowest = &mill->points[8 * ring + __builtin_ctz(set)];
            mill->leaving[ring][set] = mill->leaving[ring][set & (set - 1)] | lowest->leaving;
            mill->entering[ring][set] = mill->entering[ring][set & (set - 1)] | lowest->entering;
        }
    }
}

static struct board build_board(const struct mill *mill, struct pool *pool)
{
    struct site *sites = pool_alloc(pool, MILL_POINTS, sizeof *sites);
    for (int point = 0; point < MILL_POINTS; point++) {
        struct spot spot = spot_of(point);
        sites[point] = (struct site){(float)spot.column, (float)(6 - spot.row), SITE_POINT,
                                     .name = {(char)('a' + spot.column), (char)('1' + spot.row)}};
    }
    struct link *links = pool_alloc(pool, MILL_STEPS / 2, sizeof *links);
    int count = 0;
    for (int step = 0; step < MILL_STEPS; step++) {
        struct link link = {(int)mill->steps[step].move / 32, (int)mill->steps[step].move % 32};
        if (link.from < link.to)
            links[count++] = link;
    }
    return (struct board){MILL_POINTS, sites, count, links};
}

static const char *const *mill_ending_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"two men left", "blocked", "turn limit", NULL};
    return names;
}

static int mill_named_ending(const void *rules, const void *state)
{
    enum end_family family = mill_ending(rules, state).family;
    return family == END_FAMILY_ELIMINATE_PIECES ? 0 : family == END_FAMILY_NO_MOVES ? 1 : 2;
}

static const char *const *mill_move_kind_names(const void *rules)
{
    static const char *const names[][6] = {{"place", "slide", "", "mill", "take", NULL},
                                           {"place", "slide", "fly", "mill", "take", NULL}};
    return names[((const struct mill *)rules)->flying];
}

static uint32_t mill_move_kinds(const void *rules, const void *state, move_t move)
{
    static const uint32_t tags_of_kinds[] = {TAG_FROM_TO_DECISION_BETWEEN_CONTAINERS,
                                             TAG_STEP_DECISION, TAG_FROM_TO_DECISION_WITHIN_BOARD,
                                             TAG_MOVE_AGAIN, TAG_REMOVE_DECISION};
    uint32_t tags = mill_move_facts(rules, state, move).tags;
    uint32_t kinds = 0;
    for (int i = 0; i < COUNT_OF(tags_of_kinds); i++)
        kinds |= (uint32_t)((tags & tags_of_kinds[i]) != 0) << i;
    return kinds;
}

static bool mill_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct mill_options *options = variant->options;
    struct mill *mill = pool_alloc(&variant->pool, 1, sizeof *mill);
    mill->flying = options->flying;
    mill->turn_limit = options->turn_limit;
    build_points(mill);
    build_steps(mill);

    variant->rules = mill;
    variant->steps = (struct game_steps){KIT_STEPS(mill)};
    static const struct more_steps more = {MORE_STEPS, KIT_ENDINGS(mill), KIT_MOVE_KINDS(mill)};
    variant->more = &more;
    random_play_offer(variant, mill_random_play);
    kit_tune(variant, KIT_TUNER(mill));
    variant->steps.playouts = OCTETS_WIDEST(variant, mill);
    variant->state_size = sizeof(struct mill_state);
    variant->concepts = "NineMensMorrisBoard SquareShape MorrisTiling ConcentricTiling Phase Line "
                        "EliminatePiecesWin NoMovesLoss Draw";
    variant->max_moves = 3 * (MILL_POINTS - 6);
    variant->move_range = 32 * MILL_REMOVAL + MILL_POINTS;
    variant->move_tags =
        TAG_REMOVE_DECISION | PLACE_TAGS | STEP_TAGS | CLOSE_TAGS | (mill->flying ? FLY_TAGS : 0);
    variant->start_hand = 2 * MILL_MEN;
    variant->board = build_board(mill, &variant->pool);
    return true;
}

const struct game mill_game = {
    .about = {.name = "mill",
              .help = "Nine Men's Morris: three men in a line take one of the opponent's",
              .revision = 1,
              ABOUT_PARAMS(struct mill_options, mill_params)},
    .open = mill_open,
};
