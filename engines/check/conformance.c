/* Plays the random games, and checks what takes more than one state to show. */
#include "engines/check/conformance.h"

#include "base/bytes.h"
#include "engines/api/playout.h"
#include "engines/check/declarations.h"
#include "engines/check/probe.h"

#include <stdlib.h>

/* Work is counted, not timed, so that the verdict is the same on every machine. A state is worth
 * STATE_WORK and a unit for each legal move. */
enum {
    STATE_WORK = 16,
    WALK_WORK = 30000,
    PLAYOUT_WORK = 1500000,
    MAX_GAMES = 50,
    MAX_STEPS = 100 * PLAYOUT_PLY_CAP, /* of a game, chance's included */
    LATE_INTERVAL = 16,                /* past WALK_WORK, only every so many states are checked */
    MIN_PLAYOUTS = 4,
    MAX_PLAYOUTS = 2000,
    SEEN_SIZE = 4096,
    STATES_THAT_SHOW_MIXING = 64,
};

struct step {
    move_t move;
    uint64_t hash; /* of the state before it */
};

struct seen_state {
    uint64_t hash;
    uint64_t choices; /* a digest of the player and the legal moves; 0 in an empty entry */
};

struct walk {
    struct probe probe;
    struct step *steps; /* of the current game */
    int step_count;
    int plies;
    int least_plies; /* what `distance` has said that a solution of this game must take */
    int64_t work;
    int games;
    struct seen_state *seen;
    int distinct_states;
    uint64_t bits_set, bits_clear; /* in any hash */
};

static bool check_start(struct probe *probe)
{
    size_t size = probe->variant->state_size;
    memset(probe->next, 0xff, size);
    probe->steps->start(probe->rules, probe->next);
    memset(probe->state, 0, size);
    probe->steps->start(probe->rules, probe->state);
    if (!guard_is_whole(probe->state, size))
        return error_set(probe->error, "`start` writes past `state_size`");
    return memcmp(probe->state, probe->next, size) == 0 ||
           error_set(probe->error, "`start` does not set every byte of the state");
}

static bool check_hash(struct walk *walk, uint64_t hash)
{
    const struct probe *probe = &walk->probe;
    uint64_t choices = probe->player;
    for (int i = 0; i < probe->move_count; i++)
        choices += hash_join(0, probe->moves[i]);
    choices = hash_mix(choices) | 1;
    struct seen_state *seen = &walk->seen[hash_mix(hash) % SEEN_SIZE];
    if (seen->choices && seen->hash == hash && seen->choices != choices)
        return error_set(probe->error,
                         "`hash` is that of an earlier state with another player or other moves");
    walk->distinct_states += !seen->choices;
    walk->bits_set |= hash;
    walk->bits_clear |= ~hash;
    *seen = (struct seen_state){hash, choices};
    return true;
}

static bool check_mixing(const struct walk *walk)
{
    return walk->distinct_states < STATES_THAT_SHOW_MIXING ||
           (walk->bits_set & walk->bits_clear) == UINT64_MAX ||
           error_set(walk->probe.error,
                     "`hash` is not well mixed: some of its bits never change; try hash_mix");
}

static bool check_distance(struct walk *walk)
{
    const struct probe *probe = &walk->probe;
    if (!probe->steps->distance || probe->player == PLAYER_CHANCE)
        return true;
    if (probe->player == PLAYER_NONE)
        return probe->steps->outcome(probe->rules, probe->state) != 1 ||
               walk->least_plies <= walk->plies ||
               error_set(probe->error,
                         "`distance` gave too many moves on the way to this solution");
    int distance = probe->steps->distance(probe->rules, probe->state);
    if (walk->least_plies < walk->plies + distance)
        walk->least_plies = walk->plies + distance;
    return distance >= 0 || error_set(probe->error, "`distance` gives %d", distance);
}

static bool check_position(struct walk *walk)
{
    struct probe *probe = &walk->probe;
    size_t size = probe->variant->state_size;
    uint64_t before = hash_bytes(0, probe->state, size);
    if (!probe_read(probe) || !check_distance(walk))
        return false;
    walk->work += STATE_WORK + probe->move_count;
    bool in_full = walk->work < WALK_WORK || walk->step_count % LATE_INTERVAL == 0 ||
                   probe->player == PLAYER_NONE;
    if (in_full &&
        !(probe_check_state(probe) && probe_check_moves(probe) && probe_check_secrets(probe)))
        return false;
    return hash_bytes(0, probe->state, size) == before ||
           error_set(probe->error, "a step changes a state that it should only read");
}

/* Makes the first `count` moves of the current game again, and names them in `texts` unless that is
 * NULL. Stops early at a state that is not as it was. Returns the moves made. */
static int replay(struct walk *walk, int count, struct bytes *texts)
{
    const struct probe *probe = &walk->probe;
    probe->steps->start(probe->rules, probe->state);
    for (int i = 0; i < count; i++) {
        if (probe->steps->hash(probe->rules, probe->state) != walk->steps[i].hash)
            return i;
        if (texts) {
            probe->steps->move_text(probe->rules, probe->state, walk->steps[i].move, *probe->texts);
            bytes_printf(texts, " %.*s", MOVE_TEXT_SIZE, *probe->texts);
        }
        probe->steps->apply(probe->rules, probe->state, walk->steps[i].move);
    }
    return count;
}

static bool check_replay(struct walk *walk)
{
    int count = walk->step_count;
    walk->step_count = replay(walk, count, NULL);
    return walk->step_count == count ||
           error_set(walk->probe.error, "the same moves lead to another `hash` the second time, so "
                                        "a step keeps something outside the state");
}

static bool play_game(struct walk *walk)
{
    struct probe *probe = &walk->probe;
    probe->steps->start(probe->rules, probe->state);
    walk->step_count = walk->plies = walk->least_plies = 0;
    walk->games++;
    while (check_position(walk)) {
        if (probe->player == PLAYER_NONE || walk->plies == PLAYOUT_PLY_CAP)
            return check_replay(walk);
        if (walk->step_count == MAX_STEPS)
            return walk->plies > 0 || error_set(probe->error, "chance never lets a player move");
        uint64_t hash = probe->steps->hash(probe->rules, probe->state);
        move_t move =
            playout_draw(probe->player == PLAYER_CHANCE ? probe->steps->weight : NULL, probe->rules,
                         probe->state, probe->moves, probe->move_count, &probe->rng);
        int next = 0;
        if (!check_hash(walk, hash) || !probe_try(probe, move, &next))
            return false;
        memcpy(probe->state, probe->next, probe->variant->state_size);
        walk->steps[walk->step_count++] = (struct step){move, hash};
        walk->plies += probe->player != PLAYER_CHANCE;
    }
    return false;
}

/* From the last game's end, its middle (with the other player to move, in most games) and its
 * start. Near the end there are few lines of play, so a wrong rule shows most. */
static bool check_playouts(struct walk *walk)
{
    struct probe *probe = &walk->probe;
    int64_t count = PLAYOUT_WORK * (int64_t)walk->games / walk->work;
    count = count < MIN_PLAYOUTS ? MIN_PLAYOUTS : count > MAX_PLAYOUTS ? MAX_PLAYOUTS : count;
    int length = walk->step_count;
    const int starts[] = {0, length / 2 | 1, length - 2};
    for (int i = 0; i < COUNT_OF(starts); i++) {
        if (starts[i] < 0 || starts[i] >= length)
            continue;
        walk->step_count = replay(walk, starts[i], NULL);
        if (!conformance_check_playouts(probe->variant, probe->state, (int)count,
                                        rng_next(&probe->rng), probe->error))
            return false;
    }
    return true;
}

static void append_place(struct walk *walk)
{
    struct bytes texts = {0};
    if (walk->step_count == 0) {
        error_append(walk->probe.error, ", at the start");
        return;
    }
    replay(walk, walk->step_count, &texts);
    error_append(walk->probe.error, ", after the moves%s", bytes_text(&texts));
    bytes_free(&texts);
}

static bool check_play(const struct variant *variant, uint64_t seed, struct error *error)
{
    struct pool pool = {0};
    struct walk walk = {
        .steps = memory_resize(NULL, MAX_STEPS, sizeof *walk.steps),
        .seen = pool_alloc(&pool, SEEN_SIZE, sizeof *walk.seen),
    };
    probe_open(&walk.probe, variant, &pool, error);
    walk.probe.rng = rng_seeded(seed);
    bool kept = check_start(&walk.probe);
    while (kept && walk.games < MAX_GAMES && walk.work < WALK_WORK)
        kept = play_game(&walk);
    kept = kept && check_playouts(&walk);
    /* A game that has such faults says itself where it failed. */
    kept = variant_is_sound(variant, error) && kept;
    if (!kept && !(variant->more->has_fault && error->located))
        append_place(&walk);
    kept = kept && check_mixing(&walk) && probe_check_odds(&walk.probe);
    free(walk.steps);
    pool_free(&pool);
    return kept;
}

bool conformance_check_variant(const struct variant *variant, uint64_t seed, struct error *error)
{
    if (conformance_check_declarations(variant, error) && check_play(variant, seed, error))
        return true;
    error->bad_input = true;
    return error_prefix(error, "%s: ", variant->spec);
}
