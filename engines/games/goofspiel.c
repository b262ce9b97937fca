/* Goofspiel: a prize is turned up, and all bid a card for it at once. The highest bid takes it, and
 * a tie discards it. Seats bid in turn here, blind to the bids of the round. */
#include "engines/games/cards.h"

/* A move is a card, from 0, which is worth one more than that. */
enum { MOST_CARDS = 32 };

struct goofspiel {
    int players, cards;
};

static const struct param goofspiel_params[] = {
    PARAM_INT(struct goofspiel, players, 2, 2, MAX_SEATS, "seats at the table"),
    PARAM_INT(struct goofspiel, cards, 13, 2, MOST_CARDS, "cards in each hand, and prizes"),
};

struct goofspiel_state {
    uint32_t prizes, hands[MAX_SEATS]; /* a bid stays in its hand until the round ends */
    uint16_t points[MAX_SEATS];
    uint16_t round;
    int16_t player;
    uint8_t record[]; /* for each round the prize, then each seat's bid: its worth, or 0 */
};

static inline size_t round_at(const struct goofspiel *game, int round)
{
    return (size_t)round * (size_t)(game->players + 1);
}

static inline size_t size_of(const struct goofspiel *game)
{
    return sizeof(struct goofspiel_state) + round_at(game, game->cards);
}

static void goofspiel_start(const void *rules, void *state)
{
    const struct goofspiel *game = rules;
    struct goofspiel_state *now = state;
    memset(state, 0, size_of(game));
    now->prizes = (uint32_t)cards_first(game->cards);
    for (int seat = 0; seat < game->players; seat++)
        now->hands[seat] = now->prizes;
    now->player = PLAYER_CHANCE;
}

static inline int goofspiel_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct goofspiel_state *)state)->player;
}

static inline uint32_t choices_of(const struct goofspiel_state *now)
{
    return now->player == PLAYER_CHANCE ? now->prizes : now->hands[now->player];
}

static int goofspiel_legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    return cards_list(choices_of(state), 0, moves);
}

static void end_round(const struct goofspiel *game, struct goofspiel_state *now)
{
    const uint8_t *round = now->record + round_at(game, now->round++);
    int highest = 0, winner = 0, prize = 0;
    for (int seat = 0; seat < game->players; seat++) {
        int bid = round[1 + seat];
        now->hands[seat] &= ~cards_one(bid - 1);
        prize = bid > highest ? round[0] : bid == highest ? 0 : prize;
        winner = bid > highest ? seat : winner;
        highest = bid > highest ? bid : highest;
    }
    now->points[winner] += prize;
}

static inline int goofspiel_apply(const void *rules, void *state, move_t move)
{
    const struct goofspiel *game = rules;
    struct goofspiel_state *now = state;
    now->record[round_at(game, now->round) + 1 + now->player] = (uint8_t)(move + 1);
    if (now->player == PLAYER_CHANCE)
        now->prizes &= ~cards_one((int)move);
    if (++now->player < game->players)
        return now->player;
    end_round(game, now);
    if (now->round < game->cards - 1)
        return now->player = PLAYER_CHANCE;
    /* The last round leaves no choice. */
    uint8_t *last = now->record + round_at(game, now->round);
    last[0] = (uint8_t)__builtin_ffs((int)now->prizes);
    for (int seat = 0; seat < game->players; seat++)
        last[1 + seat] = (uint8_t)__builtin_ffs((int)now->hands[seat]);
    now->prizes = 0;
    end_round(game, now);
    return now->player = PLAYER_NONE;
}

static int goofspiel_finish(const void *rules, void *state, struct rng *rng)
{
    uint64_t dice = dice_seeded(rng_next(rng));
    int player = goofspiel_player(rules, state);
    while (player != PLAYER_NONE)
        player = goofspiel_apply(rules, state,
                                 (move_t)__builtin_ctzll(word_draw(choices_of(state), &dice)));
    return player;
}

static int goofspiel_outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct goofspiel_state *now = state;
    return kit_sign(now->points[0] - now->points[1]);
}

static int goofspiel_playout(const void *rules, const void *state, struct rng *rng)
{
    uint32_t scratch[(sizeof(struct goofspiel_state) + (size_t)3 * MOST_CARDS) / sizeof(uint32_t)];
    struct goofspiel_state *now = memcpy(scratch, state, size_of(rules));
    goofspiel_finish(rules, now, rng);
    return goofspiel_outcome(rules, now);
}

/* The winners share 1, and the losers share -1. */
static void goofspiel_payoffs(const void *rules, const void *state, double payoffs[MAX_SEATS])
{
    int players = ((const struct goofspiel *)rules)->players;
    const uint16_t *points = ((const struct goofspiel_state *)state)->points;
    int most = 0, winners = 0;
    for (int seat = 0; seat < players; seat++)
        most = points[seat] > most ? points[seat] : most;
    for (int seat = 0; seat < players; seat++)
        winners += points[seat] == most;
    for (int seat = 0; seat < players; seat++)
        payoffs[seat] =
            winners == players ? 0 : 1.0 / (points[seat] == most ? winners : winners - players);
}

static void goofspiel_score(const void *rules, const void *state, double *points)
{
    for (int seat = 0; seat < ((const struct goofspiel *)rules)->players; seat++)
        points[seat] = ((const struct goofspiel_state *)state)->points[seat];
}

static uint64_t goofspiel_hash(const void *rules, const void *state)
{
    const struct goofspiel *game = rules;
    const struct goofspiel_state *now = state;
    return hash_bytes(hash_bytes(0, now, sizeof *now), now->record + round_at(game, now->round),
                      now->player == PLAYER_NONE ? 0 : round_at(game, 1));
}

/* The cards of one column of the record, as far as they are known. */
static void print_row(const struct goofspiel *game, const struct goofspiel_state *now, int column,
                      FILE *out)
{
    for (int round = 0; round < game->cards && round <= now->round; round++) {
        int worth = now->record[round_at(game, round) + (size_t)column];
        if (worth)
            fprintf(out, " %2d", worth);
        else if (column <= now->player)
            fputs("  ?", out);
    }
    fputc('\n', out);
}

static void goofspiel_print(const void *rules, const void *state, FILE *out)
{
    const struct goofspiel *game = rules;
    const struct goofspiel_state *now = state;
    fprintf(out, "%-25s", "Prizes");
    print_row(game, now, 0, out);
    for (int seat = 0; seat < game->players; seat++) {
        fprintf(out, "%-8s %3d points, bids", kit_seat_name(seat), now->points[seat]);
        print_row(game, now, 1 + seat, out);
    }
    kit_print_table_status(rules, state, now->player, game->players, goofspiel_payoffs, out);
}

static void goofspiel_move_text(const void *rules, const void *state, move_t move,
                                char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", move + 1);
}

static void goofspiel_observe(const void *rules, void *state, int seat)
{
    struct goofspiel_state *now = state;
    for (int other = 0; other < now->player; other++)
        if (other != seat)
            now->record[round_at(rules, now->round) + 1 + (size_t)other] = 0;
}

static void goofspiel_resample(const void *rules, void *state, int seat, struct rng *rng)
{
    struct goofspiel_state *now = state;
    for (int other = 0; other < now->player; other++) {
        uint64_t hand = now->hands[other];
        if (other != seat)
            now->record[round_at(rules, now->round) + 1 + (size_t)other] =
                (uint8_t)(cards_draw(&hand, rng) + 1);
    }
}

/* The last bid of a round is shown at once, with all the others. */
static bool goofspiel_sees(const void *rules, const void *state, move_t move, int seat)
{
    (void)move;
    (void)seat;
    int player = goofspiel_player(rules, state);
    return player == PLAYER_CHANCE || player == ((const struct goofspiel *)rules)->players - 1;
}

static bool goofspiel_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps duel = {CARDS_MORE_STEPS(goofspiel)};
    static const struct more_steps table = {CARDS_MORE_STEPS(goofspiel),
                                            .payoffs = goofspiel_payoffs};
    const struct goofspiel *game = variant->options;
    variant->rules = game;
    variant->steps = (struct game_steps){CARDS_STEPS(goofspiel), .score = goofspiel_score};
    if (game->players == 2) {
        variant->steps.outcome = goofspiel_outcome;
        variant->steps.playout = goofspiel_playout;
    }
    variant->more = game->players == 2 ? &duel : &table;
    variant->state_size = size_of(game);
    variant->concepts = "ScoringWin";
    variant->max_moves = game->cards;
    variant->players = game->players;
    variant->has_chance = variant->simultaneous = true;
    variant->score_scale = game->cards * (game->cards + 1) / 4.0;
    variant->move_range = (uint32_t)game->cards;
    return true;
}

const struct game goofspiel_game = {
    .about = {.name = "goofspiel",
              .help = "Goofspiel: all bid a card at once for each prize",
              .revision = 1,
              ABOUT_PARAMS(struct goofspiel, goofspiel_params)},
    .open = goofspiel_open,
};
