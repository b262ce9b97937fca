/* How far the experiment is, and the path of each sequential test. */
#include "base/text.h"
#include "results/html/figures.h"
#include "tourney/count/stop.h"
#include "tourney/statistics/sprt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_TESTS = 24, ROWS_AT_ONCE = 1 << 16 };

static void add_point(json_t *path, int64_t trials, double llr)
{
    json_array_append_new(path, json_pack("[If]", (json_int_t)trials, isfinite(llr) ? llr : 0));
}

/* The ratio at each look but the last, from the stored rows. False if they do not reach that far.
 */
static bool trace_test(json_t *path, struct store *store, int row)
{
    const struct match *match = &store->experiment.matches[row];
    const struct stop_rule *rule = &store->experiment.settings.stop;
    int64_t trials = match->progress.outcomes.trials;
    struct outcomes so_far = {0};
    struct bytes rows = {0};
    struct error unused; /* the path ends there */
    while (so_far.trials < trials) {
        int64_t limit = so_far.trials + ROWS_AT_ONCE;
        struct trial_range range = {so_far.trials, limit < trials ? limit : trials};
        rows.size = 0;
        if (range.limit > match->progress.kept_trials ||
            !store_read_rows(store, row, range, &rows, &unused))
            break;
        struct reader reader = reader_over(&rows);
        for (int64_t trial = range.first; trial < range.limit; trial++) {
            struct trial_row played;
            trial_row_take(&reader, &played);
            outcomes_add(&so_far, (struct trial_outcome){trial, 2, played.result});
            if (trial + 1 != stop_next_look(rule, 2, trial) || trial + 1 == trials)
                continue;
            struct outcomes of_a = outcomes_seen_by(&so_far, match->order.side_of[0]);
            struct sample pairs = outcomes_pairs(&of_a);
            add_point(path, trial + 1, sprt_llr(rule, &pairs));
        }
    }
    bytes_free(&rows);
    return so_far.trials == trials;
}

static json_t *test_to_json(struct store *store, int row)
{
    const struct match *match = &store->experiment.matches[row];
    json_t *path = json_array();
    add_point(path, 0, 0);
    bool whole = !match->progress.repeats && trace_test(path, store, row);
    add_point(path, match->progress.outcomes.trials, match->progress.judgement.llr);
    return json_pack("{si si s[ii] so sb}", "match", row, "variant", match->variant, "agents",
                     match->agents[0], match->agents[1], "path", path, "whole", whole);
}

/* Those that are still open come first. */
static json_t *tests_to_json(struct html_source source)
{
    const struct selection *selection = &source.report->selection;
    json_t *tests = json_array();
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < selection->count && json_array_size(tests) < MOST_TESTS; i++) {
            const struct match *match = selection_match(selection, i);
            bool is_open = match_status(selection->experiment, match) == MATCH_UNFINISHED;
            if (match->seats == 2 && !match->has_people && !match_goes_by_payoffs(match) &&
                is_open == (pass == 0))
                json_array_append_new(tests, test_to_json(source.store, selection->rows[i]));
        }
    }
    return tests;
}

/* From lines of "NAME WORKERS". */
static json_t *hosts_to_json(const char *lines, struct pool *pool)
{
    json_t *hosts = json_array();
    char *rest = pool_text(pool, lines);
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, " ");
        int64_t workers = 0;
        if (line && text_to_integer(line, &workers))
            json_array_append_new(hosts,
                                  json_pack("[oI]", text_to_json(name), (json_int_t)workers));
    }
    return hosts;
}

static json_t *live_to_json(const struct live_run *live)
{
    char left[NUMBER_TEXT_SIZE];
    if (!live)
        return json_null();
    return json_pack("{so ss sf}", "rate", real_to_json(live->trials_per_second), "left",
                     isfinite(live->seconds_left) ? text_from_seconds(live->seconds_left, left)
                                                  : "",
                     "interval", live->interval);
}

json_t *run_progress_to_json(struct html_source source)
{
    const struct selection *selection = &source.report->selection;
    const struct stop_rule *rule = &selection->experiment->settings.stop;
    json_int_t done = 0;
    json_int_t total = 0;
    int ended = 0;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        bool is_open = match_status(selection->experiment, match) == MATCH_UNFINISHED;
        int64_t trials = match->progress.outcomes.trials;
        done += trials;
        total += is_open && match->target > trials ? match->target : trials;
        ended += !is_open;
    }
    /* A finished experiment gets the same page whenever it is made. */
    bool is_over = ended == selection->count && !source.live;
    json_t *progress =
        json_pack("{so sI sI sI si sb so}", "live", live_to_json(source.live), "written",
                  (json_int_t)(is_over ? 0 : time(NULL)), "done", done, "total", total, "ended",
                  ended, "stopsEarly", rule->kind != STOP_NEVER, "hosts",
                  hosts_to_json(source.live ? source.live->hosts : "", &source.report->pool));
    json_object_set_new(progress, "tests",
                        rule->kind == STOP_SPRT ? tests_to_json(source) : json_array());
    if (rule->kind == STOP_SPRT)
        json_object_set_new(progress, "sprt",
                            json_pack("{sf sf sf sf ss}", "lower", sprt_limits(rule).lower, "upper",
                                      sprt_limits(rule).upper, "elo0", rule->elo0, "elo1",
                                      rule->elo1, "unit",
                                      rule->normalized ? "normalised Elo" : "Elo"));
    return progress;
}
