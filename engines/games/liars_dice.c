/* Liar's dice, for one round: each bid claims more of all the dice, until one is called a lie.
 * Sixes are wild. */
#include "engines/games/cards.h"

enum { FACES = 6, WILD = 6, MOST_DICE = 5, MOST_BIDS = MAX_SEATS * MOST_DICE * FACES };

/* A bid is FACES * (quantity - 1) + face - 1. The call follows the last bid, and chance's faces
 * follow the call. */
struct liars_dice {
    int players, dice;
    int call;
};

static const struct param liars_dice_params[] = {
    PARAM_INT(struct liars_dice, players, 2, 2, MAX_SEATS, "seats at the table"),
    PARAM_INT(struct liars_dice, dice, 1, 1, MOST_DICE, "dice for each player"),
};

struct liars_dice_state {
    uint64_t bids[(MOST_BIDS + 63) / 64];
    uint8_t shown[MAX_SEATS][FACES]; /* the dice of each seat that show each face */
    uint8_t roller, rolled;          /* whose die is next, and how many of theirs came before it */
    uint8_t next_bid;                /* the lowest that is left */
    uint8_t bidder;
    int32_t player;
};

static void liars_dice_start(const void *rules, void *state)
{
    (void)rules;
    *(struct liars_dice_state *)state = (struct liars_dice_state){.player = PLAYER_CHANCE};
}

static inline int liars_dice_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct liars_dice_state *)state)->player;
}

/* The legal moves lie next to each other. */
struct span {
    uint32_t first, count;
};

static inline struct span span_of(const struct liars_dice *game, const struct liars_dice_state *now)
{
    if (now->player == PLAYER_CHANCE)
        return (struct span){game->call + 1, FACES};
    return (struct span){now->next_bid, game->call - now->next_bid + (now->next_bid > 0)};
}

static int liars_dice_legal(const void *rules, const void *state, move_t *moves)
{
    struct span span = span_of(rules, state);
    for (uint32_t i = 0; i < span.count; i++)
        moves[i] = span.first + i;
    return (int)span.count;
}

PLAYOUT_INLINE int roll(const struct liars_dice *game, struct liars_dice_state *now, uint32_t face)
{
    now->shown[now->roller][face]++;
    if (++now->rolled == game->dice) {
        now->rolled = 0;
        now->roller++;
    }
    return now->player = now->roller < game->players ? PLAYER_CHANCE : 0;
}

PLAYOUT_INLINE int speak(const struct liars_dice *game, struct liars_dice_state *now, move_t move)
{
    if (move == (move_t)game->call)
        return now->player = PLAYER_NONE;
    bitset_flip(now->bids, move);
    now->next_bid = (uint8_t)(move + 1);
    now->bidder = (uint8_t)now->player;
    return now->player = kit_next_seat(now->player, game->players);
}

static int liars_dice_apply(const void *rules, void *state, move_t move)
{
    const struct liars_dice *game = rules;
    return move > (move_t)game->call ? roll(game, state, move - game->call - 1)
                                     : speak(game, state, move);
}

PLAYOUT_INLINE int liars_dice_finish_here(const struct liars_dice *game,
                                          struct liars_dice_state *now, struct rng *rng)
{
    uint64_t dice = dice_seeded(rng_next(rng));
    int player = now->player;
    while (player == PLAYER_CHANCE)
        player = roll(game, now, dice_roll(&dice, FACES));
    while (player != PLAYER_NONE) {
        struct span span = span_of(game, now);
        player = speak(game, now, span.first + dice_roll(&dice, span.count));
    }
    return player;
}

static int liars_dice_finish(const void *rules, void *state, struct rng *rng)
{
    return liars_dice_finish_here(rules, state, rng);
}

/* What the last bidder gets: 1 if the bid was true, or else -1. */
static inline int verdict(const struct liars_dice *game, const struct liars_dice_state *now)
{
    int face = (now->next_bid - 1) % FACES;
    int found = 0;
    for (int seat = 0; seat < game->players; seat++)
        found += now->shown[seat][WILD - 1] + (face != WILD - 1) * now->shown[seat][face];
    return 2 * (found > (now->next_bid - 1) / FACES) - 1;
}

static inline int liars_dice_outcome(const void *rules, const void *state)
{
    const struct liars_dice_state *now = state;
    return kit_win_for(now->bidder) * verdict(rules, now);
}

static void liars_dice_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    const struct liars_dice *game = rules;
    const struct liars_dice_state *now = state;
    for (int seat = 0; seat < game->players; seat++)
        payoffs[seat] = 0;
    payoffs[now->bidder] = verdict(game, now);
    payoffs[kit_next_seat(now->bidder, game->players)] = -payoffs[now->bidder];
}

static int liars_dice_playout(const void *rules, const void *state, struct rng *rng)
{
    struct liars_dice_state now = *(const struct liars_dice_state *)state;
    liars_dice_finish_here(rules, &now, rng);
    return liars_dice_outcome(rules, &now);
}

static uint64_t liars_dice_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct liars_dice_state));
}

static void liars_dice_move_text(const void *rules, const void *state, move_t move,
                                 char out[MOVE_TEXT_SIZE])
{
    (void)state;
    move_t call = (move_t)((const struct liars_dice *)rules)->call;
    if (move < call)
        snprintf(out, MOVE_TEXT_SIZE, "%u-%u", move / FACES + 1, move % FACES + 1);
    else if (move == call)
        snprintf(out, MOVE_TEXT_SIZE, "liar");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%u", move - call);
}

static void print_seat(const struct liars_dice *game, const struct liars_dice_state *now, int seat,
                       FILE *out)
{
    fprintf(out, "%-8s", kit_seat_name(seat));
    int known = 0;
    for (int face = 0; face < FACES; face++)
        for (int i = 0; i < now->shown[seat][face]; i++, known++)
            fprintf(out, " %d", face + 1);
    for (; known < game->dice; known++)
        fputs(" ?", out);
    char text[MOVE_TEXT_SIZE];
    for (int bid = 0, turn = 0; bid < now->next_bid; bid++) {
        if (!bitset_has(now->bids, (unsigned)bid))
            continue;
        liars_dice_move_text(game, now, (move_t)bid, text);
        if (turn % game->players == seat)
            fprintf(out, "%s %s", turn < game->players ? "  bids" : "", text);
        turn++;
    }
    fputc('\n', out);
}

static void liars_dice_print(const void *rules, const void *state, FILE *out)
{
    const struct liars_dice *game = rules;
    for (int seat = 0; seat < game->players; seat++)
        print_seat(game, state, seat, out);
    kit_print_table_status(rules, state, liars_dice_player(rules, state), game->players,
                           liars_dice_payoffs, out);
}

static void liars_dice_observe(const void *rules, void *state, int seat)
{
    struct liars_dice_state *now = state;
    for (int other = 0; other < ((const struct liars_dice *)rules)->players; other++)
        if (other != seat)
            memset(now->shown[other], 0, sizeof now->shown[other]);
}

static void liars_dice_resample(const void *rules, void *state, int seat, struct rng *rng)
{
    const struct liars_dice *game = rules;
    struct liars_dice_state *now = state;
    for (int other = 0; other < game->players; other++)
        for (int die = 0; die < game->dice && other != seat; die++)
            now->shown[other][rng_below(rng, FACES)]++;
}

static bool liars_dice_sees(const void *rules, const void *state, move_t move, int seat)
{
    (void)rules;
    (void)move;
    const struct liars_dice_state *now = state;
    return now->player != PLAYER_CHANCE || now->roller == seat;
}

static bool liars_dice_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps duel = {CARDS_MORE_STEPS(liars_dice)};
    static const struct more_steps table = {CARDS_MORE_STEPS(liars_dice),
                                            .payoffs = liars_dice_payoffs};
    struct liars_dice *game = pool_alloc(&variant->pool, 1, sizeof *game);
    *game = *(const struct liars_dice *)variant->options;
    game->call = game->players * game->dice * FACES;
    variant->rules = game;
    variant->steps = (struct game_steps){CARDS_STEPS(liars_dice)};
    if (game->players == 2) {
        variant->steps.outcome = liars_dice_outcome;
        variant->steps.playout = liars_dice_playout;
    }
    variant->more = game->players == 2 ? &duel : &table;
    variant->state_size = sizeof(struct liars_dice_state);
    variant->concepts = "DiceD6";
    variant->max_moves = game->call;
    variant->players = game->players;
    variant->has_chance = true;
    variant->move_range = (uint32_t)game->call + 1;
    return true;
}

const struct game liars_dice_game = {
    .about = {.name = "liars_dice",
              .help = "Liar's dice: bid on everyone's hidden dice, or call the last bid a lie",
              .revision = 1,
              ABOUT_PARAMS(struct liars_dice, liars_dice_params)},
    .open = liars_dice_open,
};
