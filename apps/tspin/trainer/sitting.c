#include "apps/tspin/trainer/sitting.h"

#include "base/clock.h"
#include "engines/games/tetris/reach.h"

#include <math.h>
#include <stdlib.h>

/* The page's clock starts a little after ours, and its request takes time to arrive. */
static const double grace_seconds = 0.25;

struct attempt {
    struct card card;
    struct field field;
    struct placement placements[PROBLEM_MAX_STEPS];
    int placed;
    double started;
    bool is_open, answer_shown, is_rated;
};

struct sitting {
    struct desk *desk;
    struct visit visit;
    struct deck deck;
    double limit; /* 0 for none */
    struct attempt attempt;
};

static int mode_count(const struct trainer_settings *settings, enum mode mode)
{
    static const int counts[] = {[MODE_RATING] = 50, [MODE_TEST] = 15, [MODE_TRAINING] = 75};
    return settings->count ? settings->count : counts[mode];
}

static double mode_limit(const struct trainer_settings *settings, enum mode mode)
{
    static const double limits[] = {[MODE_RATING] = 0, [MODE_TEST] = 30, [MODE_TRAINING] = 20};
    return limits[mode] > 0 && settings->seconds > 0 ? settings->seconds : limits[mode];
}

static json_t *limit_to_json(double limit)
{
    return limit > 0 ? json_real(limit) : json_null();
}

json_t *mode_to_json(const struct trainer_settings *settings, enum mode mode)
{
    return json_pack("{s:s, s:i, s:o}", "name", mode_name(mode), "count",
                     mode_count(settings, mode), "limit",
                     limit_to_json(mode_limit(settings, mode)));
}

static bool read_choices(const json_t *request, struct deck *deck, struct error *error)
{
    const char *goal = member_text(request, "goal");
    const json_t *steps = json_object_get(request, "steps");
    while (deck->mode < MODE_COUNT - 1 && !member_is(request, "mode", mode_name(deck->mode)))
        deck->mode++;
    if (!member_is(request, "mode", mode_name(deck->mode)))
        return error_set(error, "the mode must be rating, test or training");
    json_int_t count = steps ? json_integer_value(steps) : 2;
    if (count < 1 || count > PROBLEM_MAX_STEPS)
        return error_set(error, "the steps must be from 1 to %d", PROBLEM_MAX_STEPS);
    deck->steps = (int)count;
    return goal_parse(goal ? goal : goal_name(GOAL_DOUBLE), &deck->goal, error);
}

struct sitting *sitting_open(struct desk *desk, const struct visit *visit, const json_t *request,
                             struct error *error)
{
    struct deck deck = {.desk = desk};
    if (!read_choices(request, &deck, error))
        return NULL;
    deck.count = mode_count(desk->settings, deck.mode);
    struct sitting *sitting = memory_alloc(1, sizeof *sitting);
    *sitting = (struct sitting){desk, *visit, deck, mode_limit(desk->settings, deck.mode)};
    if (deck_open(&sitting->deck, visit, error))
        return sitting;
    sitting_close(sitting);
    return NULL;
}

void sitting_close(struct sitting *sitting)
{
    if (sitting)
        deck_close(&sitting->deck);
    free(sitting);
}

/* Where the current piece can come to rest. */
static json_t *choices_to_json(const struct attempt *attempt)
{
    struct placement placements[MAX_PLACEMENTS];
    int mino = attempt->card.problem.queue[attempt->placed];
    return placements_to_json(placements, reach_list(&attempt->field, mino, placements));
}

static json_t *refuse(struct error *error, const char *message)
{
    error_set(error, "%s", message);
    return NULL;
}

json_t *sitting_next(struct sitting *sitting, const json_t *request, struct error *error)
{
    (void)request;
    struct deck *deck = &sitting->deck;
    struct card card;
    if (sitting->attempt.is_open)
        return refuse(error, "finish this problem first");
    if (deck->dealt == deck->count)
        return json_pack("{s:b}", "done", true);
    if (!deck_deal(deck, &card, error))
        return NULL;
    sitting->attempt = (struct attempt){
        .card = card, .field = card.problem.field, .started = clock_now(), .is_open = true};
    return json_pack("{s:i, s:i, s:o, s:s, s:o, s:o, s:o, s:s?}", "number", deck->dealt, "count",
                     deck->count, "limit", limit_to_json(sitting->limit), "goal",
                     goal_name(card.problem.goal), "field", field_to_json(&card.problem.field),
                     "queue", queue_to_json(card.problem.queue, card.problem.steps), "choices",
                     choices_to_json(&sitting->attempt), "picked_by", card.picked_by);
}

/* Writes a record about the current problem. Takes the reference of `details`. */
static bool save(struct sitting *sitting, const char *kind, json_t *details, struct error *error)
{
    json_t *record = json_pack("{s:s, s:s, s:i}", "set", sitting->visit.ticket, "mode",
                               mode_name(sitting->deck.mode), "number", sitting->deck.dealt);
    json_object_update_new(record, details);
    json_object_set_new(record, "problem", problem_to_json(&sitting->attempt.card.problem));
    return log_append(&sitting->desk->log, kind, sitting->visit.player, record, error);
}

static json_t *answer_to_json(const struct problem *problem)
{
    json_t *answer = placements_to_json(problem->solution.steps, problem->steps);
    json_array_append_new(answer, placement_to_json(problem->solution.finish));
    return answer;
}

/* `ended` becomes the sitting's attempt only once it is saved, so a failed call can be repeated. */
static json_t *end_attempt(struct sitting *sitting, struct attempt ended, const char *result,
                           struct error *error)
{
    const struct card *card = &ended.card;
    double seconds =
        fmin(seconds_since(ended.started), sitting->limit > 0 ? sitting->limit : INFINITY);
    ended.is_open = false;
    ended.answer_shown |= sitting->deck.mode == MODE_TRAINING;
    json_t *details =
        json_pack("{s:s, s:f, s:o, s:b, s:s*, s:o*, s:o}", "result", result, "seconds", seconds,
                  "limit", limit_to_json(sitting->limit), "answer_shown", ended.answer_shown,
                  "picked_by", card->picked_by, "predicted_interest",
                  card->picked_by ? json_real(round(100 * card->predicted_interest) / 100) : NULL,
                  "placements", placements_to_json(ended.placements, ended.placed));
    if (!save(sitting, "attempt", details, error))
        return NULL;
    sitting->attempt = ended;
    return json_pack("{s:s, s:f, s:o*}", "result", result, "seconds", seconds, "answer",
                     ended.answer_shown ? answer_to_json(&card->problem) : NULL);
}

static bool is_overdue(const struct sitting *sitting, double grace)
{
    return sitting->limit > 0 && seconds_since(sitting->attempt.started) > sitting->limit + grace;
}

json_t *sitting_place(struct sitting *sitting, const json_t *request, struct error *error)
{
    struct attempt attempt = sitting->attempt;
    const struct problem *problem = &attempt.card.problem;
    struct placement placement;
    if (!attempt.is_open)
        return refuse(error, "no problem is open");
    if (is_overdue(sitting, grace_seconds))
        return end_attempt(sitting, attempt, "timeout", error);
    if (!placement_from_json(json_object_get(request, "placement"), &placement, error))
        return NULL;
    if (placement.mino != problem->queue[attempt.placed] || !reach_find(&attempt.field, &placement))
        return refuse(error, "the current piece cannot come to rest there");
    field_lock(&attempt.field, placement);
    attempt.placements[attempt.placed++] = placement;
    if (attempt.placed < problem->steps) {
        sitting->attempt = attempt;
        return json_pack("{s:o}", "choices", choices_to_json(&attempt));
    }
    struct placement finish;
    bool is_solved = solver_finish(&attempt.field, problem->goal, &finish);
    json_t *reply = end_attempt(sitting, attempt, is_solved ? "solved" : "failed", error);
    if (reply && is_solved)
        json_object_set_new(reply, "finish", placement_to_json(finish));
    return reply;
}

json_t *sitting_give_up(struct sitting *sitting, const json_t *request, struct error *error)
{
    (void)request;
    if (!sitting->attempt.is_open)
        return refuse(error, "no problem is open");
    const char *result = is_overdue(sitting, -grace_seconds) ? "timeout" : "gave_up";
    return end_attempt(sitting, sitting->attempt, result, error);
}

json_t *sitting_answer(struct sitting *sitting, const json_t *request, struct error *error)
{
    (void)request;
    struct attempt attempt = sitting->attempt;
    if (sitting->deck.mode == MODE_TEST)
        return refuse(error, "a test shows no answers");
    if (!sitting->deck.dealt)
        return refuse(error, "no problem has been shown");
    attempt.answer_shown = true;
    if (attempt.is_open)
        return end_attempt(sitting, attempt, "gave_up", error);
    if (!sitting->attempt.answer_shown && !save(sitting, "answer", json_object(), error))
        return NULL;
    sitting->attempt = attempt;
    return json_pack("{s:o}", "answer", answer_to_json(&attempt.card.problem));
}

json_t *sitting_rate(struct sitting *sitting, const json_t *request, struct error *error)
{
    struct attempt *attempt = &sitting->attempt;
    if (!sitting->deck.dealt || attempt->is_open || attempt->is_rated)
        return refuse(error, "a problem is rated once, after the attempt");
    json_t *details = json_object();
    bool is_valid = true;
    for (int target = 0; target < TARGET_COUNT; target++) {
        json_t *value = json_object_get(request, target_name(target));
        json_int_t rating = json_integer_value(value);
        is_valid &= !value || (rating >= RATING_LOWEST && rating <= RATING_HIGHEST);
        if (value)
            json_object_set(details, target_name(target), value);
    }
    if (!is_valid || json_object_size(details) == 0) {
        json_decref(details);
        return refuse(error, "give the interest, the difficulty or both, from 1 to 5");
    }
    json_object_set_new(details, "answer_shown", json_boolean(attempt->answer_shown));
    if (!save(sitting, "rating", details, error))
        return NULL;
    attempt->is_rated = true;
    const json_t *records = sitting->desk->log.records;
    const json_t *saved = json_array_get(records, json_array_size(records) - 1);
    return deck_note_rating(&sitting->deck, saved, error) ? json_object() : NULL;
}
