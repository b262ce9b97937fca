/* A game whose payoffs a test can work out from its moves. Each seat in turn is dealt a number from
 * 0 to 3 and bids 0, 1 or 2. It gets its number times its bid, less a third of the bid before its
 * own, plus a quarter for each seat before it. A team shares the mean. */
#include <marathon/plugin.h>

struct bids {
    int players;
    double scale, most;
    bool team;
};

static const struct param bids_params[] = {
    PARAM_INT(struct bids, players, 3, 1, MAX_SEATS, "seats"),
    PARAM_REAL(struct bids, scale, 1, 1e-12, 1e12, "what a point is worth"),
    PARAM_REAL(struct bids, most, 8, 0, 8, "the most points that it claims a seat can get"),
    PARAM_BOOL(struct bids, team, false, "all get the mean"),
};

struct bids_state {
    uint8_t count, said[2 * MAX_SEATS];
};

static void start(const void *rules, void *state)
{
    (void)rules;
    memset(state, 0, sizeof(struct bids_state));
}

static int player(const void *rules, const void *state)
{
    int count = ((const struct bids_state *)state)->count;
    if (count == 2 * ((const struct bids *)rules)->players)
        return PLAYER_NONE;
    return count % 2 ? count / 2 : PLAYER_CHANCE;
}

static int legal(const void *rules, const void *state, move_t *moves)
{
    for (move_t move = 0; move < 4; move++)
        moves[move] = move;
    return player(rules, state) == PLAYER_CHANCE ? 4 : 3;
}

static int apply(const void *rules, void *state, move_t move)
{
    struct bids_state *now = state;
    now->said[now->count++] = (uint8_t)move;
    return player(rules, state);
}

static void payoffs(const void *rules, const void *state, double out[MAX_SEATS])
{
    const struct bids *bids = rules;
    const uint8_t *said = ((const struct bids_state *)state)->said;
    double mean = 0;
    for (int seat = 0; seat < bids->players; seat++, said += 2) {
        out[seat] = bids->scale * (said[0] * said[1] - (seat ? said[-1] / 3.0 : 0) + seat / 4.0);
        mean += out[seat] / bids->players;
    }
    for (int seat = 0; seat < bids->players && bids->team; seat++)
        out[seat] = mean;
}

static uint64_t hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct bids_state));
}

static void print(const void *rules, const void *state, FILE *out)
{
    (void)rules;
    fprintf(out, "%d numbers\n", ((const struct bids_state *)state)->count);
}

static void move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", move);
}

static bool bids_open(struct variant *variant, struct error *error)
{
    static const struct more_steps more = {MORE_STEPS, .payoffs = payoffs};
    (void)error;
    const struct bids *bids = variant->rules = variant->options;
    variant->state_size = sizeof(struct bids_state);
    variant->max_moves = 4;
    variant->players = bids->players;
    variant->has_chance = variant->has_stakes = true;
    variant->payoff_range =
        (struct payoff_range){-bids->scale, bids->most * bids->scale, bids->scale};
    variant->more = &more;
    variant->steps = (struct game_steps){.start = start,
                                         .player = player,
                                         .legal = legal,
                                         .apply = apply,
                                         .hash = hash,
                                         .print = print,
                                         .move_text = move_text};
    return true;
}

static const struct game bids_game = {
    .about = {"bids", "bids on a dealt number", 1, ABOUT_PARAMS(struct bids, bids_params)},
    .open = bids_open,
};

struct bidder {
    double boldness, cheats;
};

static const struct param bidder_params[] = {
    PARAM_REAL(struct bidder, boldness, 0.5, 0, 1,
               "how often it makes the last move, and not the first"),
    PARAM_REAL(struct bidder, cheats, 0, 0, 1, "how often its bid is not legal"),
};

static bool bidder_open(struct agent *agent, struct error *error)
{
    (void)agent;
    (void)error;
    return true;
}

static void bidder_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct bidder *bidder = agent->options;
    bool is_bold = rng_unit(turn->rng) < bidder->boldness;
    choice->move =
        rng_unit(turn->rng) < bidder->cheats ? 9 : turn->moves[is_bold ? turn->move_count - 1 : 0];
}

static const struct algorithm bidder_algorithm = {
    .about = {"bidder", "bids blindly", 1, ABOUT_PARAMS(struct bidder, bidder_params)},
    .open = bidder_open,
    .choose = bidder_choose,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES,
};

static const struct game *const games[] = {&bids_game};
static const struct algorithm *const algorithms[] = {&bidder_algorithm};
MARATHON_PLUGIN(PLUGIN_GAMES(games), PLUGIN_ALGORITHMS(algorithms));
