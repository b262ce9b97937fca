/* Dots and Boxes: draw edges in turn. The fourth side of a box scores it, and moves again. */
#include "engines/games/dots/random_play.h"
#include "engines/games/dots/steps.h"

#include <strings.h>

enum { TOP, BOTTOM, LEFT, RIGHT };

struct dots_options {
    int width, height;
    double komi;
};

static const struct param dots_params[] = {
    PARAM_INT(struct dots_options, width, 5, 1, DOTS_MAX_SIDE, "boxes across"),
    PARAM_INT(struct dots_options, height, 5, 1, DOTS_MAX_SIDE, "boxes down"),
    KIT_KOMI(struct dots_options),
};

static void dots_start(const void *rules, void *state)
{
    const struct dots *dots = rules;
    struct dots_state *now = state;
    *now = (struct dots_state){.edges_left = (int16_t)dots->edges};
    for (int edge = 0; edge < dots->edges; edge++)
        bitset_flip(now->free, edge);
}

/* Who has which box does not matter to the future; only how many. */
static uint64_t dots_hash(const void *rules, const void *state)
{
    const struct dots *dots = rules;
    const struct dots_state *now = state;
    return bitset_hash(hash_mix(2 * now->points[1] + now->mover), now->free, dots->edge_words);
}

static int owner_of(const struct dots *dots, const struct dots_state *now, int box)
{
    for (int side = 0; side < 4; side++)
        if (bitset_has(now->free, dots->sides[box][side]))
            return OWNER_NONE;
    return bitset_has(now->boxes.seconds, box);
}

static void dots_score(const void *rules, const void *state, double points[2])
{
    const struct dots *dots = rules;
    const struct dots_state *now = state;
    points[0] = now->points[0];
    points[1] = now->points[1] + dots->komi;
}

static void dots_print(const void *rules, const void *state, FILE *out)
{
    const struct dots *dots = rules;
    const struct dots_state *now = state;
    for (int column = 0; column <= dots->width; column++)
        fprintf(out, "   %c", 'a' + column);
    for (int row = 0; row <= dots->height; row++) {
        fprintf(out, "\n%2d +", row + 1);
        for (int column = 0; column < dots->width; column++)
            fputs(bitset_has(now->free, row * dots->width + column) ? "   +" : "---+", out);
        if (row == dots->height)
            break;
        int box = row * dots->width;
        fprintf(out, "\n   %c", bitset_has(now->free, dots->sides[box][LEFT]) ? ' ' : '|');
        for (int column = 0; column < dots->width; column++, box++)
            fprintf(out, " %c %c", " XO"[owner_of(dots, now, box) + 1],
                    bitset_has(now->free, dots->sides[box][RIGHT]) ? ' ' : '|');
    }
    double points[2];
    dots_score(rules, state, points);
    fprintf(out, "\nScore: X %g, O %g\n", points[0], points[1]);
    kit_print_status(dots_player(rules, state), dots_outcome(rules, state), "XO", out);
}

static void dots_move_text(const void *rules, const void *state, move_t move,
                           char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct dots *dots = rules;
    snprintf(out, MOVE_TEXT_SIZE, "%s", dots->sites[move].name);
}

/* An edge from its other end: b1a1 for a1b1. */
static bool dots_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    (void)state;
    const struct dots *dots = rules;
    for (int edge = 0; edge < dots->edges; edge++) {
        const char *name = dots->sites[edge].name;
        int first = 1 + (int)strspn(name + 1, "0123456789");
        char turned[2 * sizeof dots->sites->name];
        snprintf(turned, sizeof turned, "%s%.*s", name + first, first, name);
        if (strcasecmp(text, turned) == 0) {
            *out = (move_t)edge;
            return true;
        }
    }
    return false;
}

/* Lets the mover close every box on offer, and those that this opens in turn. */
static void take_boxes(const struct dots *dots, struct dots_state *now)
{
    for (int i = 0; i < dots->box_words;) {
        uint64_t ready = now->boxes.ones[i] & now->boxes.twos[i];
        if (!ready) {
            i++;
            continue;
        }
        const uint8_t *side = dots->sides[64 * i + __builtin_ctzll(ready)];
        while (!bitset_has(now->free, *side))
            side++;
        dots_apply(dots, now, *side);
        i = 0;
    }
}

/* The lead once the mover has taken all that is on offer, against the boxes that remain. */
static double dots_heuristic(const void *rules, const void *state)
{
    const struct dots *dots = rules;
    struct dots_state next = *(const struct dots_state *)state;
    take_boxes(dots, &next);
    int open = dots->boxes - next.points[0] - next.points[1];
    return kit_squash((next.points[0] - next.points[1] - dots->komi) / (1 + open / 3.0));
}

static void dots_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct dots *dots = rules;
    const struct dots_state *now = state;
    for (int edge = 0; edge < dots->edges; edge++)
        if (!bitset_has(now->free, edge))
            pieces[edge] = (struct piece){.count = 1, .owner = OWNER_NONE};
    for (int box = 0; box < dots->boxes; box++) {
        int owner = owner_of(dots, now, box);
        if (owner != OWNER_NONE)
            pieces[dots->edges + box] = (struct piece){.count = 1, .owner = owner};
    }
}

#define CLOSE_TAGS (TAG_ADD_EFFECT | TAG_MOVE_AGAIN | TAG_SET_NEXT_PLAYER)

static struct move_facts dots_move_facts(const void *rules, const void *state, move_t move)
{
    const struct dots_state *now = state;
    uint32_t tags = TAG_ADD_DECISION | (dots_closable(rules, &now->boxes, move) ? CLOSE_TAGS : 0);
    return (struct move_facts){tags, SITE_NONE, (int)move, 0};
}

static struct ending dots_ending(const void *rules, const void *state)
{
    return (struct ending){END_FAMILY_SCORING, dots_outcome(rules, state) != 0};
}

/* The edge that runs right or down from a dot. */
static struct site edge_from(int column, int row, enum site_shape shape)
{
    int down = shape == SITE_EDGE_DOWN;
    struct site site = {(float)column + (down ? 0 : 0.5F), (float)row + (down ? 0.5F : 0), shape};
    snprintf(site.name, sizeof site.name, "%c%d%c%d", 'a' + column, (row & 15) + 1,
             'a' + column + !down, (row & 15) + 1 + down);
    return site;
}

static void build_box(struct dots *dots, struct site *sites, int column, int row)
{
    int box = row * dots->width + column;
    int left = dots->width * (dots->height + 1) + box + row;
    uint8_t *sides = dots->sides[box];
    sites[sides[TOP] = box] = edge_from(column, row, SITE_EDGE_ACROSS);
    sites[sides[BOTTOM] = box + dots->width] = edge_from(column, row + 1, SITE_EDGE_ACROSS);
    sites[sides[LEFT] = left] = edge_from(column, row, SITE_EDGE_DOWN);
    sites[sides[RIGHT] = left + 1] = edge_from(column + 1, row, SITE_EDGE_DOWN);
    for (int side = 0; side < 4; side++)
        dots->beside[box / 64][sides[side]] |= (uint64_t)1 << box % 64;

    struct site *site = &sites[dots->edges + box];
    *site = (struct site){(float)column + 0.5F, (float)row + 0.5F, SITE_SQUARE, .aside = true};
    snprintf(site->name, sizeof site->name, "%c%d", 'a' + column, (uint8_t)(row + 1));
}

static bool dots_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct dots_options *options = variant->options;
    struct dots *dots = pool_alloc(&variant->pool, 1, sizeof *dots);
    *dots =
        (struct dots){.width = options->width, .height = options->height, .komi = options->komi};
    dots->boxes = dots->width * dots->height;
    dots->edges = 2 * dots->boxes + dots->width + dots->height;
    dots->box_words = (dots->boxes + 63) / 64;
    dots->edge_words = (dots->edges + 63) / 64;
    struct site *sites = pool_alloc(&variant->pool, dots->edges + dots->boxes, sizeof *sites);
    for (int box = 0; box < dots->boxes; box++)
        build_box(dots, sites, box % dots->width, box / dots->width);
    dots->sites = sites;

    variant->rules = dots;
    variant->steps =
        (struct game_steps){KIT_STEPS(dots), .score = dots_score, .move_parse = dots_move_parse};
    random_play_offer(variant, dots_random_play);
    kit_tune(variant, KIT_TUNER(dots));
    variant->state_size = sizeof(struct dots_state);
    variant->concepts = "ScoringWin";
    variant->max_moves = dots->edges;
    variant->score_scale = (dots->boxes + 1) / 2.0;
    variant->move_range = (uint32_t)dots->edges;
    variant->move_tags = TAG_ADD_DECISION | CLOSE_TAGS;
    variant->piece_types = 1;
    variant->board = (struct board){.site_count = dots->edges + dots->boxes, .sites = sites};
    return true;
}

const struct game dots_game = {
    .about = {.name = "dots",
              .help = "Dots and Boxes: draw edges; closing a box scores it and moves again",
              .revision = 1,
              ABOUT_PARAMS(struct dots_options, dots_params)},
    .open = dots_open,
};
