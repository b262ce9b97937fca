#include "tourney/play/trial.h"

#include "base/clock.h"

extern const struct algorithm random_algorithm;

/* The streams under a trial's seed, of which 0 and 1 are the sides', and those under a pair's. */
enum { STREAM_REFEREE = 2 };
enum { STREAM_OPENING, STREAM_CHANCE };

enum { MOVES_PER_LOOK = 256, LONGEST_CHANCE_RUN = 1 << 20 };

static const double poll_interval = 1e-3;

void trial_open(struct trial *trial, const struct variant *variant)
{
    *trial = (struct trial){0};
    game_table_open(&trial->table, variant, &trial->pool);
    trial->scratch = variant_new_state(variant, &trial->pool);
}

void trial_close(struct trial *trial)
{
    move_list_free(&trial->moves);
    pool_free(&trial->pool);
    *trial = (struct trial){0};
}

uint64_t trial_referee_seed(uint64_t stream, int64_t number)
{
    return hash_join(hash_join(stream, (uint64_t)number), STREAM_REFEREE);
}

static bool is_random(const struct agent *agent)
{
    return agent->algorithm == &random_algorithm;
}

bool trial_is_all_random(const struct trial_terms *terms)
{
    return is_random(terms->agents[0]) && (!terms->agents[1] || is_random(terms->agents[1])) &&
           !terms->witness.hear;
}

void trial_look_at_clock(struct trial *trial, struct budget *budget)
{
    trial->now = clock_now();
    trial->unseen_work = 0;
    if (trial->now - budget->polled_at >= poll_interval)
        budget_poll(budget);
}

static void make_move(struct trial *trial, const struct trial_terms *terms, move_t move)
{
    if (terms->witness.hear)
        terms->witness.hear(terms->witness.context, move);
    move_list_add(&trial->moves, move);
    game_table_apply(&trial->table, move);
    trial->unseen_work++;
}

static bool play_opening(struct trial *trial, const struct trial_terms *terms,
                         struct opening_choice choice, struct error *error)
{
    struct game_table *table = &trial->table;
    bool drawn = openings_draw(terms->openings, table->variant, choice, trial->scratch,
                               &trial->moves, error);
    int count = trial->moves.count;
    /* The agents must be told these moves, so each is made again, and lands where it lay. */
    trial->moves.count = 0;
    for (int i = 0; drawn && i < count && table->plies < terms->max_plies; i++)
        make_move(trial, terms, trial->moves.items[i]);
    return drawn;
}

static void play_choice(struct trial *trial, const struct trial_terms *terms, struct rng *rngs)
{
    int player = trial->table.player;
    struct effort *effort = &trial->efforts[player];
    bool timed = !is_random(trial->table.seats[player]);
    double asked_at = timed ? clock_now() : 0;
    struct choice choice = game_table_ask(&trial->table, &rngs[player], terms->budget);
    if (timed) {
        trial_look_at_clock(trial, terms->budget);
        effort->seconds += trial->now - asked_at;
    }
    effort->nodes += choice.nodes;
    effort->playouts += choice.playouts;
    effort->outside_cpu_seconds += choice.outside_cpu_seconds;
    if (terms->budget->stopped || trial->table.trap.failed)
        return;
    if (choice.end == END_RULES) {
        effort->choices++;
        make_move(trial, terms, choice.move);
        return;
    }
    trial->end = choice.end;
    trial->outcome = player == 0 ? -1 : 1;
    trial->reason = choice.end == END_RESIGNED ? NULL : choice.reason;
}

/* Makes the very moves that `random` would for every player, without asking or telling it. Returns
 * when chance is to move, the trial ends, or it is time to look at the clock. */
static void play_at_random(struct trial *trial, int max_plies, struct rng *rngs)
{
    struct game_table *table = &trial->table;
    const struct game_steps *steps = &table->variant->steps;
    const void *rules = table->variant->rules;
    int most =
        max_plies - table->plies < MOVES_PER_LOOK ? max_plies - table->plies : MOVES_PER_LOOK;
    move_list_reserve(&trial->moves, trial->moves.count + most);
    move_t *played = trial->moves.items + trial->moves.count;
    move_t *legal = table->moves;
    void *state = table->state;
    int player = table->player;
    int made = 0;
    int by_second = 0;
    while (player >= 0 && made < most) {
        uint32_t count = (uint32_t)steps->legal(rules, state, legal);
        move_t move = legal[rng_below(&rngs[player], count)];
        played[made++] = move;
        by_second += player;
        player = steps->apply(rules, state, move);
    }
    table->player = player;
    table->plies += made;
    trial->moves.count += made;
    trial->unseen_work += made;
    trial->efforts[0].choices += made - by_second;
    trial->efforts[1].choices += by_second;
}

static enum trial_status play_to_end(struct trial *trial, const struct trial_terms *terms,
                                     struct rng *rngs, struct rng *chance, struct error *error)
{
    struct game_table *table = &trial->table;
    const struct variant *variant = table->variant;
    bool all_random = trial_is_all_random(terms);
    for (int run = 0; table->player >= PLAYER_CHANCE && trial->end == END_RULES;) {
        run = table->player == PLAYER_CHANCE ? run + 1 : 0;
        if (run > LONGEST_CHANCE_RUN) {
            error_fail(error, "chance moved %d times in a row, and no player's turn came", run - 1);
            return TRIAL_FAILED;
        }
        if (table->player == PLAYER_CHANCE)
            make_move(trial, terms, game_table_chance(table, chance));
        else if (table->plies >= terms->max_plies)
            trial->end = END_CAPPED;
        else if (all_random)
            play_at_random(trial, terms->max_plies, rngs);
        else
            play_choice(trial, terms, rngs);
        if (trial->unseen_work >= MOVES_PER_LOOK)
            trial_look_at_clock(trial, terms->budget);
        if (terms->budget->stopped)
            return TRIAL_STOPPED;
        if (!failure_trap_is_clear(&table->trap, error))
            return TRIAL_FAILED;
    }
    if (table->player == PLAYER_FAILED) {
        variant_failure(variant, table->state, error);
        return TRIAL_FAILED;
    }
    if (trial->end == END_UNAVAILABLE) {
        error_fail(error, "%s cannot play: %s", table->seats[table->player]->spec,
                   trial->reason ? trial->reason : "it gave no reason");
        return TRIAL_FAILED;
    }
    if (table->player == PLAYER_NONE)
        trial->outcome = variant->steps.outcome(variant->rules, table->state);
    return TRIAL_FINISHED;
}

enum trial_status trial_play(struct trial *trial, const struct trial_terms *terms, int64_t number,
                             struct error *error)
{
    const struct variant *variant = trial->table.variant;
    trial_begin(trial, number);
    int first = trial->first;
    game_table_start(&trial->table, terms->agents[first], terms->agents[1 - first]);

    int64_t pair = variant->players == 2 ? number / 2 : number;
    uint64_t pair_seed = hash_join(terms->chance_stream, (uint64_t)pair);
    if (trial_has_opening(terms)) {
        struct opening_choice choice = {pair, hash_join(pair_seed, STREAM_OPENING)};
        if (!play_opening(trial, terms, choice, error))
            return TRIAL_FAILED;
    }
    struct rng chance = rng_seeded(hash_join(pair_seed, STREAM_CHANCE));
    struct rng rngs[2];
    trial_seed_players(rngs, terms->stream, number, first);
    return play_to_end(trial, terms, rngs, &chance, error);
}

bool trial_follow(struct trial *trial, int64_t number, const struct trial_row *row,
                  struct error *error)
{
    trial_begin(trial, number);
    if (!row->moves)
        return error_fail(error, "its moves were not stored");
    if (!move_list_parse(&trial->moves, trial->table.variant, row->moves, trial->table.state,
                         error))
        return error_prefix(error, "its stored moves cannot be followed: ");
    trial->table.plies = row->length;
    trial->outcome = trial->first ? -row->result : row->result;
    trial->end = row->end;
    trial->reason = row->reason;
    return true;
}
