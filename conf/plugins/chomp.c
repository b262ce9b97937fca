/* An example plugin: the game of Chomp, and an algorithm that samples each move.
 *
 *     cc -O2 -shared -fPIC -fvisibility=hidden $(pkg-config --cflags marathon) chomp.c -o chomp.so
 *     marathon check chomp.so
 *     marathon run chomp.cfg
 *
 * Players take turns to eat a square of a chocolate bar, with all that lies to its right and below
 * it. The corner a1 is poisoned, and whoever is left with it loses. */
#include <marathon/plugin.h>

/* The game. Square (column, row) is bit 8 * row + column, and a move is that number. */

enum { STRIDE = 8, POISON = 1 };

struct chomp_options {
    int width, height;
};

static const struct param chomp_params[] = {
    PARAM_INT(struct chomp_options, width, 5, 1, STRIDE, "squares across"),
    PARAM_INT(struct chomp_options, height, 4, 1, STRIDE, "squares down"),
};

/* Built once for each variant, and read-only after that. */
struct chomp_rules {
    uint64_t bar;
    uint64_t bites[STRIDE * STRIDE]; /* what each move eats */
};

/* Flat and without padding, since states are copied and compared as bytes. */
struct chomp_state {
    uint64_t left;
    int64_t mover;
};

static void chomp_start(const void *rules, void *state)
{
    *(struct chomp_state *)state =
        (struct chomp_state){((const struct chomp_rules *)rules)->bar, 0};
}

static int chomp_player(const void *rules, const void *state)
{
    (void)rules;
    const struct chomp_state *chomp = state;
    if (chomp->left == POISON)
        return PLAYER_NONE;
    return chomp->mover == 0 ? 0 : 1;
}

static int chomp_legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    int count = 0;
    for (uint64_t left = ((const struct chomp_state *)state)->left - POISON; left; left &= left - 1)
        moves[count++] = (move_t)__builtin_ctzll(left);
    return count;
}

static int chomp_apply(const void *rules, void *state, move_t move)
{
    struct chomp_state *chomp = state;
    chomp->left &= ~((const struct chomp_rules *)rules)->bites[move];
    chomp->mover = 1 - chomp->mover;
    return chomp_player(rules, state);
}

static int chomp_outcome(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct chomp_state *)state)->mover == 0 ? -1 : 1;
}

static uint64_t chomp_hash(const void *rules, const void *state)
{
    (void)rules;
    const struct chomp_state *chomp = state;
    return hash_join(hash_mix(chomp->left), (uint64_t)chomp->mover);
}

static void chomp_print(const void *rules, const void *state, FILE *out)
{
    (void)rules;
    uint64_t left = ((const struct chomp_state *)state)->left;
    for (int row = 1; left; row++, left >>= STRIDE) {
        fprintf(out, "%d", row);
        for (int column = 0; column < STRIDE && (left >> column & 1); column++)
            fputs(row == 1 && column == 0 ? " x" : " #", out);
        fputc('\n', out);
    }
}

static void chomp_move_text(const void *rules, const void *state, move_t move,
                            char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%c%u", 'a' + move % STRIDE, 1 + move / STRIDE);
}

/* Optional: Marathon's playout loop, compiled here with the steps above inlined. */
static int chomp_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct playout_loop loop = {.player = chomp_player,
                                      .legal = chomp_legal,
                                      .apply = chomp_apply,
                                      .outcome = chomp_outcome};
    struct chomp_state copy = *(const struct chomp_state *)state;
    move_t moves[STRIDE * STRIDE] = {0};
    return playout_loop_run(loop, rules, &copy, moves, rng, NULL, 0);
}

static bool chomp_open(struct variant *variant, struct error *error)
{
    const struct chomp_options *options = variant->options;
    if (options->width * options->height == 1)
        return error_set(error, "the bar needs a square besides the poisoned one");
    struct chomp_rules *rules = pool_alloc(&variant->pool, 1, sizeof *rules);
    for (int square = 0; square < STRIDE * options->height; square++)
        for (int move = 0; move <= square; move++)
            if (square % STRIDE < options->width && move % STRIDE <= square % STRIDE)
                rules->bites[move] |= (uint64_t)1 << square;
    rules->bar = rules->bites[0];
    variant->rules = rules;
    variant->state_size = sizeof(struct chomp_state);
    variant->max_moves = options->width * options->height - 1;
    variant->steps = (struct game_steps){.start = chomp_start,
                                         .player = chomp_player,
                                         .legal = chomp_legal,
                                         .apply = chomp_apply,
                                         .outcome = chomp_outcome,
                                         .hash = chomp_hash,
                                         .print = chomp_print,
                                         .move_text = chomp_move_text,
                                         .playout = chomp_playout};
    return true;
}

static const struct game chomp_game = {
    .about = {.name = "chomp",
              .help = "eat from a chocolate bar, and leave the poisoned corner to the other",
              .revision = 1,
              ABOUT_PARAMS(struct chomp_options, chomp_params)},
    .open = chomp_open,
};

/* The algorithm. It plays any game, since it uses only the steps. */

struct sampler_options {
    int samples;
};

static const struct param sampler_params[] = {
    PARAM_INT(struct sampler_options, samples, 32, 1, 1000000, "playouts after each legal move"),
};

/* Allocated when the agent opens, so that choosing allocates nothing. */
struct sampler {
    void *state;
    int8_t *outcomes;
};

static bool sampler_open(struct agent *agent, struct error *error)
{
    (void)error;
    const struct sampler_options *options = agent->options;
    struct sampler *sampler = pool_alloc(&agent->pool, 1, sizeof *sampler);
    sampler->state = variant_new_state(agent->variant, &agent->pool);
    sampler->outcomes = pool_alloc(&agent->pool, (size_t)options->samples, 1);
    agent->data = sampler;
    return true;
}

static void sampler_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct variant *variant = agent->variant;
    struct sampler *sampler = agent->data;
    int samples = ((const struct sampler_options *)agent->options)->samples;
    for (int i = 0; i < turn->move_count; i++) {
        memcpy(sampler->state, turn->state, variant->state_size);
        variant->steps.apply(variant->rules, sampler->state, turn->moves[i]);
        /* All randomness comes from the turn's stream, so that trials can be repeated. */
        struct playouts batch = {
            .seed = rng_next(turn->rng), .count = samples, .outcomes = sampler->outcomes};
        playout_many(variant, sampler->state, &batch);
        int sum = 0;
        for (int sample = 0; sample < samples; sample++)
            sum += sampler->outcomes[sample];
        double value = (double)(turn->player == 0 ? sum : -sum) / samples;
        if (i == 0 || value > choice->value) {
            choice->move = turn->moves[i];
            choice->value = value;
        }
        choice->playouts += samples;
        /* Shows that the worker is alive, and hears a request to stop. */
        if (!budget_spend(turn->budget, samples))
            return;
    }
}

static const struct algorithm sampler_algorithm = {
    .about = {.name = "sampler",
              .help = "the move whose random playouts win most often",
              .revision = 1,
              ABOUT_PARAMS(struct sampler_options, sampler_params)},
    .open = sampler_open,
    .choose = sampler_choose,
};

static const struct game *const games[] = {&chomp_game};
static const struct algorithm *const algorithms[] = {&sampler_algorithm};

MARATHON_PLUGIN(PLUGIN_GAMES(games), PLUGIN_ALGORITHMS(algorithms));
