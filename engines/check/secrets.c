/* What a game with hidden information promises of `observe`, `resample`, `key` and `sees`. */
#include "engines/api/playout.h"
#include "engines/check/probe.h"

#include <math.h>
#include <stdlib.h>

enum { DEALS = 4000, DEAL_BINS = 32, STANDARD_ERRORS = 6, LONGEST_DEAL = 1000 };

static bool is_same(const struct probe *probe, const void *one, const void *other)
{
    return memcmp(one, other, probe->variant->state_size) == 0;
}

static bool has_same_moves(struct probe *probe, const void *state)
{
    return probe->steps->legal(probe->rules, state, probe->other_moves) == probe->move_count &&
           memcmp(probe->other_moves, probe->moves, probe->move_count * sizeof(move_t)) == 0;
}

/* Leaves the observation in `seen`. */
static bool check_observation(struct probe *probe, int seat)
{
    variant_observe(probe->variant, probe->state, seat, probe->seen);
    if (!guard_is_whole(probe->seen, probe->variant->state_size))
        return error_set(probe->error, "`observe` writes past `state_size`");
    if (probe->steps->player(probe->rules, probe->seen) != probe->player)
        return error_set(probe->error, "`observe` changes the player, for seat %d", seat);
    if (seat == probe->player && !has_same_moves(probe, probe->seen))
        return error_set(probe->error, "`observe` changes the legal moves of seat %d", seat);
    return probe_check_display(probe, probe->seen);
}

/* A sample that breaks the rules shows when it is played on, if not at once. */
static bool plays_on(struct probe *probe, const void *sample)
{
    struct probe other = *probe;
    other.state = probe->other_seen;
    other.moves = probe->sample_moves;
    memcpy(other.state, sample, probe->variant->state_size);
    for (int step = 0; step < PLAYOUT_PLY_CAP; step++) {
        int next = 0;
        if (!probe_read(&other))
            return false;
        if (other.player == PLAYER_NONE)
            break;
        if (!probe_try(&other, other.moves[rng_below(&probe->rng, other.move_count)], &next))
            return false;
        memcpy(other.state, other.next, probe->variant->state_size);
    }
    return true;
}

static bool check_sample(struct probe *probe, int seat)
{
    const struct variant *variant = probe->variant;
    void *sample = probe->next;
    struct rng again = probe->rng;
    variant_resample(variant, probe->seen, seat, &probe->rng, sample);
    if (!guard_is_whole(sample, variant->state_size))
        return error_set(probe->error, "`resample` writes past `state_size`");
    variant_resample(variant, probe->seen, seat, &again, probe->other_seen);
    if (!is_same(probe, sample, probe->other_seen))
        return error_set(probe->error, "`resample` depends on more than its arguments");
    variant_observe(variant, sample, seat, probe->other_seen);
    if (!is_same(probe, probe->seen, probe->other_seen))
        return error_set(probe->error,
                         "seat %d can tell a resampled state from the real one: `resample` changes "
                         "what it knows, or `observe` leaves in what it does not",
                         seat);
    if (variant_key(variant, sample, seat) != variant_key(variant, probe->state, seat))
        return error_set(probe->error, "`key` depends on what seat %d cannot see", seat);
    if (seat != probe->player)
        return true;
    if (!has_same_moves(probe, sample))
        return error_set(probe->error, "`resample` changes the legal moves of seat %d", seat);
    return plays_on(probe, sample) || error_append(probe->error, ", in play on from a `resample`");
}

/* Moves that a seat does not see must leave it with the same observation, unless they give the turn
 * to different players. */
static bool check_unseen_moves(struct probe *probe, int seat)
{
    const struct variant *variant = probe->variant;
    int first_next = PLAYER_FAILED;
    for (int i = 0; i < probe->move_count; i++) {
        int next = 0;
        if (variant_sees(variant, probe->state, probe->moves[i], seat))
            continue;
        if (!probe_try(probe, probe->moves[i], &next))
            return false;
        if (next == PLAYER_NONE || (first_next != PLAYER_FAILED && next != first_next))
            continue;
        variant_observe(variant, probe->next, seat, probe->other_seen);
        if (first_next != PLAYER_FAILED && !is_same(probe, probe->seen, probe->other_seen)) {
            probe->steps->move_text(probe->rules, probe->state, probe->moves[i], probe->texts[0]);
            return error_set(
                probe->error,
                "seat %d does not see the move %s, says `sees`, but `observe` shows it", seat,
                probe->texts[0]);
        }
        memcpy(probe->seen, probe->other_seen, variant->state_size);
        first_next = next;
    }
    return true;
}

bool probe_check_secrets(struct probe *probe)
{
    const struct more_steps *more = probe->variant->more;
    if (!more->observe || probe->player == PLAYER_NONE)
        return true;
    for (int seat = 0; seat < probe->variant->players; seat++)
        if (!check_observation(probe, seat) || (probe->player >= 0 && !check_sample(probe, seat)) ||
            (more->sees && !check_unseen_moves(probe, seat)))
            return false;
    return true;
}

/* Lets chance move from the start, and returns the first player. */
static int deal(struct probe *probe)
{
    const struct game_steps *steps = probe->steps;
    steps->start(probe->rules, probe->state);
    int player = steps->player(probe->rules, probe->state);
    for (int i = 0; player == PLAYER_CHANCE && i < LONGEST_DEAL; i++) {
        int count = steps->legal(probe->rules, probe->state, probe->moves);
        player = steps->apply(probe->rules, probe->state,
                              playout_draw(steps->weight, probe->rules, probe->state, probe->moves,
                                           count, &probe->rng));
    }
    return player;
}

/* Until a player has moved, chance alone decides what is hidden. So deals and their resamples must
 * fall alike into any bins. */
bool probe_check_odds(struct probe *probe)
{
    const struct variant *variant = probe->variant;
    int dealt[DEAL_BINS] = {0};
    int resampled[DEAL_BINS] = {0};
    for (int i = 0; i < DEALS && variant->more->observe; i++) {
        if (deal(probe) < 0)
            continue;
        int seat = i % variant->players;
        variant_observe(variant, probe->state, seat, probe->seen);
        variant_resample(variant, probe->seen, seat, &probe->rng, probe->next);
        dealt[probe->steps->hash(probe->rules, probe->state) % DEAL_BINS]++;
        resampled[probe->steps->hash(probe->rules, probe->next) % DEAL_BINS]++;
    }
    for (int bin = 0; bin < DEAL_BINS; bin++)
        if (abs(dealt[bin] - resampled[bin]) > STANDARD_ERRORS * sqrt(dealt[bin] + resampled[bin]))
            return error_set(
                probe->error,
                "`resample` does not keep chance's odds: before the first move, states "
                "that come up in %d of %d deals come up in %d resamples",
                dealt[bin], DEALS, resampled[bin]);
    return true;
}
