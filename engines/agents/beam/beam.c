/* The Tetris player: its parameters and its three ready levels. The default weights start from
 * those of the Cold Clear bot (MinusKelvin/cold-clear). */
#include "engines/agents/beam/search.h"

struct beam_options {
    int level, width, depth;
    int64_t nodes;
    double ms, noise;
    struct beam_weights weights;
};

#define WEIGHT(field, usual, text)                                                                \
    {                                                                                             \
        .name = #field, .type = PARAM_TYPE_REAL,                                                  \
        .offset = offsetof(struct beam_options, weights.field), .number = (usual), .min = -10000, \
        .max = 10000, .help = "weight: " text                                                     \
    }

static const struct param beam_params[] = {
    PARAM_CHOICE(struct beam_options, level, "medium", "easy medium hard",
                 "a ready width, depth and noise"),
    PARAM_INT(struct beam_options, width, 0, 0, 10000,
              "fields kept after each piece; 0 for the level's"),
    PARAM_INT(struct beam_options, depth, 0, 0, VERSUS_MAX_PREVIEWS + 1,
              "pieces searched, as far as the previews go; 0 for the level's"),
    PARAM_REAL(struct beam_options, noise, -1, -1, 10000,
               "the most that chance adds to a move's value; -1 for the level's"),
    PARAM_COUNT(struct beam_options, nodes, 0, 0, 1e12,
                "placements judged per move; 0 for no limit"),
    PARAM_REAL(struct beam_options, ms, 0, 0, 1e9, "CPU milliseconds per move; 0 for no limit"),
    {.name = "tspins",
     .type = PARAM_TYPE_REAL,
     .offset = offsetof(struct beam_options, weights.tspins),
     .number = 1,
     .max = 10,
     .help = "scales all that it gains by T-spins; at 0 they are clears like any other"},
    WEIGHT(height, -39, "each row of the tallest column"),
    WEIGHT(high, -150, "each row above the 10th, with pending garbage"),
    WEIGHT(very_high, -511, "each row above the 15th, with pending garbage"),
    WEIGHT(bumpiness, -24, "each step between columns, leaving out the well"),
    WEIGHT(bumpiness_squared, -7, "the squares of those steps"),
    WEIGHT(transitions, -5, "each change between filled and empty along a row"),
    WEIGHT(cavity, -173, "each covered cell that is shut in"),
    WEIGHT(overhang, -34, "each covered cell that is open to one side"),
    WEIGHT(covering, -17, "each cell above a covered one, up to 6"),
    WEIGHT(well, 57, "each row that lacks only the lowest column, up to 8"),
    WEIGHT(chain, 52, "the next spin or four rows would be back to back"),
    WEIGHT(slot0, 8, "a T slot that would clear no row"),
    WEIGHT(slot1, 148, "a T slot that would clear one row"),
    WEIGHT(slot2, 192, "a T slot that would clear two rows"),
    WEIGHT(clear1, -143, "clearing one row without a full T-spin"),
    WEIGHT(clear2, -100, "clearing two rows without a full T-spin"),
    WEIGHT(clear3, -58, "clearing three rows without a full T-spin"),
    WEIGHT(clear4, 390, "clearing four rows"),
    WEIGHT(spin1, 121, "a T-spin Single"),
    WEIGHT(spin2, 410, "a T-spin Double"),
    WEIGHT(spin3, 602, "a T-spin Triple"),
    WEIGHT(back_to_back, 104, "a back-to-back clear"),
    WEIGHT(combo, 150, "each row of garbage that a combo adds"),
    WEIGHT(perfect_clear, 999, "emptying the field"),
    WEIGHT(wasted_t, -152, "a T that clears nothing by a full T-spin"),
};

/* Even the best has a little noise, or two equal agents would mirror each other for ever. */
static const struct beam_limits levels[] = {
    {.width = 1, .depth = 1, .noise = 100},
    {.width = 4, .depth = 2, .noise = 20},
    {.width = 24, .depth = 5, .noise = 5},
};

static bool beam_open(struct agent *agent, struct error *error)
{
    const struct beam_options *options = agent->options;
    if (agent->variant->game != &tetris_game)
        return error_set(error, "beam plays only tetris, not %s; try uct", agent->variant->spec);
    struct beam_limits limits = levels[options->level];
    limits.width = options->width ? options->width : limits.width;
    limits.depth = options->depth ? options->depth : limits.depth;
    limits.noise = options->noise >= 0 ? options->noise : limits.noise;
    limits.nodes = options->nodes;
    agent->data = beam_create(agent->variant->rules, &options->weights, limits, &agent->pool);
    agent->unrepeatable = options->ms > 0;
    return true;
}

static void beam_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct beam_options *options = agent->options;
    budget_start(turn->budget, options->ms);
    beam_search(agent->data, turn, choice);
}

const struct algorithm beam_algorithm = {
    .about = {.name = "beam",
              .help = "for tetris: a beam search through the previews, with a weighted evaluation",
              .revision = 1,
              ABOUT_PARAMS(struct beam_options, beam_params)},
    .open = beam_open,
    .choose = beam_choose,
};
