/* An example plugin with hidden hands, stakes and up to four seats.
 *
 *     cc -O2 -shared -fPIC -fvisibility=hidden $(pkg-config --cflags marathon) tricks.c -o
 * tricks.so marathon check tricks.so marathon run tricks.cfg
 *
 * Each seat is dealt a hand from a deck of numbered cards, and a few cards stay undealt. All play a
 * card in turn. The highest takes the trick, and leads to the next. A seat's payoff is its tricks.
 */
#include <marathon/plugin.h>

enum { MOST_PLAYERS = 4, MOST_CARDS = 7, UNDEALT = 3 };

struct tricks {
    int players, cards;
};

static const struct param tricks_params[] = {
    PARAM_INT(struct tricks, players, 3, 2, MOST_PLAYERS, "seats at the table"),
    PARAM_INT(struct tricks, cards, 4, 1, MOST_CARDS, "cards in each hand"),
};

/* A move is a card, and a set has a bit for each. There is no padding, since states are compared as
 * bytes. It keeps the order of play, so that an observation holds all that its seat has seen. */
struct tricks_state {
    uint32_t hands[MOST_PLAYERS]; /* secret */
    uint8_t plays[MOST_PLAYERS * MOST_CARDS];
    uint8_t taken[MOST_PLAYERS];
    int dealt, played, leader;
};

static void tricks_start(const void *rules, void *state)
{
    (void)rules;
    memset(state, 0, sizeof(struct tricks_state));
}

static int tricks_player(const void *rules, const void *state)
{
    const struct tricks *game = rules;
    const struct tricks_state *now = state;
    if (now->dealt < game->players * game->cards)
        return PLAYER_CHANCE;
    return now->played == now->dealt ? PLAYER_NONE : (now->leader + now->played) % game->players;
}

/* The cards that are neither played nor in a hand. In an observation, those are all the unseen. */
static uint32_t deck_of(const struct tricks *game, const struct tricks_state *now)
{
    uint32_t deck = (1U << (game->players * game->cards + UNDEALT)) - 1;
    for (int seat = 0; seat < game->players; seat++)
        deck &= ~now->hands[seat];
    for (int i = 0; i < now->played; i++)
        deck &= ~(1U << now->plays[i]);
    return deck;
}

static int list_cards(uint32_t cards, move_t *moves)
{
    int count = 0;
    for (; cards; cards &= cards - 1)
        moves[count++] = (move_t)__builtin_ctz(cards);
    return count;
}

static int tricks_legal(const void *rules, const void *state, move_t *moves)
{
    const struct tricks_state *now = state;
    int player = tricks_player(rules, state);
    return list_cards(player < 0 ? deck_of(rules, now) : now->hands[player], moves);
}

static int tricks_apply(const void *rules, void *state, move_t move)
{
    const struct tricks *game = rules;
    struct tricks_state *now = state;
    int player = tricks_player(rules, state);
    if (player < 0) {
        now->hands[now->dealt++ % game->players] |= 1U << move;
        return tricks_player(rules, state);
    }
    now->hands[player] &= ~(1U << move);
    now->plays[now->played++] = (uint8_t)move;
    if (now->played % game->players == 0) {
        const uint8_t *trick = now->plays + now->played - game->players;
        int best = 0;
        for (int i = 1; i < game->players; i++)
            best = trick[i] > trick[best] ? i : best;
        now->leader = (now->leader + best) % game->players;
        now->taken[now->leader]++;
    }
    return tricks_player(rules, state);
}

static void tricks_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    for (int seat = 0; seat < ((const struct tricks *)rules)->players; seat++)
        payoffs[seat] = ((const struct tricks_state *)state)->taken[seat];
}

static uint64_t tricks_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct tricks_state));
}

/* It prints observations too, in which the other hands are empty. */
static void tricks_print(const void *rules, const void *state, FILE *out)
{
    const struct tricks *game = rules;
    const struct tricks_state *now = state;
    for (int seat = 0; seat < game->players; seat++) {
        fprintf(out, "Player %d has taken %d%s", seat + 1, now->taken[seat],
                now->hands[seat] ? ", and holds" : "");
        for (uint32_t hand = now->hands[seat]; hand; hand &= hand - 1)
            fprintf(out, " %d", 1 + __builtin_ctz(hand));
        fputc('\n', out);
    }
    fputs("Played:", out);
    for (int i = 0; i < now->played; i++)
        fprintf(out, " %d%s", 1 + now->plays[i], (i + 1) % game->players ? "" : ";");
    fputc('\n', out);
}

static void tricks_move_text(const void *rules, const void *state, move_t move,
                             char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", 1 + move);
}

/* What is hidden. Agents and people get no more than this leaves. */
static void tricks_observe(const void *rules, void *state, int seat)
{
    struct tricks_state *now = state;
    for (int other = 0; other < ((const struct tricks *)rules)->players; other++)
        if (other != seat)
            now->hands[other] = 0;
}

/* Deals the other hands anew, from the cards that the seat has not seen. */
static void tricks_resample(const void *rules, void *state, int seat, struct rng *rng)
{
    const struct tricks *game = rules;
    struct tricks_state *now = state;
    move_t unseen[MOST_PLAYERS * MOST_CARDS + UNDEALT] = {0};
    int count = list_cards(deck_of(game, now), unseen);
    for (int turn = now->played; turn < now->dealt; turn++) {
        int holder = (now->leader + turn) % game->players;
        if (holder == seat)
            continue;
        uint32_t index = rng_below(rng, (uint32_t)count--);
        now->hands[holder] |= 1U << unseen[index];
        unseen[index] = unseen[count];
    }
}

/* Optional: a seat sees every card that is played, and those that it is dealt. */
static bool tricks_sees(const void *rules, const void *state, move_t move, int seat)
{
    (void)move;
    const struct tricks_state *now = state;
    return tricks_player(rules, state) != PLAYER_CHANCE ||
           now->dealt % ((const struct tricks *)rules)->players == seat;
}

static bool tricks_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps more = {MORE_STEPS, .payoffs = tricks_payoffs,
                                           .observe = tricks_observe, .resample = tricks_resample,
                                           .sees = tricks_sees};
    const struct tricks *game = variant->options;
    variant->rules = game;
    variant->state_size = sizeof(struct tricks_state);
    variant->max_moves = game->players * game->cards + UNDEALT;
    variant->players = game->players;
    variant->has_chance = true;
    variant->has_stakes = true;
    variant->payoff_range =
        (struct payoff_range){0, game->cards, (double)game->cards / game->players};
    variant->more = &more;
    variant->steps = (struct game_steps){.start = tricks_start,
                                         .player = tricks_player,
                                         .legal = tricks_legal,
                                         .apply = tricks_apply,
                                         .hash = tricks_hash,
                                         .print = tricks_print,
                                         .move_text = tricks_move_text};
    return true;
}

static const struct game tricks_game = {
    .about = {.name = "tricks",
              .help = "play a card from a hidden hand; the highest takes the trick",
              .revision = 1,
              ABOUT_PARAMS(struct tricks, tricks_params)},
    .open = tricks_open,
};

static const struct game *const games[] = {&tricks_game};

MARATHON_PLUGIN(PLUGIN_GAMES(games));
