/* One hand of Hearts: pass three cards, then avoid the tricks that hold hearts or the queen of
 * spades, or else take them all. */
#include "engines/games/hearts/hearts.h"

/* A move is a card. Chance's move for a direction is DECK + direction. */
enum { QUEEN_POINTS = 13, ALL_POINTS = RANKS + QUEEN_POINTS };

#define CLUBS (((uint64_t)1 << RANKS) - 1)
#define HEARTS (CLUBS << 2 * RANKS)
#define QUEEN_OF_SPADES ((uint64_t)1 << (3 * RANKS + 10))
#define PENALTIES (HEARTS | QUEEN_OF_SPADES)

static const char *const direction_names[SEATS] = {"none", "left", "across", "right"};

static inline uint64_t suit_of(int card)
{
    return CLUBS << (unsigned)card / RANKS * RANKS;
}

static void hearts_start(const void *rules, void *state)
{
    (void)rules;
    *(struct hearts_state *)state = (struct hearts_state){.player = PLAYER_CHANCE};
}

static int hearts_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct hearts_state *)state)->player;
}

static inline uint64_t undealt(const struct hearts_state *now)
{
    return ALL_CARDS & ~(now->hands[0] | now->hands[1] | now->hands[2] | now->hands[3]);
}

/* A seat must play from the first of these sets that its hand meets, or else any card. */
struct duty {
    uint64_t first, second;
};

static inline struct duty duty_of(const struct hearts_state *now)
{
    int place = now->count % SEATS;
    if (place == 0)
        return (struct duty){now->count == 0 ? TWO_OF_CLUBS
                             : now->broken   ? ALL_CARDS
                                             : ~HEARTS,
                             ALL_CARDS};
    return (struct duty){suit_of(now->plays[now->count - place]),
                         now->count < SEATS ? ~PENALTIES : ALL_CARDS};
}

static inline uint64_t allowed(uint64_t hand, struct duty duty)
{
    uint64_t rest = hand & duty.second ? hand & duty.second : hand;
    return hand & duty.first ? hand & duty.first : rest;
}

static uint64_t choices_of(const struct hearts_state *now)
{
    switch (now->phase) {
    case PHASE_DIRECTION:
        return cards_first(SEATS) << DECK;
    case PHASE_DEAL:
        return undealt(now);
    case PHASE_PASS:
        return now->hands[now->player];
    default:
        return allowed(now->hands[now->player], duty_of(now));
    }
}

static int hearts_legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    return cards_list(choices_of(state), 0, moves);
}

static int begin_play(struct hearts_state *now)
{
    now->phase = PHASE_PLAY;
    now->count = 0;
    for (int seat = 0; seat < SEATS; seat++)
        now->hands[seat_after(seat, now->direction)] |= now->passed[seat];
    for (int seat = 0; seat < SEATS; seat++)
        if (now->hands[seat] & TWO_OF_CLUBS)
            now->player = seat;
        else
            now->barred[seat] = TWO_OF_CLUBS;
    return now->player;
}

static int end_deal(struct hearts_state *now)
{
    if (now->direction == 0)
        return begin_play(now);
    now->phase = PHASE_PASS;
    now->count = 0;
    return now->player = 0;
}

static inline int points_in(uint64_t cards)
{
    return word_count(cards & HEARTS) + QUEEN_POINTS * ((cards & QUEEN_OF_SPADES) != 0);
}

static inline int highest(uint64_t cards)
{
    return 63 - __builtin_clzll(cards);
}

static int play(struct hearts_state *now, int card)
{
    int seat = now->player;
    uint64_t bit = cards_one(card);
    struct duty duty = duty_of(now);
    if (!(bit & duty.first))
        now->barred[seat] |= (duty.first | (bit & duty.second ? 0 : duty.second)) & ALL_CARDS;
    now->hands[seat] ^= bit;
    now->played[seat] |= bit;
    now->broken |= (bit & PENALTIES) != 0;
    now->plays[now->count++] = (uint8_t)card;
    if (now->count % SEATS)
        return now->player = seat_after(seat, 1);
    const uint8_t *plays = now->plays + now->count - SEATS;
    uint64_t trick = cards_one(plays[0]) | cards_one(plays[1]) | cards_one(plays[2]) | bit;
    int best = highest(trick & suit_of(plays[0]));
    int winner = 0;
    for (int other = 1; other < SEATS; other++)
        winner += other * (int)(now->played[other] >> best & 1);
    now->points[winner] += points_in(trick);
    return now->player = now->count < DECK ? winner : PLAYER_NONE;
}

static int hearts_apply(const void *rules, void *state, move_t move)
{
    (void)rules;
    struct hearts_state *now = state;
    switch (now->phase) {
    case PHASE_DIRECTION:
        now->direction = (uint8_t)(move - DECK);
        now->phase = PHASE_DEAL;
        return PLAYER_CHANCE;
    case PHASE_DEAL:
        now->hands[now->count++ % SEATS] |= cards_one((int)move);
        return now->count < DECK ? PLAYER_CHANCE : end_deal(now);
    case PHASE_PASS:
        now->hands[now->player] ^= cards_one((int)move);
        now->passed[now->player] |= cards_one((int)move);
        if (++now->count == SEATS * PASS_SIZE)
            return begin_play(now);
        return now->player = now->count / PASS_SIZE;
    default:
        return play(now, (int)move);
    }
}

static void deal_at_random(struct hearts_state *now, uint64_t *dice)
{
    move_t deck[DECK] = {0};
    for (uint32_t left = (uint32_t)cards_list(undealt(now), 0, deck); left > 0; left--)
        now->hands[(DECK - left) % SEATS] |= cards_one(cards_take(deck, left, dice));
    end_deal(now);
}

/* Plays whole tricks after the first, and keeps up only the hands and the points. The three cards
 * that follow a lead do not wait for each other. */
static void play_tricks_at_random(struct hearts_state *now, uint64_t dice)
{
    uint64_t *hands = now->hands;
    uint64_t leads = now->broken ? ALL_CARDS : ~HEARTS;
    int leader = now->player;
    for (int count = now->count; count < DECK; count += SEATS) {
        uint64_t hand = hands[leader];
        uint64_t trick = word_draw(hand & leads ? hand & leads : hand, &dice);
        uint64_t suit = suit_of(__builtin_ctzll(trick));
        uint64_t best = trick * SEATS + (unsigned)leader;
        hands[leader] ^= trick;
#pragma GCC unroll 3
        for (int place = 1; place < SEATS; place++) {
            int seat = seat_after(leader, place);
            hand = hands[seat];
            uint64_t card = word_draw(hand & (suit | -(uint64_t) !(hand & suit)), &dice);
            uint64_t claim = (card & suit) * SEATS + (unsigned)seat;
            best = claim > best ? claim : best;
            hands[seat] ^= card;
            trick |= card;
        }
        leader = (int)(best % SEATS);
        now->points[leader] += points_in(trick);
        leads |= -(uint64_t)((trick & PENALTIES) != 0);
    }
}

static int hearts_finish(const void *rules, void *state, struct rng *rng)
{
    struct hearts_state *now = state;
    uint64_t dice = dice_seeded(rng_next(rng));
    while (now->phase != PHASE_PLAY || now->count == 0 || now->count % SEATS)
        if (now->phase == PHASE_DEAL)
            deal_at_random(now, &dice);
        else
            hearts_apply(rules, now, (move_t)__builtin_ctzll(word_draw(choices_of(now), &dice)));
    play_tricks_at_random(now, dice);
    return PLAYER_NONE;
}

/* The points that count against each seat, as a loss. Whoever takes all gives them to the rest. */
static void hearts_score(const void *rules, const void *state, double *points)
{
    (void)rules;
    const uint8_t *taken = ((const struct hearts_state *)state)->points;
    bool is_moon = memchr(taken, ALL_POINTS, SEATS);
    for (int seat = 0; seat < SEATS; seat++)
        points[seat] = is_moon ? taken[seat] - ALL_POINTS : -taken[seat];
}

static void hearts_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    hearts_score(rules, state, payoffs);
    for (int seat = 0; seat < SEATS; seat++)
        payoffs[seat] += ALL_POINTS;
}

static uint64_t hearts_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct hearts_state));
}

static void hearts_move_text(const void *rules, const void *state, move_t move,
                             char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    if (move < DECK)
        snprintf(out, MOVE_TEXT_SIZE, "%c%c", "23456789TJQKA"[move % RANKS], "cdhs"[move / RANKS]);
    else
        snprintf(out, MOVE_TEXT_SIZE, "%s", direction_names[move - DECK]);
}

static void print_card(int card, FILE *out)
{
    char text[MOVE_TEXT_SIZE];
    hearts_move_text(NULL, NULL, (move_t)card, text);
    fprintf(out, " %s", text);
}

static void print_cards(uint64_t cards, FILE *out)
{
    for (; cards; cards &= cards - 1)
        print_card(__builtin_ctzll(cards), out);
}

/* A column for each trick, in which a star marks the lead. */
static void print_tricks(const struct hearts_state *now, FILE *out)
{
    for (int seat = 0; seat < SEATS; seat++) {
        fprintf(out, "%-7s%2d points ", kit_seat_name(seat), now->points[seat]);
        for (int i = 0; i < now->count; i++) {
            if (!(now->played[seat] >> now->plays[i] & 1))
                continue;
            char text[MOVE_TEXT_SIZE];
            hearts_move_text(NULL, NULL, now->plays[i], text);
            fprintf(out, " %c%s", i % SEATS ? ' ' : '*', text);
        }
        fputc('\n', out);
    }
}

static void hearts_print(const void *rules, const void *state, FILE *out)
{
    const struct hearts_state *now = state;
    if (now->phase != PHASE_DIRECTION)
        fprintf(out, "Passing: %s\n", direction_names[now->direction]);
    for (int seat = 0; seat < SEATS; seat++) {
        if (!now->passed[seat])
            continue;
        fprintf(out, "%-7spasses", kit_seat_name(seat));
        print_cards(now->passed[seat], out);
        fputc('\n', out);
    }
    if (now->phase == PHASE_PLAY)
        print_tricks(now, out);
    for (int seat = 0; seat < SEATS; seat++) {
        if (!now->hands[seat])
            continue;
        fprintf(out, "%-7sholds", kit_seat_name(seat));
        print_cards(now->hands[seat], out);
        fputc('\n', out);
    }
    kit_print_table_status(rules, state, now->player, SEATS, hearts_payoffs, out);
}

static const char *const *hearts_ending_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"points shared", "moon shot", NULL};
    return names;
}

static int hearts_named_ending(const void *rules, const void *state)
{
    (void)rules;
    return memchr(((const struct hearts_state *)state)->points, ALL_POINTS, SEATS) != NULL;
}

static bool hearts_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps more = {CARDS_MORE_STEPS(hearts), .payoffs = hearts_payoffs,
                                           KIT_ENDINGS(hearts)};
    variant->steps = (struct game_steps){CARDS_STEPS(hearts), .score = hearts_score};
    variant->more = &more;
    variant->state_size = sizeof(struct hearts_state);
    variant->max_moves = DECK;
    variant->players = SEATS;
    variant->has_chance = variant->has_stakes = true;
    variant->payoff_range = (struct payoff_range){0, ALL_POINTS, ALL_POINTS * (1 - 1.0 / SEATS)};
    variant->score_scale = ALL_POINTS;
    variant->move_range = DECK;
    return true;
}

const struct game hearts_game = {
    .about = {.name = "hearts",
              .help =
                  "Hearts: one hand for four, in which hearts and the queen of spades cost points",
              .revision = 1},
    .open = hearts_open,
};
