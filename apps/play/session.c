#include "apps/play/session.h"

#include "engines/api/playout.h"
#include "tourney/concepts/referee.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum stream { STREAM_CHANCE, STREAM_OPPONENT, STREAM_ADVISER, STREAM_REFEREE };

/* The referee has more playouts than in a tournament, which steadies the curve. */
enum { REFEREE_PLAYOUTS = 1024 };

static uint64_t seed_of(const struct session *session, enum stream stream)
{
    return hash_join(hash_join((uint64_t)session->seed, stream), (uint64_t)session->move_count);
}

static bool is_persons(const struct session *session, int player)
{
    return player == session->seat || (session->rival && player >= 0);
}

enum session_turn session_turn(const struct session *session)
{
    if (session->trial.player < 0 || session->trial.end != END_RULES || session->trial.trap.failed)
        return SESSION_OVER;
    return is_persons(session, session->trial.player) ? SESSION_PERSON : SESSION_OPPONENT;
}

static bool is_sound(const struct session *session, struct error *error)
{
    return failure_trap_is_clear(&session->trial.trap, error) &&
           (!session->budget.stopped || error_fail(error, "the game was stopped"));
}

/* Brings `seen` up to date. False if the person may not look now. */
static bool look(struct session *session)
{
    const struct variant *variant = session->variant;
    enum session_turn turn = session_turn(session);
    if (session->trial.player == PLAYER_FAILED || (variant->steps.view && turn == SESSION_OPPONENT))
        return false;
    if (turn == SESSION_OPPONENT)
        variant_observe(variant, session->trial.state, session->seat, session->seen);
    else
        memcpy(session->seen,
               turn == SESSION_PERSON ? trial_view(&session->trial) : session->trial.state,
               variant->state_size);
    return true;
}

double session_payoff_scale(const struct session *session)
{
    struct payoff_range range = session->variant->payoff_range;
    return fmax(range.most - range.even, range.even - range.least);
}

/* The person's mean payoff in random playouts, each from a resample of what they see. */
static double value_by_payoffs(struct session *session, struct referee_case position)
{
    const struct variant *variant = position.variant;
    struct rng rng = rng_seeded(position.seed);
    const void *state = position.state;
    double sum = 0;
    for (int i = 0; i < REFEREE_PLAYOUTS && budget_spend(&session->budget, 1); i++) {
        if (session_turn(session) != SESSION_OVER) {
            variant_resample(variant, position.state, session->seat, &rng, session->trial.scratch);
            state = session->trial.scratch;
        }
        double payoffs[MAX_SEATS];
        playout_payoffs(variant, state, &rng, payoffs);
        sum += payoffs[session->seat] - variant->payoff_range.even;
    }
    return sum / REFEREE_PLAYOUTS / session_payoff_scale(session);
}

/* The referee sees no more than the person, or the lead would give a hidden move away. */
static void judge(struct session *session)
{
    struct referee referee = settings_default().referee;
    referee.playouts = REFEREE_PLAYOUTS;
    struct referee_case position = {session->trial.trap.variant, session->seen,
                                    seed_of(session, STREAM_REFEREE)};
    budget_start(&session->budget, 0);
    failure_trap_begin(&session->trial.trap, NULL, &session->budget);
    const struct more_steps *more = session->variant->more;
    double value = 0;
    if (more->payoffs || (more->observe && !session->variant->steps.score))
        value = value_by_payoffs(session, position);
    else
        value += (session->seat ? -1 : 1) * referee_value(&referee, position, &session->budget);
    failure_trap_end(&session->trial.trap);
    if (session->move_count)
        session->moves[session->move_count - 1].value = value;
    else
        session->start_value = value;
}

static void seed_chance(struct session *session)
{
    session->trial.chance = rng_seeded(seed_of(session, STREAM_CHANCE));
}

/* The trial's witness. */
static void record(void *context, move_t move)
{
    struct session *session = context;
    const struct variant *variant = session->variant;
    struct trial *trial = &session->trial;
    int count = session->move_count++;
    session->moves = memory_resize(session->moves, (size_t)count + 1, sizeof *session->moves);
    struct session_move *made = &session->moves[count];
    *made = (struct session_move){
        .move = move,
        .player = trial->player,
        .facts = {.from = SITE_NONE, .to = SITE_NONE},
        .is_seen = variant_sees(variant, trial->state, move, session->seat),
        .value = NAN,
    };
    variant->steps.move_text(variant->rules, trial->state, move, made->text);
    if (variant->steps.move_facts && trial->player != PLAYER_CHANCE)
        made->facts = variant->steps.move_facts(variant->rules, trial->state, move);
    seed_chance(session);
}

static void keep(struct session *session)
{
    struct trial *trial = &session->trial;
    bool was_played = trial->end == END_RULES ? trial->plies > 0 : trial->end != END_UNAVAILABLE;
    if (session->keeper && was_played)
        session->kept = keeper_add(
            session->keeper, (struct finished_game){trial, session->seat, session->is_assisted});
}

/* Lets chance move, and judges the position. */
static bool settle(struct session *session, struct error *error)
{
    enum trial_status status = trial_advance(&session->trial, &session->budget, error);
    if (status == TRIAL_FAILED) {
        error->bad_input = false;
        return false;
    }
    if (status == TRIAL_FINISHED)
        keep(session);
    if (look(session) && session->variant->players > 1)
        judge(session);
    return is_sound(session, error);
}

/* Agents cannot take a move back, so they are told the game from its start. */
static void rewind_to(struct session *session, int move_count)
{
    struct trial *trial = &session->trial;
    session->move_count = move_count;
    session->kept = "";
    struct trial_terms terms = {.is_alone = true};
    for (int other = 0; session->opponents[other]; other++)
        terms.agents[other + (other >= session->seat)] = session->opponents[other];
    trial_start(trial, &terms, 0);
    trial_apply_all(trial, trial->moves.items, move_count);
    trial->terms.max_plies = settings_default().max_plies;
    trial->terms.witness = (struct witness){record, session};
    seed_chance(session);
}

static bool begin(struct session *session, struct error *error)
{
    rewind_to(session, 0);
    session->start_value = NAN;
    session->is_assisted = false;
    return settle(session, error);
}

static bool probe(struct session *session, struct agent *agent, struct error *error)
{
    return !agent || !agent->algorithm->probe ||
           agent->algorithm->probe(agent, &session->budget, error);
}

bool session_open(struct session *session, struct error *error)
{
    trial_open(&session->trial, session->variant);
    trial_open(&session->hint_trial, session->variant);
    session->seen = variant_new_state(session->variant, &session->pool);
    return probe(session, session->opponents[0], error) &&
           probe(session, session->adviser, error) && begin(session, error);
}

void session_close(struct session *session)
{
    trial_close(&session->trial);
    trial_close(&session->hint_trial);
    free(session->moves);
    pool_free(&session->pool);
}

bool session_renew(struct session *session, int seat, struct error *error)
{
    if (seat < 0 || seat >= session->variant->players)
        return error_set(error, "%s has no such seat", session->variant->spec);
    session->seat = seat;
    session->seed = session->seed == INT64_MAX ? 0 : session->seed + 1;
    return begin(session, error);
}

static bool is_persons_turn(const struct session *session, struct error *error)
{
    enum session_turn turn = session_turn(session);
    if (turn == SESSION_OVER)
        return error_set(error, "the game is over; undo a move, or begin a new game");
    return turn == SESSION_PERSON || error_set(error, "it is not your turn");
}

bool session_play(struct session *session, const char *text, struct error *error)
{
    move_t move = 0;
    if (!is_persons_turn(session, error) ||
        !variant_parse_move(session->variant, session->seen, text, &move, error))
        return false;
    trial_apply(&session->trial, move);
    return settle(session, error);
}

bool session_resign(struct session *session, struct error *error)
{
    if (!is_persons_turn(session, error))
        return false;
    trial_answer(&session->trial, &(struct choice){.end = END_RESIGNED});
    keep(session);
    look(session);
    return true;
}

bool session_reply(struct session *session, struct error *error)
{
    if (session_turn(session) != SESSION_OPPONENT)
        return error_set(error, "it is not the opponent's turn");
    struct rng rng = rng_seeded(seed_of(session, STREAM_OPPONENT));
    struct choice choice = trial_ask(&session->trial, &rng, &session->budget);
    if (!is_sound(session, error))
        return false;
    trial_answer(&session->trial, &choice);
    if (choice.end == END_RULES)
        return settle(session, error);
    keep(session);
    look(session);
    return true;
}

/* -1 if there is none. */
static int last_own_move(const struct session *session)
{
    int index = session->move_count - 1;
    while (index >= 0 && !is_persons(session, session->moves[index].player))
        index--;
    return index;
}

bool session_can_undo(const struct session *session)
{
    return last_own_move(session) >= 0;
}

static bool undo_from(struct session *session, int index, struct error *error)
{
    if (index < 0)
        return error_set(error, "you have no move to undo");
    rewind_to(session, index);
    session->is_assisted = true;
    look(session);
    return true;
}

bool session_undo(struct session *session, struct error *error)
{
    return undo_from(session, last_own_move(session), error);
}

bool session_undo_turn(struct session *session, struct error *error)
{
    int first = last_own_move(session);
    for (int index = first; index >= 0 && session->variant->players > 1; index--) {
        if (session->moves[index].player == session->moves[first].player)
            first = index;
        else if (session->moves[index].player != PLAYER_CHANCE)
            break;
    }
    return undo_from(session, first, error);
}

bool session_hint(struct session *session, struct choice *hint, struct error *error)
{
    if (!is_persons_turn(session, error))
        return false;
    struct rng rng = rng_seeded(seed_of(session, STREAM_ADVISER));
    trial_start_with(&session->hint_trial, session->adviser, session->trial.player);
    trial_apply_all(&session->hint_trial, session->trial.moves.items, session->move_count);
    *hint = trial_ask(&session->hint_trial, &rng, &session->budget);
    session->is_assisted |= hint->end == END_RULES;
    return failure_trap_is_clear(&session->hint_trial.trap, error) && is_sound(session, error) &&
           (hint->end == END_RULES ||
            error_set(error, "%s gave no hint: %s", session->adviser->spec,
                      hint->reason ? hint->reason : "it would resign"));
}

/* The moves of a simultaneous round are public once it is finished. */
bool session_reveals(const struct session *session, int index)
{
    const struct variant *variant = session->variant;
    if (session->moves[index].is_seen || session_turn(session) == SESSION_OVER)
        return true;
    if (!variant->simultaneous || session->moves[index].player == PLAYER_CHANCE)
        return false;
    while (index < session->move_count && session->moves[index].player != variant->players - 1)
        index++;
    return index < session->move_count;
}

bool session_has_view(const struct session *session)
{
    return !session->variant->steps.view || session_turn(session) != SESSION_OPPONENT ||
           session_can_undo(session);
}
