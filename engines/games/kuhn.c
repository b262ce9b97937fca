/* Kuhn poker: an ante of one chip, one card each from a deck with one to spare, and one round in
 * which one more chip may be bet. */
#include "engines/games/cards.h"

#include <strings.h>

/* Chance's move for a card is MOVE_CARDS + card. */
enum { MOVE_PASS, MOVE_BET, MOVE_CARDS, MOST_CARDS = MAX_SEATS + 1 };

struct kuhn {
    int players;
};

static const struct param kuhn_params[] = {
    PARAM_INT(struct kuhn, players, 2, 2, MAX_SEATS, "seats at the table"),
};

struct kuhn_state {
    int16_t cards[MAX_SEATS];
    uint8_t dealt;
    uint8_t acted;   /* the players' moves so far */
    uint8_t last;    /* their number when the hand ends: a bet gives everyone else another say */
    uint8_t bettors; /* a bit for each seat */
    int16_t player;
};

static void kuhn_start(const void *rules, void *state)
{
    struct kuhn_state *now = state;
    *now =
        (struct kuhn_state){.last = ((const struct kuhn *)rules)->players, .player = PLAYER_CHANCE};
    memset(now->cards, CARD_UNKNOWN, sizeof now->cards);
}

static inline int kuhn_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct kuhn_state *)state)->player;
}

/* The cards that no seat is known to hold. */
static inline uint64_t deck_of(const struct kuhn *kuhn, const struct kuhn_state *now)
{
    uint64_t deck = cards_first(kuhn->players + 1);
    for (int seat = 0; seat < now->dealt; seat++)
        if (now->cards[seat] >= 0)
            deck ^= cards_one(now->cards[seat]);
    return deck;
}

static inline int kuhn_legal(const void *rules, const void *state, move_t *moves)
{
    const struct kuhn_state *now = state;
    if (now->player == PLAYER_CHANCE)
        return cards_list(deck_of(rules, now), MOVE_CARDS, moves);
    moves[0] = MOVE_PASS;
    moves[1] = MOVE_BET;
    return 2;
}

static inline int kuhn_apply(const void *rules, void *state, move_t move)
{
    const struct kuhn *kuhn = rules;
    struct kuhn_state *now = state;
    if (now->player < 0) {
        now->cards[now->dealt++] = (int16_t)(move - MOVE_CARDS);
        return now->player = now->dealt < kuhn->players ? PLAYER_CHANCE : 0;
    }
    if (move == MOVE_BET) {
        now->last += now->bettors ? 0 : now->player;
        now->bettors |= 1 << now->player;
    }
    if (++now->acted == now->last)
        return now->player = PLAYER_NONE;
    return now->player = (int16_t)kit_next_seat(now->player, kuhn->players);
}

static void kuhn_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    const struct kuhn *kuhn = rules;
    const struct kuhn_state *now = state;
    int winner = 0;
    int best = CARD_UNKNOWN;
    for (int seat = 0; seat < kuhn->players; seat++) {
        int bet = now->bettors >> seat & 1;
        payoffs[seat] = -1 - bet;
        if ((bet || !now->bettors) && now->cards[seat] > best) {
            best = now->cards[seat];
            winner = seat;
        }
    }
    payoffs[winner] += kuhn->players + word_count(now->bettors);
}

static uint64_t kuhn_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct kuhn_state));
}

static char letter_of(const struct kuhn *kuhn, int card)
{
    return card == CARD_UNKNOWN ? '?' : cards_poker_rank(card, kuhn->players + 1);
}

static void kuhn_print(const void *rules, const void *state, FILE *out)
{
    const struct kuhn *kuhn = rules;
    const struct kuhn_state *now = state;
    int first_bet = now->bettors ? now->last - kuhn->players : now->last;
    for (int seat = 0; seat < kuhn->players; seat++) {
        fprintf(out, "%-8s %c ", kit_seat_name(seat), letter_of(kuhn, now->cards[seat]));
        for (int turn = seat; turn < now->acted; turn += kuhn->players)
            fputs(turn >= first_bet && (now->bettors >> seat & 1) ? " bet" : " pass", out);
        fputc('\n', out);
    }
    fprintf(out, "Pot: %d\n", kuhn->players + word_count(now->bettors));
    kit_print_table_status(rules, state, now->player, kuhn->players, kuhn_payoffs, out);
}

static void kuhn_move_text(const void *rules, const void *state, move_t move,
                           char out[MOVE_TEXT_SIZE])
{
    (void)state;
    if (move < MOVE_CARDS)
        snprintf(out, MOVE_TEXT_SIZE, "%s", move == MOVE_PASS ? "pass" : "bet");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c", letter_of(rules, (int)move - MOVE_CARDS));
}

static bool kuhn_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    (void)rules;
    bool faces_bet = ((const struct kuhn_state *)state)->bettors;
    *out = faces_bet && strcasecmp(text, "call") == 0 ? MOVE_BET : MOVE_PASS;
    return *out == MOVE_BET || strcasecmp(text, faces_bet ? "fold" : "check") == 0;
}

static void kuhn_observe(const void *rules, void *state, int seat)
{
    (void)rules;
    struct kuhn_state *now = state;
    int16_t own = now->cards[seat];
    memset(now->cards, CARD_UNKNOWN, sizeof now->cards);
    now->cards[seat] = own;
}

static void kuhn_resample(const void *rules, void *state, int seat, struct rng *rng)
{
    struct kuhn_state *now = state;
    uint64_t deck = deck_of(rules, now);
    for (int other = 0; other < now->dealt; other++)
        if (other != seat)
            now->cards[other] = (int16_t)cards_draw(&deck, rng);
}

static bool kuhn_sees(const void *rules, const void *state, move_t move, int seat)
{
    (void)rules;
    return move < MOVE_CARDS || ((const struct kuhn_state *)state)->dealt == seat;
}

static int kuhn_finish(const void *rules, void *state, struct rng *rng)
{
    move_t moves[MOST_CARDS] = {0};
    return playout_loop_finish(KIT_FINISH_LOOP(kuhn), rules, state, moves, rng);
}

static const char *const *kuhn_ending_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"showdown", "all others fold", NULL};
    return names;
}

static int kuhn_named_ending(const void *rules, const void *state)
{
    (void)rules;
    return word_count(((const struct kuhn_state *)state)->bettors) == 1;
}

static const char *const *kuhn_move_kind_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"check", "bet", "fold", "call", NULL};
    return names;
}

static uint32_t kuhn_move_kinds(const void *rules, const void *state, move_t move)
{
    (void)rules;
    return 1U << (((const struct kuhn_state *)state)->bettors ? 2 + move : move);
}

static bool kuhn_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps more = {CARDS_MORE_STEPS(kuhn), .payoffs = kuhn_payoffs,
                                           KIT_ENDINGS(kuhn), KIT_MOVE_KINDS(kuhn)};
    const struct kuhn *kuhn = variant->options;
    variant->rules = kuhn;
    variant->steps = (struct game_steps){CARDS_STEPS(kuhn), .move_parse = kuhn_move_parse};
    variant->more = &more;
    variant->state_size = sizeof(struct kuhn_state);
    variant->max_moves = kuhn->players + 1;
    variant->players = kuhn->players;
    variant->has_chance = variant->has_stakes = true;
    variant->payoff_range = (struct payoff_range){-2, 2 * (kuhn->players - 1), 0};
    variant->move_range = MOVE_CARDS;
    return true;
}

const struct game kuhn_game = {
    .about = {.name = "kuhn",
              .help = "Kuhn poker: one card each, and one chip to bet",
              .revision = 1,
              ABOUT_PARAMS(struct kuhn, kuhn_params)},
    .open = kuhn_open,
};
