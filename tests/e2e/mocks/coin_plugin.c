/* A hidden coin that is tails 9 times in 10, which the one player must guess. Built with -DVIEW it
 * blanks the coin as a plugin of release 1.0 would. */
#include <marathon/plugin.h>

enum { HEADS, TAILS };

struct coin {
    int made; /* the toss, then the guess */
    move_t sides[2];
};

static void start(const void *rules, void *state)
{
    (void)rules;
    *(struct coin *)state = (struct coin){0};
}

static int player(const void *rules, const void *state)
{
    (void)rules;
    int made = ((const struct coin *)state)->made;
    return made == 0 ? PLAYER_CHANCE : made == 1 ? 0 : PLAYER_NONE;
}

static int legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    (void)state;
    moves[0] = HEADS;
    moves[1] = TAILS;
    return 2;
}

static uint32_t weight(const void *rules, const void *state, move_t move)
{
    (void)rules;
    (void)state;
    return move == TAILS ? 9 : 1;
}

static int apply(const void *rules, void *state, move_t move)
{
    struct coin *coin = state;
    coin->sides[coin->made++] = move;
    return player(rules, state);
}

static int outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct coin *coin = state;
    return coin->sides[0] == coin->sides[1] ? 1 : -1;
}

static uint64_t hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct coin));
}

static void print(const void *rules, const void *state, FILE *out)
{
    (void)rules;
    fprintf(out, "%d moves\n", ((const struct coin *)state)->made);
}

static void move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%s", move == TAILS ? "tails" : "heads");
}

static void blank(const void *rules, void *state, int seat)
{
    (void)rules;
    (void)seat;
    ((struct coin *)state)->sides[0] = HEADS;
}

static void toss(const void *rules, void *state, int seat, struct rng *rng)
{
    (void)rules;
    (void)seat;
    ((struct coin *)state)->sides[0] = rng_below(rng, 10) ? TAILS : HEADS;
}

static bool open_coin(struct variant *variant, struct error *error)
{
    (void)error;
    variant->steps = (struct game_steps){start, player, legal,     apply,           outcome,
                                         hash,  print,  move_text, .weight = weight};
#ifdef VIEW
    variant->steps.view = blank;
#else
    static const struct more_steps more = {MORE_STEPS, .observe = blank, .resample = toss};
    variant->more = &more;
#endif
    variant->state_size = sizeof(struct coin);
    variant->max_moves = 2;
    variant->players = 1;
    variant->has_chance = true;
    return true;
}

static const struct game coin_game = {{"coin", "guess a hidden coin", 1}, open_coin};
static const struct game *const games[] = {&coin_game};

MARATHON_PLUGIN(PLUGIN_GAMES(games));
