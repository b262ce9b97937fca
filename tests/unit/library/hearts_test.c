/* Hearts against a naive implementation, which also judges whether a resample could have been. */
#include "engines/games/hearts/hearts.h"
#include "tests/support/scene.h"

#include <math.h>

enum { NOBODY = -1, HEARTS = 2, QUEEN = 3 * RANKS + 10 };

/* The play of a hand, after the passes. */
struct naive {
    int holder[DECK];
    int mover, plays[DECK], players[DECK], play_count;
    int points[SEATS];
};

static int cost_of(int card)
{
    return card == QUEEN ? 13 : card / RANKS == HEARTS;
}

static bool naive_allows(const struct naive *naive, int card)
{
    int place = naive->play_count % SEATS;
    int led = place ? naive->plays[naive->play_count - place] / RANKS : NOBODY;
    bool broken = false, can_follow = false, has_harmless = false, has_no_heart = false;
    for (int i = 0; i < naive->play_count; i++)
        broken |= cost_of(naive->plays[i]) > 0;
    for (int other = 0; other < DECK; other++) {
        bool held = naive->holder[other] == naive->mover;
        can_follow |= held && other / RANKS == led;
        has_harmless |= held && cost_of(other) == 0;
        has_no_heart |= held && other / RANKS != HEARTS;
    }
    if (naive->holder[card] != naive->mover)
        return false;
    if (naive->play_count == 0)
        return card == 0;
    if (can_follow)
        return card / RANKS == led;
    if (place == 0)
        return card / RANKS != HEARTS || broken || !has_no_heart;
    return naive->play_count >= SEATS || cost_of(card) == 0 || !has_harmless;
}

static void naive_play(struct naive *naive, int card)
{
    naive->holder[card] = NOBODY;
    naive->players[naive->play_count] = naive->mover;
    naive->plays[naive->play_count++] = card;
    naive->mover = (naive->mover + 1) % SEATS;
    if (naive->play_count % SEATS)
        return;
    int best = naive->play_count - SEATS;
    int points = 0;
    for (int i = best; i < naive->play_count; i++) {
        points += cost_of(naive->plays[i]);
        if (naive->plays[i] / RANKS == naive->plays[best] / RANKS &&
            naive->plays[i] > naive->plays[best])
            best = i;
    }
    naive->mover = naive->players[best];
    naive->points[naive->mover] += points;
}

/* From the hands as they were when play began. */
static struct naive naive_from(const struct hearts_state *now)
{
    struct naive naive = {0};
    for (int card = 0; card < DECK; card++) {
        int holders = 0;
        for (int seat = 0; seat < SEATS; seat++) {
            if ((now->hands[seat] | now->played[seat]) >> card & 1) {
                naive.holder[card] = seat;
                holders++;
            }
        }
        assert_int_equal(holders, 1);
    }
    naive.mover = naive.holder[0];
    return naive;
}

/* Deals and passes, and checks who then holds each card. Some hands are dealt nearly by suit, which
 * brings up the rare rules. */
static void begin(struct scene *scene, struct rng *rng, bool by_suit)
{
    const struct variant *variant = scene->variant;
    int holder[DECK] = {0};
    move_t moves[DECK + MOVE_SLACK];
    int direction = (int)rng_below(rng, SEATS);
    variant->steps.start(variant->rules, scene->state);
    variant->steps.apply(variant->rules, scene->state, (move_t)(DECK + direction));
    for (int i = 0; i < DECK + (direction ? SEATS * PASS_SIZE : 0); i++) {
        int count = variant->steps.legal(variant->rules, scene->state, moves);
        int seat = i < DECK ? i % SEATS : (i - DECK) / PASS_SIZE;
        assert_int_equal(scene_player(scene), i < DECK ? PLAYER_CHANCE : seat);
        assert_int_equal(count, i < DECK ? DECK - i : RANKS - (i - DECK) % PASS_SIZE);
        move_t card = moves[rng_below(rng, (uint32_t)count)];
        for (int k = 0; by_suit && i < DECK && k < count && rng_below(rng, 200); k++)
            card = (int)moves[k] / RANKS == seat ? moves[k] : card;
        assert_true(i < DECK || holder[card] == seat);
        holder[card] = i < DECK ? seat : (seat + direction) % SEATS;
        variant->steps.apply(variant->rules, scene->state, card);
    }
    struct naive naive = naive_from(scene->state);
    assert_memory_equal(naive.holder, holder, sizeof holder);
}

TEST(play_and_payoffs_agree_with_a_naive_implementation)
{
    struct scene *scene = scene_open("hearts", "");
    const struct variant *variant = scene->variant;
    struct rng rng = rng_seeded(1);
    int moons = 0;
    for (int game = 0; game < 600; game++) {
        begin(scene, &rng, game % 2);
        struct naive naive = naive_from(scene->state);
        while (naive.play_count < DECK) {
            move_t moves[DECK + MOVE_SLACK];
            int count = variant->steps.legal(variant->rules, scene->state, moves);
            int listed = 0;
            for (int card = 0; card < DECK; card++)
                if (naive_allows(&naive, card))
                    assert_true(listed < count && (int)moves[listed++] == card);
            assert_int_equal(listed, count);
            assert_int_equal(scene_player(scene), naive.mover);
            move_t card = moves[rng_below(&rng, (uint32_t)count)];
            naive_play(&naive, (int)card);
            variant->steps.apply(variant->rules, scene->state, card);
        }
        double payoffs[MAX_SEATS];
        variant_payoffs(variant, scene->state, payoffs);
        bool is_moon = false;
        for (int seat = 0; seat < SEATS; seat++)
            is_moon |= naive.points[seat] == 26;
        for (int seat = 0; seat < SEATS; seat++)
            assert_near(payoffs[seat], is_moon ? naive.points[seat] : 26 - naive.points[seat], 0);
        moons += is_moon;
    }
    assert_true(moons > 10);
    scene_close(scene);
}

/* Whether these hands allow the plays that were made, and hold the cards that `seat` passed. */
static bool could_have_been(const struct hearts_state *now, int seat)
{
    struct naive naive = naive_from(now);
    int taker = (seat + now->direction) % SEATS;
    for (int other = 0; other < SEATS; other++)
        if (word_count(now->hands[other] | now->played[other]) != RANKS)
            return false;
    if (now->passed[seat] & ~(now->hands[taker] | now->played[taker]))
        return false;
    for (int i = 0; i < now->count; i++) {
        if (!naive_allows(&naive, now->plays[i]))
            return false;
        naive_play(&naive, now->plays[i]);
    }
    return naive.mover == now->player;
}

TEST(every_resample_could_have_been_dealt_and_played)
{
    struct scene *scene = scene_open("hearts", "");
    struct rng rng = rng_seeded(2);
    for (int game = 0; game < 60; game++) {
        begin(scene, &rng, game % 2);
        for (; scene_player(scene) != PLAYER_NONE; scene_play_random(scene, &rng)) {
            struct hearts_state sample;
            int seat = (int)rng_below(&rng, SEATS);
            variant_observe(scene->variant, scene->state, seat, &sample);
            variant_resample(scene->variant, &sample, seat, &rng, &sample);
            for (int other = 0; other < SEATS; other++)
                assert_true(could_have_been(&sample, other));
        }
    }
    scene_close(scene);
}

/* Late in a hand, tries every way to place the unseen cards, and counts the samples of each. */
static int check_uniform(const struct scene *scene, struct rng *rng)
{
    enum { UNSEEN = 6, WAYS = 729, SAMPLES = 3000 };
    const struct hearts_state *now = scene->state;
    uint64_t unseen = now->hands[1] | now->hands[2] | now->hands[3];
    move_t cards[UNSEEN] = {0};
    assert_int_equal(cards_list(unseen, 0, cards), UNSEEN);
    struct hearts_state seen, sample;
    variant_observe(scene->variant, now, 0, &seen);
    int drawn[WAYS] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        variant_resample(scene->variant, &seen, 0, rng, &sample);
        int way = 0;
        for (int k = UNSEEN - 1; k >= 0; k--)
            way = 3 * way +
                  (int)((sample.hands[2] >> cards[k] & 1) + 2 * (sample.hands[3] >> cards[k] & 1));
        drawn[way]++;
    }
    bool fits[WAYS];
    int fitting = 0;
    for (int way = 0; way < WAYS; way++) {
        sample = seen;
        for (int k = 0, rest = way; k < UNSEEN; k++, rest /= 3)
            sample.hands[1 + rest % 3] |= cards_one((int)cards[k]);
        fitting += fits[way] = could_have_been(&sample, 0);
    }
    for (int way = 0; way < WAYS; way++) {
        double expected = fits[way] ? (double)SAMPLES / fitting : 0;
        assert_near(drawn[way], expected, 5 * sqrt(expected));
    }
    return fitting;
}

TEST(all_deals_that_fit_are_equally_likely)
{
    struct scene *scene = scene_open("hearts", "");
    struct rng rng = rng_seeded(3);
    int narrowed = 0;
    for (int game = 0; game < 40; game++) {
        begin(scene, &rng, false);
        for (int i = 0; i < DECK - 2 * SEATS; i++)
            scene_play_random(scene, &rng);
        int fitting = check_uniform(scene, &rng);
        narrowed += fitting > 1 && fitting < 90;
    }
    assert_true(narrowed > 20);
    scene_close(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(play_and_payoffs_agree_with_a_naive_implementation),
        cmocka_unit_test(every_resample_could_have_been_dealt_and_played),
        cmocka_unit_test(all_deals_that_fit_are_equally_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
