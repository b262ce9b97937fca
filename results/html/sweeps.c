/* Scores pooled over matches: by agent, and by the values of each swept parameter. */
#include "results/html/figures.h"
#include "tourney/model/payoffs.h"
#include "tourney/model/people.h"
#include "tourney/statistics/estimates.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SERIES = 7, MOST_SWEEPS = 24 };

/* What a match's score means. A chart pools only the first kind that it has. */
enum score_kind { SCORE_CONTEST, SCORE_FIRST, SCORE_SOLVED, SCORE_PAYOFF, SCORE_KINDS };

static const char *const kind_names[] = {"contest", "first", "solved", "payoff"};

static enum score_kind kind_of(const struct match *match)
{
    if (match_goes_by_payoffs(match))
        return SCORE_PAYOFF;
    if (match->seats == 1)
        return SCORE_SOLVED;
    return match_is_self_play(match) ? SCORE_FIRST : SCORE_CONTEST;
}

static int seat_count(const struct match *match)
{
    if (kind_of(match) == SCORE_PAYOFF)
        return match_is_self_play(match) ? 0 : match->seats;
    return kind_of(match) == SCORE_CONTEST ? 2 : 1;
}

/* The matches behind one score. A zeroed one is empty. */
struct pooled {
    struct outcomes outcomes;
    struct estimate_sum scores; /* of matches with payoffs, or that a rule may have stopped */
};

static struct estimate score_of(const struct outcomes *outcomes, enum score_kind kind)
{
    if (kind == SCORE_SOLVED)
        return outcomes_solved_share(outcomes);
    return kind == SCORE_CONTEST ? outcomes_score(outcomes) : outcomes_first_score(outcomes);
}

static void pool_seat(struct pooled *total, const struct selection *selection, int index, int seat)
{
    const struct match *match = selection_match(selection, index);
    if (match_goes_by_payoffs(match)) {
        int agent = match->agents[seat];
        struct joint_payoffs joint = match_joint_payoffs(match, HELD_BY_SIDE);
        if (joint.count == 0 || match_first_entrant_of(match, agent) < seat)
            return;
        total->outcomes.trials += match->progress.outcomes.trials;
        estimate_sum_add(
            &total->scores,
            mean_estimate(joint_sum(&joint, weights_of_agent(match, agent)), match->has_stakes));
        return;
    }
    struct outcomes outcomes = match_outcomes(match, seat);
    outcomes_pool(&total->outcomes, &outcomes);
    if (matches_count_alike(selection->experiment))
        estimate_sum_add(&total->scores, score_of(&outcomes, kind_of(match)));
}

static json_t *score_to_json(const struct pooled *total, enum score_kind kind)
{
    struct estimate score = total->scores.count > 0 ? estimate_sum_mean(total->scores)
                                                    : score_of(&total->outcomes, kind);
    return json_pack("{so so so sI}", "value", real_to_json(score.value), "low",
                     real_to_json(score.low), "high", real_to_json(score.high), "trials",
                     (json_int_t)total->outcomes.trials);
}

json_t *scores_to_json(struct report *report)
{
    const struct selection *selection = &report->selection;
    int agent_count = selection->experiment->agent_count;
    struct pooled(*totals)[SCORE_KINDS] = memory_alloc((size_t)agent_count, sizeof *totals);
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        /* The payoffs of different games do not add up. */
        for (int seat = 0; seat < seat_count(match) && kind_of(match) != SCORE_PAYOFF; seat++)
            if (!match->has_people || match_is_person(match, seat))
                pool_seat(&totals[match->agents[seat]][kind_of(match)], selection, i, seat);
    }
    json_t *list = json_array();
    for (int agent = 0; agent < agent_count; agent++) {
        json_t *scores = json_object();
        for (enum score_kind kind = SCORE_CONTEST; kind < SCORE_KINDS; kind++)
            if (totals[agent][kind].outcomes.trials > 0)
                json_object_set_new(scores, kind_names[kind],
                                    score_to_json(&totals[agent][kind], kind));
        json_array_append_new(list, scores);
    }
    free(totals);
    return list;
}

/* What each line of a chart stands for. An agent's parameter takes the first for which there is
 * room. */
enum line_kind { LINE_OF_VARIANT, LINE_OF_GAME, LINE_OF_ALL, LINE_OF_AGENT };

struct series {
    const char *label;
    int agent, variant; /* rows, or -1 */
};

/* One parameter of the variants, or of the agents, that share a name. */
struct sweep {
    struct report *report;
    const char *name;
    struct axis axis;
    enum score_kind kind;
    enum line_kind line_kind;
    struct series series[MOST_SERIES];
    int series_count;
    bool overflows;       /* there are more series than have room */
    struct pooled *cells; /* by series, then place on the axis */
};

static bool is_of_agents(const struct sweep *sweep)
{
    return sweep->axis.key.owner == OWNER_AGENT;
}

/* -1 if the seat has no part in the sweep. */
static int place_of(const struct sweep *sweep, const struct match *match, int seat)
{
    const struct experiment *experiment = sweep->report->selection.experiment;
    int row = is_of_agents(sweep) ? match->agents[seat] : match->variant;
    const struct listing *listings =
        is_of_agents(sweep) ? experiment->agents : experiment->variants;
    return strcmp(listings[row].name, sweep->name) == 0 ? sweep->axis.place_of_listing[row] : -1;
}

static int series_of(struct sweep *sweep, const struct match *match, int seat)
{
    const struct experiment *experiment = sweep->report->selection.experiment;
    const struct listing *variant = &experiment->variants[match->variant];
    const struct series of_kind[] = {
        [LINE_OF_VARIANT] = {variant->label, -1, match->variant},
        [LINE_OF_GAME] = {variant->name, -1, -1},
        [LINE_OF_ALL] = {"all games", -1, -1},
        [LINE_OF_AGENT] = {match_label(experiment, match, seat), match->agents[seat], -1}};
    struct series series = of_kind[sweep->line_kind];
    for (int i = 0; i < sweep->series_count; i++)
        if (strcmp(sweep->series[i].label, series.label) == 0)
            return i;
    if (sweep->series_count == MOST_SERIES) {
        sweep->overflows = true;
        return -1;
    }
    sweep->series[sweep->series_count] = series;
    return sweep->series_count++;
}

/* Where not all agents have room, the lines go to the strongest. */
static void reserve_series(struct sweep *sweep)
{
    const struct ratings *ratings = report_ratings(sweep->report);
    if (is_of_agents(sweep) || sweep->kind != SCORE_CONTEST || ratings->count <= MOST_SERIES)
        return;
    const struct listing *agents = sweep->report->selection.experiment->agents;
    const int *ranking = report_ranking(sweep->report);
    for (int rank = 0; rank < MOST_SERIES; rank++) {
        int agent = ratings->items[ranking[rank]].agent;
        sweep->series[sweep->series_count++] = (struct series){agents[agent].label, agent, -1};
    }
}

static void pool_matches(struct sweep *sweep)
{
    const struct selection *selection = &sweep->report->selection;
    size_t places = (size_t)sweep->axis.count;
    memset(sweep->cells, 0, MOST_SERIES * places * sizeof *sweep->cells);
    sweep->series_count = 0;
    sweep->overflows = false;
    reserve_series(sweep);
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        if (kind_of(match) != sweep->kind || match->has_people ||
            match->progress.outcomes.trials == 0)
            continue;
        for (int seat = 0; seat < seat_count(match); seat++) {
            int place = place_of(sweep, match, seat);
            /* Both sides in one cell would cancel out. */
            bool cancels = is_of_agents(sweep) && sweep->kind == SCORE_CONTEST &&
                           place == place_of(sweep, match, seating_rival(seat));
            int series = place < 0 || cancels ? -1 : series_of(sweep, match, seat);
            if (series >= 0)
                pool_seat(&sweep->cells[series * places + place], selection, i, seat);
        }
    }
}

/* NULL unless some line has two points. */
static json_t *lines_to_json(const struct sweep *sweep)
{
    json_t *lines = json_array();
    bool varies = false;
    for (int series = 0; series < sweep->series_count; series++) {
        json_t *points = json_array();
        for (int place = 0; place < sweep->axis.count; place++) {
            const struct pooled *cell = &sweep->cells[series * sweep->axis.count + place];
            if (cell->outcomes.trials > 0)
                json_array_append_new(points,
                                      json_pack("[io]", place, score_to_json(cell, sweep->kind)));
        }
        varies |= json_array_size(points) > 1;
        json_array_append_new(lines, json_pack("{so si si so}", "label",
                                               text_to_json(sweep->series[series].label), "agent",
                                               sweep->series[series].agent, "variant",
                                               sweep->series[series].variant, "points", points));
    }
    if (varies)
        return lines;
    json_decref(lines);
    return NULL;
}

static void add_sweep(json_t *list, struct sweep sweep)
{
    sweep.cells = memory_alloc(MOST_SERIES * (size_t)sweep.axis.count, sizeof *sweep.cells);
    json_t *lines = NULL;
    for (int kind = SCORE_CONTEST; kind < SCORE_KINDS && !lines; kind++) {
        sweep.kind = (enum score_kind)kind;
        sweep.line_kind = is_of_agents(&sweep) ? LINE_OF_VARIANT : LINE_OF_AGENT;
        pool_matches(&sweep);
        while (sweep.overflows &&
               sweep.line_kind < (kind == SCORE_PAYOFF ? LINE_OF_GAME : LINE_OF_ALL)) {
            sweep.line_kind++;
            pool_matches(&sweep);
        }
        lines = lines_to_json(&sweep);
    }
    free(sweep.cells);
    if (!lines)
        return;
    json_t *values = json_array();
    for (int place = 0; place < sweep.axis.count; place++)
        json_array_append_new(values, text_to_json(sweep.axis.labels[place]));
    json_array_append_new(list,
                          json_pack("{so so sb ss sb so so}", "name", text_to_json(sweep.name),
                                    "parameter", text_to_json(sweep.axis.key.parameter), "ofAgents",
                                    is_of_agents(&sweep), "kind", kind_names[sweep.kind], "cut",
                                    sweep.overflows, "values", values, "lines", lines));
}

static bool is_swept(const struct listing *first, const struct listing *end, int parameter)
{
    const struct param_value *value = &first->recipe->values[parameter];
    for (const struct listing *other = first + 1; other < end; other++) {
        const struct param_value *its = recipe_value(other->recipe, value->key);
        if (its && strcmp(other->name, first->name) == 0 && strcmp(its->text, value->text) != 0)
            return true;
    }
    return false;
}

static void add_sweeps(json_t *list, struct report *report, enum key_owner owner)
{
    const struct experiment *experiment = report->selection.experiment;
    struct key key = {.owner = owner, .kind = KEY_PARAMETER};
    int count = 0;
    const struct listing *listings = key_listings(&key, experiment, &count);
    json_t *seen = json_object();
    for (const struct listing *first = listings; first < listings + count; first++) {
        if (json_object_get(seen, first->name))
            continue;
        json_object_set_new_nocheck(seen, first->name, json_true());
        for (int i = 0; i < first->recipe->value_count && json_array_size(list) < MOST_SWEEPS;
             i++) {
            key.text = key.parameter = first->recipe->values[i].key;
            if (is_swept(first, listings + count, i))
                add_sweep(list, (struct sweep){report, first->name,
                                               axis_open(key, experiment, &report->pool)});
        }
    }
    json_decref(seen);
}

json_t *sweeps_to_json(struct report *report)
{
    json_t *list = json_array();
    add_sweeps(list, report, OWNER_AGENT);
    add_sweeps(list, report, OWNER_VARIANT);
    return list;
}
