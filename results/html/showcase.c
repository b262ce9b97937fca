/* Replays the picked trials in a child process with a timer on it. So no slow agent, referee or
 * rule file can hold up the page, and none that crashes can lose it. */
#include "base/child.h"
#include "results/html/figures.h"
#include "results/html/picks.h"
#include "results/replay/replay.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WALL_SECONDS = 20 };

static json_int_t site_at(const json_t *pieces, size_t index)
{
    const json_t *piece = json_array_get(pieces, index);
    return piece ? json_integer_value(json_array_get(piece, 0)) : INT32_MAX;
}

/* The pieces that are new or changed, and [site] for each that is gone. */
static json_t *changes_between(const json_t *before, const json_t *after)
{
    json_t *changes = json_array();
    for (size_t old = 0, now = 0; old < json_array_size(before) || now < json_array_size(after);) {
        json_int_t order = site_at(before, old) - site_at(after, now);
        if (order < 0)
            json_array_append_new(changes, json_pack("[I]", site_at(before, old)));
        else if (!json_equal(json_array_get(before, old), json_array_get(after, now)))
            json_array_append(changes, json_array_get(after, now));
        old += order <= 0;
        now += order >= 0;
    }
    return changes;
}

static json_t *seats_to_json(const struct replay *replay, const double *values)
{
    json_t *list = json_array();
    for (int seat = 0; seat < replay->variant->players; seat++)
        json_array_append_new(list, real_to_json(values[seat]));
    return list;
}

static json_t *steps_to_json(const struct replay *replay)
{
    json_t *steps = json_array();
    json_t *before = json_array();
    for (int i = 0; i < replay->step_count && replay->steps[i].state; i++) {
        const struct replay_step *step = &replay->steps[i];
        if (!step->caption)
            continue;
        json_t *object = position_to_json(replay->variant, step->state);
        json_t *pieces = json_incref(json_object_get(object, "pieces"));
        json_object_set_new(object, "pieces", changes_between(before, pieces));
        json_decref(before);
        before = pieces;
        if (i > 0) {
            json_t *move = move_to_json(replay->variant, step[-1].state, step->move);
            json_object_set_new(move, "text", text_to_json(step->caption));
            json_object_set_new(object, "move", move);
        }
        json_object_set_new(object, "player", json_integer(step->player));
        json_object_set_new(object, "value", real_to_json(step->values[0]));
        if (replay->variant->players > 2 && !isnan(step->values[0]))
            json_object_set_new(object, "values", seats_to_json(replay, step->values));
        if (step->swing)
            json_object_set_new(object, "swing", json_true());
        json_array_append_new(steps, object);
    }
    json_decref(before);
    return steps;
}

/* An object, or a string that says why not. */
static json_t *trial_to_json(struct html_source source, struct pick pick, bool is_bare)
{
    struct replay replay;
    struct error error;
    struct replay_request request = {source.store, source.registry, pick.match, pick.trial,
                                     .without_referee = is_bare};
    if (!replay_open(&replay, request, &error)) {
        replay_close(&replay);
        return text_to_json(error.message);
    }
    const struct match *match = &source.store->experiment.matches[pick.match];
    json_t *agents = json_array();
    for (int seat = 0; seat < match->seats; seat++)
        json_array_append_new(agents, json_integer(match->agents[replay.entrants[seat]]));
    json_t *trial =
        json_pack("{si sI ss si so si ss si si so so}", "match", pick.match, "trial",
                  (json_int_t)pick.trial, "why", pick.why, "variant", match->variant, "agents",
                  agents, "outcome", (replay.payoffs[0] > 0) - (replay.payoffs[0] < 0), "end",
                  replay.end == END_RULES ? "" : trial_end_name(replay.end), "length",
                  replay.length, "swings", replay.swings, "board", board_to_json(replay.variant),
                  "steps", steps_to_json(&replay));
    json_object_set_new(trial, "unjudged", json_boolean(is_bare));
    if (match_goes_by_payoffs(match))
        json_object_set_new(trial, "payoffs", seats_to_json(&replay, replay.payoffs));
    replay_close(&replay);
    return trial;
}

struct showing {
    struct html_source source;
    const struct picks *picks;
    bool is_bare; /* stored moves without the referee: no search runs, so the CPU is not timed */
};

/* The child's whole life: a message of JSON for each pick, until a timer ends it. */
static void send_trials(struct child *parent, void *context)
{
    const struct showing *showing = context;
    signal(SIGVTALRM, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    struct itimerval timer = {.it_value.tv_sec = (time_t)PICKS_SECONDS};
    if (!showing->is_bare)
        setitimer(ITIMER_VIRTUAL, &timer, NULL);
    alarm(WALL_SECONDS);
    for (int i = 0; i < showing->picks->count; i++) {
        json_t *trial = trial_to_json(showing->source, showing->picks->items[i], showing->is_bare);
        char *text = json_dumps(trial, JSON_COMPACT | JSON_ENCODE_ANY);
        child_send(parent, text, text ? strlen(text) : 0);
        free(text);
        json_decref(trial);
    }
}

/* Returns the signal that ended the child, 0 for none, or -1 if there was no child. */
static int replay_apart(struct showing showing, json_t *showcase)
{
    struct child child = {0};
    struct reader text;
    if (!child_start(&child, send_trials, &showing))
        return -1;
    while (child_receive(&child, INFINITY, &text) == CHILD_MESSAGE) {
        json_t *answer = json_loadb((const char *)text.at, text.left, JSON_DECODE_ANY, NULL);
        json_array_append_new(
            json_object_get(showcase, json_is_string(answer) ? "refusals" : "trials"), answer);
    }
    int status = child_end(&child, INFINITY);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static size_t count_answers(const json_t *showcase)
{
    return json_array_size(json_object_get(showcase, "trials")) +
           json_array_size(json_object_get(showcase, "refusals"));
}

/* Of the picks from `first` on, those whose moves were stored. */
static struct picks picks_with_moves(const struct picks *picks, int first,
                                     const struct experiment *experiment)
{
    struct picks kept = {0};
    for (const struct pick *pick = picks->items + first; pick < picks->items + picks->count;
         pick++) {
        const struct progress *progress = &experiment->matches[pick->match].progress;
        if (progress->keep >= KEEP_MOVES && pick->trial < progress->kept_trials)
            kept.items[kept.count++] = *pick;
    }
    return kept;
}

json_t *showcase_to_json(struct html_source source)
{
    struct picks picks = picks_choose(source);
    json_t *showcase = json_pack("{s[] s[] sb}", "trials", "refusals", "plugins",
                                 source.store->plugin_count > source.registry->plugin_count);
    int ending = replay_apart((struct showing){source, &picks}, showcase);
    if (ending == SIGVTALRM || ending == SIGALRM) {
        struct picks kept =
            picks_with_moves(&picks, (int)count_answers(showcase), &source.store->experiment);
        ending = replay_apart((struct showing){source, &kept, .is_bare = true}, showcase);
        picks.some_too_slow |= ending == 0 && count_answers(showcase) < (size_t)picks.count;
    }
    bool timed_out = ending == SIGVTALRM || ending == SIGALRM;
    if (ending != 0 && !timed_out)
        json_array_append_new(json_object_get(showcase, "refusals"),
                              json_string("the process that replays trials failed"));
    json_object_set_new(showcase, "tooSlow", json_boolean(timed_out || picks.some_too_slow));
    return showcase;
}
