/* A game in which each player names a or b, `length` times in all, and the second player wins by
 * ending as the first began. It can hide the moves, and fail on a run of b's. */
#include <marathon/plugin.h>

enum loop { LOOP_NONE, LOOP_ONE, LOOP_MANY };

struct guess {
    int length, fails_at, loop;
    bool hidden, explains;
};

static const struct param params[] = {
    PARAM_INT(struct guess, length, 4, 2, 30, "moves in a game"),
    PARAM_INT(struct guess, fails_at, 0, 0, 30, "so many b's in a row fail"),
    PARAM_CHOICE(struct guess, loop, "none", "none one many", "its own playouts"),
    PARAM_BOOL(struct guess, hidden, false, "nobody sees the other's moves"),
    PARAM_BOOL(struct guess, explains, true, "it has a failure step"),
};

struct guess_state {
    char said[32];
    int count, run;
};

static void start(const void *rules, void *state)
{
    (void)rules;
    memset(state, 0, sizeof(struct guess_state));
}

static int player(const void *rules, const void *state)
{
    const struct guess *guess = rules;
    const struct guess_state *now = state;
    if (guess->fails_at && now->run == guess->fails_at)
        return PLAYER_FAILED;
    return now->count == guess->length ? PLAYER_NONE : now->count % 2;
}

static int legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    (void)state;
    moves[0] = 'a';
    moves[1] = 'b';
    return 2;
}

static int apply(const void *rules, void *state, move_t move)
{
    struct guess_state *now = state;
    now->said[now->count++] = (char)move;
    now->run = move == 'b' ? now->run + 1 : 0;
    if (player(rules, state) == PLAYER_FAILED)
        fputs("a step failed\n", stderr);
    return player(rules, state);
}

static int outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct guess_state *now = state;
    return now->said[0] == now->said[now->count - 1] ? -1 : 1;
}

static uint64_t hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct guess_state));
}

static void print(const void *rules, const void *state, FILE *out)
{
    (void)rules;
    fprintf(out, "Said: [%s]\n", ((const struct guess_state *)state)->said);
}

static void move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%c", (char)move);
}

static void view(const void *rules, void *state, int seat)
{
    (void)rules;
    struct guess_state *now = state;
    for (int i = 1 - seat; i < now->count; i += 2)
        now->said[i] = '_';
    now->run = 0;
}

static void failure(const void *rules, const void *state, struct error *error)
{
    (void)rules;
    error_fail(error, "too many b's in %s", ((const struct guess_state *)state)->said);
}

static const struct playout_loop loop = {player,  legal, apply,
                                         outcome, NULL,  sizeof(struct guess_state)};

static int playout(const void *rules, const void *state, struct rng *rng)
{
    struct guess_state copy = *(const struct guess_state *)state;
    move_t moves[2];
    return playout_loop_run(loop, rules, &copy, moves, rng, NULL, 0);
}

static void playouts(const void *rules, const void *state, const struct playouts *batch)
{
    struct guess_state scratch;
    move_t moves[2];
    playout_loop_batch(loop, rules, state, &scratch, moves, batch);
}

static bool guess_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct guess *guess = variant->options;
    variant->rules = guess;
    variant->state_size = sizeof(struct guess_state);
    variant->max_moves = 2;
    variant->steps = (struct game_steps){
        .start = start,
        .player = player,
        .legal = legal,
        .apply = apply,
        .outcome = outcome,
        .hash = hash,
        .print = print,
        .move_text = move_text,
        .view = guess->hidden ? view : NULL,
        .failure = guess->explains ? failure : NULL,
        .playout = guess->loop == LOOP_ONE ? playout : NULL,
        .playouts = guess->loop == LOOP_MANY ? playouts : NULL,
        .traced_playouts = guess->loop == LOOP_MANY ? playouts : NULL,
    };
    return true;
}

static const struct game guess_game = {
    .about = {.name = "guess",
              .help = "hides its moves, or fails",
              .revision = 1,
              ABOUT_PARAMS(struct guess, params)},
    .open = guess_open,
};

static const struct game *const games[] = {&guess_game};
MARATHON_PLUGIN(PLUGIN_GAMES(games));
