#include "engines/play/trial.h"

#include "base/clock.h"
#include "engines/api/random_play.h"
#include "engines/play/time_control.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

extern const struct algorithm random_algorithm;

enum { MOVES_PER_LOOK = 256, LONGEST_CHANCE_RUN = 1 << 20 };

static const double poll_interval = 1e-3;

void trial_open(struct trial *trial, const struct variant *variant)
{
    *trial = (struct trial){.variant = variant};
    trial->state = variant_new_state(variant, &trial->pool);
    trial->scratch = variant_new_state(variant, &trial->pool);
    trial->legal = variant_new_moves(variant, &trial->pool);
    failure_trap_open(&trial->trap, variant, &trial->pool);
    trial_start_with(trial, NULL, 0);
}

void trial_close(struct trial *trial)
{
    move_list_free(&trial->moves);
    free(trial->notes);
    bytes_free(&trial->visits);
    pool_free(&trial->pool);
    *trial = (struct trial){0};
}

void trial_start(struct trial *trial, const struct trial_terms *terms, int64_t number)
{
    const struct variant *variant = trial->variant;
    struct seating seating = seating_of(variant->players, number, terms->fixed_sides);
    trial->terms = *terms;
    trial->terms.max_plies = terms->max_plies ? terms->max_plies : INT_MAX;
    trial->seating = seating;
    variant->steps.start(variant->rules, trial->state);
    trial->player = variant->steps.player(variant->rules, trial->state);
    trial->plies = trial->moves.count = 0;
    trial->moves.position[0] = '\0';
    trial->visits.size = 0;
    trial->end = END_RULES;
    trial->reason = NULL;
    trial->is_reported = false;
    trial->trap.failed = false;
    trial->pause_at = 0;
    trial->unseen_work++;
    trial->chance = (struct rng){0};
    uint64_t stream = terms->stream;
    for (int seat = 0; seat < seating.seats; seat++) {
        trial->rngs[seat] = rng_seeded(seating_seat_seed(seating, stream, seat));
        trial->efforts[seat] = (struct effort){0};
        trial->payoffs[seat] = variant->payoff_range.even;
        struct agent *agent = trial_agent(trial, seat);
        if (agent && time_control_is_set(&agent->clock))
            trial->efforts[seat].clock_left = time_control_at_start(&agent->clock);
        if (agent && agent->algorithm->reset)
            agent->algorithm->reset(agent, seat);
    }
}

void trial_start_with(struct trial *trial, struct agent *agent, int seat)
{
    struct trial_terms terms = {.is_alone = true};
    if (agent)
        terms.agents[seat] = agent;
    trial_start(trial, &terms, 0);
}

bool trial_set_position(struct trial *trial, const char *position, struct error *error)
{
    const struct variant *variant = trial->variant;
    bool is_set = move_list_set_up(&trial->moves, variant, position, trial->state, error);
    trial->player = variant->steps.player(variant->rules, trial->state);
    return is_set;
}

void trial_reserve_notes(struct trial *trial, int count)
{
    if (count <= trial->note_capacity)
        return;
    trial->note_capacity = count + trial->note_capacity / 2;
    trial->notes = memory_resize(trial->notes, (size_t)trial->note_capacity, sizeof *trial->notes);
}

int trial_legal(struct trial *trial)
{
    return trial->variant->steps.legal(trial->variant->rules, trial->state, trial->legal);
}

const void *trial_view(struct trial *trial)
{
    const struct variant *variant = trial->variant;
    if (!variant_hides(variant))
        return trial->state;
    variant_observe(variant, trial->state, trial->player, trial->scratch);
    if (variant->steps.view)
        variant->steps.view(variant->rules, trial->scratch, trial->player);
    return trial->scratch;
}

move_t trial_draw(struct trial *trial, struct rng *rng)
{
    const struct variant *variant = trial->variant;
    int count = trial_legal(trial);
    return playout_draw(trial->player == PLAYER_CHANCE ? variant->steps.weight : NULL,
                        variant->rules, trial->state, trial->legal, count, rng);
}

/* Chance's stream is seeded by its first draw, since most games have none. A numbered draw does not
 * advance it. */
static move_t draw_for_chance(struct trial *trial)
{
    const struct variant *variant = trial->variant;
    if (!(trial->chance.words[0] | trial->chance.words[1]))
        trial->chance = rng_seeded(
            seating_rotation_seed(trial->seating, trial->terms.chance_stream, ROTATION_CHANCE));
    if (!variant->draw_number || trial->terms.is_alone)
        return trial_draw(trial, &trial->chance);
    uint64_t number = variant->draw_number(variant->rules, trial->state);
    struct rng own = rng_seeded(hash_join(trial->chance.words[0], number));
    return trial_draw(trial, &own);
}

/* What every move does, whoever hears of it. */
static inline void make_move(struct trial *trial, move_t move)
{
    move_list_add(&trial->moves, move);
    trial->plies += trial->player != PLAYER_CHANCE;
    trial->unseen_work++;
    trial->player = trial->variant->steps.apply(trial->variant->rules, trial->state, move);
}

void trial_apply(struct trial *trial, move_t move)
{
    const struct variant *variant = trial->variant;
    if (trial->trap.failed) {
        memcpy(trial->state, trial->trap.state, variant->state_size);
        trial->player = PLAYER_FAILED;
        return;
    }
    if (trial->terms.witness.hear)
        trial->terms.witness.hear(trial->terms.witness.context, move);
    if (trial->terms.keeps_notes) {
        trial_reserve_notes(trial, trial->moves.count + 1);
        trial->notes[trial->moves.count] = (struct move_note){0};
    }
    int told = variant_hides(variant) ? 0 : variant->players;
    for (int seat = 0; seat < told; seat++) {
        struct agent *agent = trial_agent(trial, seat);
        if (agent && agent->algorithm->tell)
            agent->algorithm->tell(agent, trial->state, trial->player, move);
    }
    make_move(trial, move);
}

void trial_apply_all(struct trial *trial, const move_t *moves, int count)
{
    for (int i = 0; i < count; i++)
        trial_apply(trial, moves[i]);
}

static void make_choice(struct trial *trial, const struct choice *choice)
{
    int seat = trial->player;
    int number = trial->moves.count;
    struct effort *effort = &trial->efforts[seat];
    const struct agent *agent = trial_agent(trial, seat);
    effort->choices++;
    if (agent && time_control_is_set(&agent->clock))
        effort->clock_left = time_control_after(&agent->clock, effort->clock_left - choice->seconds,
                                                effort->choices);
    int64_t visits_at = 0;
    if (trial->terms.keeps_notes && choice->visit_count > 0)
        visits_at = move_visits_print(choice, trial->legal, trial_legal(trial), &trial->visits);
    trial_apply(trial, choice->move);
    if (trial->terms.keeps_notes && trial->moves.count > number) {
        trial->notes[number] = move_note_of(choice);
        trial->notes[number].seat = (int8_t)seat;
        trial->notes[number].visits_at = visits_at;
    }
}

void trial_answer(struct trial *trial, const struct choice *choice)
{
    struct effort *effort = &trial->efforts[trial->player];
    effort->nodes += choice->nodes;
    effort->playouts += choice->playouts;
    effort->outside_cpu_seconds += choice->outside_cpu_seconds;
    effort->clock_used += choice->seconds;
    if (choice->end == END_RULES) {
        make_choice(trial, choice);
        return;
    }
    trial->end = choice->end;
    trial->reason = choice->end == END_RESIGNED ? NULL : choice->reason;
    struct payoff_range range = trial->variant->payoff_range;
    int seats = trial->seating.seats;
    for (int seat = 0; seat < seats; seat++)
        trial->payoffs[seat] =
            seat == trial->player
                ? range.least
                : fmin(range.even + (range.even - range.least) / (seats - 1), range.most);
}

static void look_at_clock(struct trial *trial, struct budget *budget)
{
    trial->now = clock_now();
    trial->unseen_work = 0;
    if (trial->now - budget->polled_at >= poll_interval)
        budget_poll(budget);
}

static bool take_payoffs(struct trial *trial, struct error *error)
{
    struct payoff_range range = trial->variant->payoff_range;
    variant_payoffs(trial->variant, trial->state, trial->payoffs);
    for (int seat = 0; trial->variant->more->payoffs && seat < trial->seating.seats; seat++)
        if (!(trial->payoffs[seat] >= range.least && trial->payoffs[seat] <= range.most))
            return error_fail(error,
                              "seat %d has a payoff of %g, but the game's payoff_range is %g to %g",
                              seat, trial->payoffs[seat], range.least, range.most);
    return true;
}

static void report_to_agents(struct trial *trial)
{
    for (int seat = 0; seat < trial->seating.seats && !trial->is_reported; seat++) {
        struct agent *agent = trial_agent(trial, seat);
        if (!agent || !agent->algorithm->finish)
            continue;
        const void *state = variant_hides(trial->variant) ? NULL : trial->state;
        agent->algorithm->finish(agent,
                                 &(struct trial_report){seat, trial->end, trial->payoffs, state});
    }
    trial->is_reported = true;
}

/* Of a trial in which nobody is left to move. */
static enum trial_status conclude(struct trial *trial, struct error *error)
{
    if (trial->player == PLAYER_FAILED) {
        variant_failure(trial->variant, trial->state, error);
        return TRIAL_FAILED;
    }
    if (trial->end == END_UNAVAILABLE) {
        error_fail(error, "%s cannot play: %s", trial_agent(trial, trial->player)->spec,
                   trial->reason ? trial->reason : "it gave no reason");
        return TRIAL_FAILED;
    }
    bool has_payoffs = trial->player != PLAYER_NONE || take_payoffs(trial, error);
    if (!variant_is_sound(trial->variant, error) || !has_payoffs)
        return TRIAL_FAILED;
    report_to_agents(trial);
    return TRIAL_FINISHED;
}

static void try_to_adjudicate(struct trial *trial)
{
    int outcome = 0;
    trial->reason = adjudicate(trial, &outcome);
    if (!trial->reason)
        return;
    trial->end = END_ADJUDICATED;
    struct payoff_range range = trial->variant->payoff_range;
    for (int seat = 0; seat < 2 && outcome; seat++)
        trial->payoffs[seat] = seating_result(outcome, seat) > 0 ? range.most : range.least;
}

enum trial_status trial_advance(struct trial *trial, struct budget *budget, struct error *error)
{
    for (int run = 0;; run++) {
        if (trial->unseen_work >= MOVES_PER_LOOK)
            look_at_clock(trial, budget);
        if (budget->stopped)
            return TRIAL_STOPPED;
        if (trial->trap.failed && !failure_trap_is_clear(&trial->trap, error))
            return TRIAL_FAILED;
        if (trial->player != PLAYER_CHANCE)
            break;
        if (run == LONGEST_CHANCE_RUN) {
            error_fail(error, "chance moved %d times in a row, and no player's turn came", run);
            return TRIAL_FAILED;
        }
        trial_apply(trial, draw_for_chance(trial));
    }
    if ((trial->terms.keeps_notes || trial->terms.arbiter.judge) && trial->player >= 0 &&
        trial->end == END_RULES)
        try_to_adjudicate(trial);
    if (trial->player >= 0 && trial->end == END_RULES && trial->plies >= trial->terms.max_plies)
        trial->end = END_CAPPED;
    return trial->player >= 0 && trial->end == END_RULES ? TRIAL_CHOOSING : conclude(trial, error);
}

static bool is_random(const struct agent *agent)
{
    return agent && agent->algorithm == &random_algorithm;
}

static void play_choice(struct trial *trial, struct budget *budget)
{
    int seat = trial->player;
    bool timed = !trial->terms.is_untimed && !is_random(trial_agent(trial, seat));
    double asked_at = timed ? clock_now() : 0;
    struct rng rng = trial->rngs[seat];
    struct choice choice = trial_ask(trial, &rng, budget);
    if (timed)
        look_at_clock(trial, budget);
    if (budget->stopped || trial->trap.failed)
        return;
    trial->rngs[seat] = rng;
    trial->efforts[seat].seconds += timed ? trial->now - asked_at : 0;
    trial_answer(trial, &choice);
}

bool trial_is_all_random(const struct trial_terms *terms, int seats)
{
    for (int side = 0; side < seats; side++)
        if (!is_random(terms->agents[side]))
            return false;
    return !terms->witness.hear && !terms->keeps_notes && !terms->arbiter.judge;
}

void trial_play_at_random(struct trial *trials, int count)
{
    const struct variant *variant = trials->variant;
    int left = trials->terms.max_plies - trials->plies;
    int most = left < MOVES_PER_LOOK ? left : MOVES_PER_LOOK;
    if (trials->player < 0)
        return;
    struct random_game games[RANDOM_PLAY_GAMES];
    for (int i = 0; i < count; i++) {
        struct trial *trial = &trials[i];
        if (trial->moves.capacity < trial->moves.count + most)
            move_list_reserve(&trial->moves, trial->moves.count + most);
        games[i] = (struct random_game){trial->state, trial->rngs,
                                        trial->moves.items + trial->moves.count, trial->player};
    }
    if (variant->more->random_play)
        variant->more->random_play(variant->rules, games, count, most);
    else
        random_play_plainly(variant, games, count, most);
    for (int i = 0; i < count; i++) {
        struct trial *trial = &trials[i];
        int made = 0;
        for (int seat = 0; seat < variant->players; seat++) {
            trial->efforts[seat].choices += games[i].made[seat];
            made += games[i].made[seat];
        }
        trial->player = games[i].player;
        trial->plies += made;
        trial->moves.count += made;
        trial->unseen_work += made;
    }
}

/* Between chance's moves, the seats make too few to repay trial_play_at_random. */
static void make_random_move(struct trial *trial)
{
    int seat = trial->player;
    move_t move = trial->legal[rng_below(&trial->rngs[seat], (uint32_t)trial_legal(trial))];
    trial->efforts[seat].choices++;
    make_move(trial, move);
}

enum trial_status trial_play(struct trial *trial, struct budget *budget, struct error *error)
{
    bool is_all_random =
        trial->player >= PLAYER_CHANCE && trial_is_all_random(&trial->terms, trial->seating.seats);
    enum trial_status status;
    while ((status = trial_advance(trial, budget, error)) == TRIAL_CHOOSING &&
           trial_agent(trial, trial->player) &&
           (!trial->pause_at || trial->now < trial->pause_at)) {
        if (!is_all_random)
            play_choice(trial, budget);
        else if (trial->variant->has_chance)
            make_random_move(trial);
        else
            trial_play_at_random(trial, 1);
    }
    return status;
}
