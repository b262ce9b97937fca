/* Leduc hold'em: an ante of one chip, a card each, a round of betting, a card on the table, and a
 * second round. A pair beats a high card. */
#include "engines/games/cards.h"

#include <strings.h>

/* Chance's move for a card is MOVE_CARDS + card, and a card is SUITS * rank + suit. */
enum { MOVE_FOLD, MOVE_CALL, MOVE_RAISE, MOVE_CARDS };
enum { SUITS = 2, MOST_CARDS = SUITS * (MAX_SEATS + 1), ROUNDS = 2, MOST_RAISES = 2 };
enum { ANTE = 1, FIRST_RAISE = 2, SECOND_RAISE = 4, ACTION_BITS = 2 };
enum { MOST_PAID = ANTE + MOST_RAISES * (FIRST_RAISE + SECOND_RAISE) };

static const char *const action_names[] = {"fold", "call", "raise"};

struct leduc {
    int players;
};

static const struct param leduc_params[] = {
    PARAM_INT(struct leduc, players, 2, 2, MAX_SEATS, "seats at the table"),
};

/* Apart from the arrays, so that a playout can hold it in registers. */
struct betting {
    int player;
    unsigned deck; /* the cards that are not known to be dealt */
    int dealt, round;
    unsigned in; /* a bit for each seat that has not folded */
    int level;   /* what a seat must have paid to stay in */
    int raises;
    int due;  /* the seats that have yet to act in this round */
    int left; /* the seats that are in */
};

struct leduc_state {
    uint64_t actions[ROUNDS]; /* each move plus 1, the newest in the lowest bits */
    struct betting betting;
    int16_t cards[MAX_SEATS];
    uint8_t paid[MAX_SEATS];
    int table;
};

static void leduc_start(const void *rules, void *state)
{
    int players = ((const struct leduc *)rules)->players;
    struct leduc_state *now = state;
    *now = (struct leduc_state){.table = CARD_UNKNOWN};
    now->betting = (struct betting){.player = PLAYER_CHANCE,
                                    .deck = cards_first(SUITS * (players + 1)),
                                    .in = cards_first(players),
                                    .level = ANTE,
                                    .left = players};
    memset(now->cards, CARD_UNKNOWN, sizeof now->cards);
    memset(now->paid, ANTE, (size_t)players);
}

static inline int leduc_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct leduc_state *)state)->betting.player;
}

/* A seat's legal moves lie next to each other. After a raise, whoever moves faces it. */
static inline move_t first_action(const struct betting *betting)
{
    return betting->raises ? MOVE_FOLD : MOVE_CALL;
}

static inline uint32_t action_count(const struct betting *betting)
{
    return MOVE_RAISE + (betting->raises < MOST_RAISES) - first_action(betting);
}

static inline int leduc_legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    const struct betting *betting = &((const struct leduc_state *)state)->betting;
    if (betting->player == PLAYER_CHANCE)
        return cards_list(betting->deck, MOVE_CARDS, moves);
    for (move_t i = 0; i < MOVE_CARDS; i++)
        moves[i] = first_action(betting) + i;
    return (int)action_count(betting);
}

static inline int next_in(unsigned in, int seat)
{
    return __builtin_ctz((in | in << MAX_SEATS) & ~1U << seat) % MAX_SEATS;
}

PLAYOUT_INLINE int deal(const struct leduc *leduc, struct leduc_state *now, struct betting *betting,
                        int card)
{
    betting->deck &= ~cards_one(card);
    if (betting->round)
        now->table = card;
    else
        now->cards[betting->dealt++] = (int16_t)card;
    if (betting->dealt < leduc->players)
        return PLAYER_CHANCE;
    betting->due = betting->left;
    return betting->player = __builtin_ctz(betting->in);
}

/* Sums in place of branches, since a random move cannot be predicted. */
PLAYOUT_INLINE int act(uint8_t *paid, struct betting *betting, move_t move)
{
    int seat = betting->player;
    int folds = move == MOVE_FOLD;
    int raises = move == MOVE_RAISE;
    betting->raises += raises;
    betting->level += raises * (betting->round ? SECOND_RAISE : FIRST_RAISE);
    paid[seat] += !folds * (betting->level - paid[seat]);
    betting->in ^= (unsigned)folds << seat;
    betting->left -= folds;
    betting->due += raises * (betting->left - betting->due) - 1;
    if (betting->due > 0)
        return betting->player = next_in(betting->in, seat);
    if (betting->left == 1 || betting->round == ROUNDS - 1)
        return betting->player = PLAYER_NONE;
    betting->round++;
    betting->raises = 0;
    return betting->player = PLAYER_CHANCE;
}

static int leduc_apply(const void *rules, void *state, move_t move)
{
    struct leduc_state *now = state;
    if (move >= MOVE_CARDS)
        return deal(rules, now, &now->betting, (int)move - MOVE_CARDS);
    uint64_t *actions = &now->actions[now->betting.round];
    *actions = *actions << ACTION_BITS | (move + 1);
    return act(now->paid, &now->betting, move);
}

static int leduc_finish(const void *rules, void *state, struct rng *rng)
{
    struct leduc_state *now = state;
    struct betting betting = now->betting;
    uint64_t dice = dice_seeded(rng_next(rng));
    move_t deck[MOST_CARDS] = {0};
    uint32_t size = (uint32_t)cards_list(betting.deck, 0, deck);
    while (betting.player != PLAYER_NONE) {
        while (betting.player == PLAYER_CHANCE)
            deal(rules, now, &betting, cards_take(deck, size--, &dice));
        while (betting.player >= 0)
            act(now->paid, &betting,
                first_action(&betting) + dice_roll(&dice, action_count(&betting)));
    }
    now->betting.in = betting.in;
    return PLAYER_NONE;
}

/* 0 for a seat that has folded. */
static inline int strength(const struct leduc_state *now, int seat)
{
    int rank = now->cards[seat] / SUITS;
    return (now->betting.in >> seat & 1) * (1 + rank + MOST_CARDS * (rank == now->table / SUITS));
}

static void leduc_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    int players = ((const struct leduc *)rules)->players;
    const struct leduc_state *now = state;
    int strengths[MAX_SEATS];
    int best = 0, pot = 0, winners = 0;
    for (int seat = 0; seat < players; seat++) {
        strengths[seat] = strength(now, seat);
        best = strengths[seat] > best ? strengths[seat] : best;
        pot += now->paid[seat];
    }
    for (int seat = 0; seat < players; seat++)
        winners += strengths[seat] == best;
    for (int seat = 0; seat < players; seat++)
        payoffs[seat] = (double)(pot & -(strengths[seat] == best)) / winners - now->paid[seat];
}

static uint64_t leduc_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct leduc_state));
}

static const char *name_of(const struct leduc *leduc, int card, char out[MOVE_TEXT_SIZE])
{
    if (card == CARD_UNKNOWN)
        snprintf(out, MOVE_TEXT_SIZE, "??");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c%c", cards_poker_rank(card / SUITS, leduc->players + 1),
                 "hs"[card % SUITS]);
    return out;
}

static void print_round(uint64_t actions, int round, FILE *out)
{
    if (!actions)
        return;
    fprintf(out, "Round %d:", round + 1);
    for (int i = (63 - __builtin_clzll(actions)) / ACTION_BITS; i >= 0; i--)
        fprintf(out, " %s", action_names[(actions >> ACTION_BITS * i) % (1 << ACTION_BITS) - 1]);
    fputc('\n', out);
}

static void leduc_print(const void *rules, const void *state, FILE *out)
{
    const struct leduc *leduc = rules;
    const struct leduc_state *now = state;
    char name[MOVE_TEXT_SIZE];
    for (int seat = 0; seat < leduc->players; seat++)
        fprintf(out, "%-8s %s  has paid %d%s\n", kit_seat_name(seat),
                name_of(leduc, now->cards[seat], name), now->paid[seat],
                now->betting.in >> seat & 1 ? "" : ", and folded");
    if (now->table != CARD_UNKNOWN)
        fprintf(out, "%-8s %s\n", "Table", name_of(leduc, now->table, name));
    for (int round = 0; round < ROUNDS; round++)
        print_round(now->actions[round], round, out);
    kit_print_table_status(rules, state, now->betting.player, leduc->players, leduc_payoffs, out);
}

static void leduc_move_text(const void *rules, const void *state, move_t move,
                            char out[MOVE_TEXT_SIZE])
{
    (void)state;
    if (move < MOVE_CARDS)
        snprintf(out, MOVE_TEXT_SIZE, "%s", action_names[move]);
    else
        name_of(rules, (int)move - MOVE_CARDS, out);
}

static bool leduc_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    (void)rules;
    *out = strcasecmp(text, "bet") == 0 ? MOVE_RAISE : MOVE_CALL;
    return ((const struct leduc_state *)state)->betting.raises == 0 &&
           (*out == MOVE_RAISE || strcasecmp(text, "check") == 0);
}

static void leduc_observe(const void *rules, void *state, int seat)
{
    (void)rules;
    struct leduc_state *now = state;
    for (int other = 0; other < now->betting.dealt; other++) {
        if (other != seat) {
            now->betting.deck |= cards_one(now->cards[other]);
            now->cards[other] = CARD_UNKNOWN;
        }
    }
}

static void leduc_resample(const void *rules, void *state, int seat, struct rng *rng)
{
    (void)rules;
    struct leduc_state *now = state;
    uint64_t deck = now->betting.deck;
    for (int other = 0; other < now->betting.dealt; other++)
        if (other != seat)
            now->cards[other] = (int16_t)cards_draw(&deck, rng);
    now->betting.deck = (uint32_t)deck;
}

static bool leduc_sees(const void *rules, const void *state, move_t move, int seat)
{
    (void)rules;
    const struct leduc_state *now = state;
    return move < MOVE_CARDS || now->betting.round || now->betting.dealt == seat;
}

static const char *const *leduc_ending_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"showdown", "all others fold", NULL};
    return names;
}

static int leduc_named_ending(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct leduc_state *)state)->betting.left == 1;
}

static const char *const *leduc_move_kind_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"check", "bet", "fold", "call", "raise", NULL};
    return names;
}

static uint32_t leduc_move_kinds(const void *rules, const void *state, move_t move)
{
    (void)rules;
    bool faces_bet = ((const struct leduc_state *)state)->betting.raises > 0;
    return 1U << (faces_bet ? 2 + move : move - MOVE_CALL);
}

static bool leduc_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps more = {CARDS_MORE_STEPS(leduc), .payoffs = leduc_payoffs,
                                           KIT_ENDINGS(leduc), KIT_MOVE_KINDS(leduc)};
    const struct leduc *leduc = variant->options;
    variant->rules = leduc;
    variant->steps = (struct game_steps){CARDS_STEPS(leduc), .move_parse = leduc_move_parse};
    variant->more = &more;
    variant->state_size = sizeof(struct leduc_state);
    variant->max_moves = SUITS * (leduc->players + 1);
    variant->players = leduc->players;
    variant->has_chance = variant->has_stakes = true;
    variant->payoff_range = (struct payoff_range){-MOST_PAID, MOST_PAID * (leduc->players - 1), 0};
    variant->move_range = MOVE_CARDS;
    return true;
}

const struct game leduc_game = {
    .about = {.name = "leduc",
              .help = "Leduc hold'em: a card each, one on the table, and two rounds of betting",
              .revision = 1,
              ABOUT_PARAMS(struct leduc, leduc_params)},
    .open = leduc_open,
};
