#include "apps/tspin/trainer/sitting.h"

#include "base/clock.h"
#include "engines/games/tetris/reach.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The page's clock starts a little after ours, and its request takes time to arrive. */
static const double grace_seconds = 0.25;

struct attempt {
    struct card card;
    struct field field;
    struct placement placements[PROBLEM_MAX_STEPS];
    int placed;
    double started;
    bool is_open, is_retry, answer_shown;
    int ratings[TARGET_COUNT]; /* 0 for none */

    /* Once it has ended. */
    const char *result;
    double seconds;
    bool is_solved;
    struct placement finish;
};

struct sitting {
    struct desk *desk;
    struct visit visit;
    struct deck deck;
    double limit; /* 0 for none */
    struct attempt attempt;
    int solved;
    double solving_seconds;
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

static json_t *answer_to_json(const struct problem *problem)
{
    json_t *answer = placements_to_json(problem->solution.steps, problem->steps);
    json_array_append_new(answer, placement_to_json(problem->solution.finish));
    return answer;
}

static json_t *verdict_to_json(const struct attempt *ended)
{
    return json_pack("{s:s, s:f, s:o*, s:o*}", "result", ended->result, "seconds", ended->seconds,
                     "answer", ended->answer_shown ? answer_to_json(&ended->card.problem) : NULL,
                     "finish", ended->is_solved ? placement_to_json(ended->finish) : NULL);
}

/* The ratings that differ from `others`. */
static json_t *ratings_to_json(const int ratings[TARGET_COUNT], const int others[TARGET_COUNT])
{
    json_t *object = json_object();
    for (int target = 0; target < TARGET_COUNT; target++)
        if (ratings[target] && ratings[target] != others[target])
            json_object_set_new(object, target_name(target), json_integer(ratings[target]));
    return object;
}

static json_t *sitting_to_json(const struct sitting *sitting)
{
    const struct attempt *attempt = &sitting->attempt;
    const struct problem *problem = &attempt->card.problem;
    json_t *reply = json_pack(
        "{s:i, s:i, s:o, s:s, s:o, s:o, s:s?, s:b, s:o, s:o, s:f}", "number", sitting->deck.dealt,
        "count", sitting->deck.count, "limit", limit_to_json(sitting->limit), "goal",
        goal_name(problem->goal), "field", field_to_json(&problem->field), "queue",
        queue_to_json(problem->queue, problem->steps), "picked_by", attempt->card.picked_by,
        "is_retry", attempt->is_retry, "ratings",
        ratings_to_json(attempt->ratings, (int[TARGET_COUNT]){0}), "placements",
        placements_to_json(attempt->placements, attempt->placed), "seconds",
        seconds_since(attempt->started));
    if (attempt->is_open)
        json_object_set_new(reply, "choices", choices_to_json(attempt));
    else
        json_object_set_new(reply, "verdict", verdict_to_json(attempt));
    return reply;
}

json_t *sitting_next(struct sitting *sitting, const json_t *request, struct error *error)
{
    (void)request;
    struct deck *deck = &sitting->deck;
    struct card card;
    if (sitting->attempt.is_open)
        return refuse(error, "finish this problem first");
    if (deck->dealt == deck->count)
        return json_pack("{s:b, s:i, s:f}", "done", true, "solved", sitting->solved, "seconds",
                         sitting->solving_seconds);
    if (!deck_deal(deck, &card, error))
        return NULL;
    sitting->attempt = (struct attempt){
        .card = card, .field = card.problem.field, .started = clock_now(), .is_open = true};
    return sitting_to_json(sitting);
}

json_t *sitting_resume(struct sitting *sitting, const json_t *request, struct error *error)
{
    return sitting->deck.dealt ? sitting_to_json(sitting) : sitting_next(sitting, request, error);
}

json_t *sitting_retry(struct sitting *sitting, const json_t *request, struct error *error)
{
    (void)request;
    struct attempt *attempt = &sitting->attempt;
    if (sitting->deck.mode == MODE_TEST)
        return refuse(error, "a test gives one try at each problem");
    if (!sitting->deck.dealt || attempt->is_open)
        return refuse(error, "a problem is tried again after the attempt");
    attempt->field = attempt->card.problem.field;
    attempt->placed = 0;
    attempt->started = clock_now();
    attempt->is_open = true;
    attempt->is_retry = true;
    attempt->is_solved = false;
    return sitting_to_json(sitting);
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

/* `ended` becomes the sitting's attempt only once it is saved, so a failed call can be repeated. */
static json_t *end_attempt(struct sitting *sitting, struct attempt ended, const char *result,
                           struct error *error)
{
    const struct card *card = &ended.card;
    ended.result = result;
    ended.seconds =
        fmin(seconds_since(ended.started), sitting->limit > 0 ? sitting->limit : INFINITY);
    ended.is_open = false;
    ended.answer_shown |= sitting->deck.mode == MODE_TRAINING;
    json_t *details = json_pack(
        "{s:i, s:s, s:f, s:o, s:b, s:s*, s:o*, s:o}", "count", sitting->deck.count, "result",
        result, "seconds", ended.seconds, "limit", limit_to_json(sitting->limit), "answer_shown",
        ended.answer_shown, "picked_by", card->picked_by, "predicted_interest",
        card->picked_by ? json_real(round(100 * card->predicted_interest) / 100) : NULL,
        "placements", placements_to_json(ended.placements, ended.placed));
    if (!save(sitting, ended.is_retry ? "retry" : "attempt", details, error))
        return NULL;
    sitting->attempt = ended;
    if (ended.is_solved && !ended.is_retry) {
        sitting->solved++;
        sitting->solving_seconds += ended.seconds;
    }
    return verdict_to_json(&ended);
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
    attempt.is_solved = solver_finish(&attempt.field, problem->goal, &attempt.finish);
    return end_attempt(sitting, attempt, attempt.is_solved ? "solved" : "failed", error);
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

static bool read_ratings(const json_t *request, struct attempt *attempt)
{
    bool is_any = false;
    for (int target = 0; target < TARGET_COUNT; target++) {
        const json_t *value = json_object_get(request, target_name(target));
        json_int_t rating = json_integer_value(value);
        if (!value)
            continue;
        if (rating < RATING_LOWEST || rating > RATING_HIGHEST)
            return false;
        attempt->ratings[target] = (int)rating;
        is_any = true;
    }
    return is_any;
}

json_t *sitting_rate(struct sitting *sitting, const json_t *request, struct error *error)
{
    struct attempt rated = sitting->attempt;
    if (!sitting->deck.dealt || rated.is_open)
        return refuse(error, "a problem is rated after the attempt");
    if (!read_ratings(request, &rated))
        return refuse(error, "give the interest, the difficulty or both, from 1 to 5");
    if (memcmp(rated.ratings, sitting->attempt.ratings, sizeof rated.ratings) == 0)
        return json_object();
    json_t *details = ratings_to_json(rated.ratings, sitting->attempt.ratings);
    json_t *earlier = ratings_to_json(sitting->attempt.ratings, rated.ratings);
    if (json_object_size(earlier) > 0) {
        json_object_set(details, "replaces", earlier);
        json_object_set_new(details, "version", json_integer(LOG_REPLACING_VERSION));
    }
    json_decref(earlier);
    json_object_set_new(details, "answer_shown", json_boolean(rated.answer_shown));
    if (!save(sitting, "rating", details, error))
        return NULL;
    sitting->attempt = rated;
    const json_t *records = sitting->desk->log.records;
    const json_t *saved = json_array_get(records, json_array_size(records) - 1);
    return deck_note_rating(&sitting->deck, saved, error) ? json_object() : NULL;
}
