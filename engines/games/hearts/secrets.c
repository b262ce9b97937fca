/* What a seat knows in Hearts, and deals that fit it. It knows its own cards, those that it passed
 * and was passed, those that were played, and what the others' play has shown them not to hold. */
#include "engines/games/hearts/hearts.h"

enum { OTHERS = SEATS - 1 };

static int giver_of(const struct hearts_state *now, int seat)
{
    return seat_after(seat, SEATS - now->direction);
}

void hearts_observe(const void *rules, void *state, int seat)
{
    (void)rules;
    struct hearts_state *now = state;
    for (int other = 0; other < SEATS; other++) {
        if (other == seat)
            continue;
        now->hands[other] = 0;
        if (now->phase != PHASE_PLAY || other != giver_of(now, seat))
            now->passed[other] = 0;
    }
}

bool hearts_sees(const void *rules, const void *state, move_t move, int seat)
{
    (void)rules;
    (void)move;
    const struct hearts_state *now = state;
    if (now->phase == PHASE_DEAL)
        return now->count % SEATS == seat;
    /* The very last card that is passed arrives at once. */
    return now->phase != PHASE_PASS ||
           (now->count == SEATS * PASS_SIZE - 1 && giver_of(now, seat) == now->player);
}

/* The unseen cards, by who of the three others may hold them. */
struct unseen {
    uint64_t only[OTHERS];    /* this one alone */
    uint64_t all_but[OTHERS]; /* either of the other two */
    uint64_t any;
    int room[OTHERS]; /* in each hand, besides `only` */
};

/* Of the cards `all_but[i]`, the seat after i gets `ahead[i]`, and the seat before i the rest. */
struct split {
    int ahead[OTHERS];
};

static const double factorials[] = {1,    1,     2,      6,       24,       120,       720,
                                    5040, 40320, 362880, 3628800, 39916800, 479001600, 6227020800};

static int room_left(const struct unseen *unseen, const int sizes[OTHERS], struct split split,
                     int other)
{
    int before = (other + OTHERS - 1) % OTHERS;
    int after = (other + 1) % OTHERS;
    return unseen->room[other] - split.ahead[before] - (sizes[after] - split.ahead[after]);
}

/* In proportion to the deals that have this split. */
static double weight_of(const struct unseen *unseen, const int sizes[OTHERS], struct split split)
{
    double orders = 1;
    for (int i = 0; i < OTHERS; i++) {
        int left = room_left(unseen, sizes, split, i);
        if (left < 0 || split.ahead[i] > RANKS || sizes[i] - split.ahead[i] > RANKS)
            return 0;
        orders *=
            factorials[left] * factorials[split.ahead[i]] * factorials[sizes[i] - split.ahead[i]];
    }
    return 1 / orders;
}

/* Each split replaces the one that is kept with its share of the weight so far. */
static struct split draw_split(const struct unseen *unseen, const int sizes[OTHERS],
                               struct rng *rng)
{
    struct split split;
    struct split kept = {{0}};
    double total = 0;
    int *ahead = split.ahead;
    for (ahead[0] = 0; ahead[0] <= sizes[0]; ahead[0]++) {
        for (ahead[1] = 0; ahead[1] <= sizes[1]; ahead[1]++) {
            for (ahead[2] = 0; ahead[2] <= sizes[2]; ahead[2]++) {
                double weight = weight_of(unseen, sizes, split);
                total += weight;
                if (weight > 0 && rng_unit(rng) * total < weight)
                    kept = split;
            }
        }
    }
    return kept;
}

static struct unseen sort_unseen(const struct hearts_state *now, int seat)
{
    uint64_t cards = ALL_CARDS & ~now->hands[seat];
    for (int other = 0; other < SEATS; other++)
        cards &= ~now->played[other];
    uint64_t may[OTHERS];
    for (int i = 0; i < OTHERS; i++) {
        int other = seat_after(seat, 1 + i);
        may[i] = cards & ~now->barred[other];
        if (giver_of(now, other) != seat)
            may[i] &= ~now->passed[seat];
    }
    struct unseen unseen = {.any = may[0] & may[1] & may[2]};
    for (int i = 0; i < OTHERS; i++) {
        uint64_t next = may[(i + 1) % OTHERS];
        uint64_t last = may[(i + 2) % OTHERS];
        unseen.only[i] = may[i] & ~next & ~last;
        unseen.all_but[i] = ~may[i] & next & last;
        unseen.room[i] = RANKS - word_count(now->played[seat_after(seat, 1 + i)] | unseen.only[i]);
    }
    return unseen;
}

/* Every deal that fits is as likely as any other. */
static void resample_play(struct hearts_state *now, int seat, struct rng *rng)
{
    struct unseen unseen = sort_unseen(now, seat);
    int sizes[OTHERS];
    for (int i = 0; i < OTHERS; i++)
        sizes[i] = word_count(unseen.all_but[i]);
    struct split split = draw_split(&unseen, sizes, rng);
    for (int i = 0; i < OTHERS; i++) {
        uint64_t *after = &now->hands[seat_after(seat, 1 + (i + 1) % OTHERS)];
        uint64_t *before = &now->hands[seat_after(seat, 1 + (i + 2) % OTHERS)];
        *after |= cards_draw_some(&unseen.all_but[i], split.ahead[i], rng);
        *before |= unseen.all_but[i];
        now->hands[seat_after(seat, 1 + i)] |=
            unseen.only[i] | cards_draw_some(&unseen.any, room_left(&unseen, sizes, split, i), rng);
    }
    for (int other = 0; other < SEATS && now->direction; other++) {
        int taker = seat_after(other, now->direction);
        uint64_t held = now->hands[taker] | now->played[taker];
        if (!now->passed[other])
            now->passed[other] = cards_draw_some(&held, PASS_SIZE, rng);
    }
}

static void resample_pass(struct hearts_state *now, int seat, struct rng *rng)
{
    uint64_t cards = ALL_CARDS & ~(now->hands[seat] | now->passed[seat]);
    for (int other = 0; other < SEATS; other++) {
        if (other == seat)
            continue;
        int passed = other < now->player ? PASS_SIZE : 0;
        if (other == now->player)
            passed = now->count % PASS_SIZE;
        now->passed[other] = cards_draw_some(&cards, passed, rng);
        now->hands[other] = cards_draw_some(&cards, RANKS - passed, rng);
    }
}

void hearts_resample(const void *rules, void *state, int seat, struct rng *rng)
{
    (void)rules;
    struct hearts_state *now = state;
    if (now->phase == PHASE_PASS)
        resample_pass(now, seat, rng);
    else
        resample_play(now, seat, rng);
}
