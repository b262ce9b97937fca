#include "apps/tspin/trainer/progress.h"

#include "apps/tspin/trainer/deck.h"
#include "tourney/statistics/score.h"

#include <limits.h>
#include <math.h>

static const double z95 = 1.959964;

static json_t *estimate_to_json(struct estimate estimate)
{
    /* Jansson gives NULL for a number that is not finite. */
    return json_pack("{s:o?, s:o?, s:o?}", "value", json_real(estimate.value), "low",
                     json_real(estimate.low), "high", json_real(estimate.high));
}

static json_t *share_to_json(int successes, int trials)
{
    return estimate_to_json(trials ? wilson_estimate(successes, trials)
                                   : (struct estimate){NAN, NAN, NAN});
}

/* The 97.5% point of Student's distribution: a table, then a series that is within 0.2%. */
static double student_limit(int freedom)
{
    static const double small[] = {NAN, 12.706, 4.303, 3.182, 2.776};
    if (freedom < COUNT_OF(small))
        return small[freedom];
    return z95 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
}

static json_t *mean_to_json(double sum, double squares, int count)
{
    if (count == 0)
        return estimate_to_json((struct estimate){NAN, NAN, NAN});
    double mean = sum / count;
    double variance = fmax(squares - sum * mean, 0) / (count - 1);
    double margin = student_limit(count - 1) * sqrt(variance / count);
    return estimate_to_json(
        (struct estimate){mean, margin > mean ? 0 : mean - margin, mean + margin});
}

/* The score interval of a Poisson count, which is not empty for a count of 0. */
static json_t *rate_to_json(double count, double minutes)
{
    double middle = count + z95 * z95 / 2;
    double margin = z95 * sqrt(count + z95 * z95 / 4);
    return estimate_to_json((struct estimate){count / minutes, fmax(middle - margin, 0) / minutes,
                                              (middle + margin) / minutes});
}

static double member_number(const json_t *record, const char *key)
{
    return json_number_value(json_object_get(record, key));
}

static json_t *summarise_attempts(const json_t *attempts)
{
    int count = (int)json_array_size(attempts);
    int solved = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
        const json_t *attempt = json_array_get(attempts, (size_t)i);
        if (!member_is(attempt, "result", "solved"))
            continue;
        double seconds = member_number(attempt, "seconds");
        solved++;
        sum += seconds;
        squares += seconds * seconds;
    }
    const json_t *first = json_array_get(attempts, 0);
    const json_t *problem = json_object_get(first, "problem");
    return json_pack("{s:s?, s:s?, s:s?, s:i, s:i, s:i, s:o, s:o}", "mode",
                     member_text(first, "mode"), "time", member_text(first, "time"), "goal",
                     member_text(problem, "goal"), "steps",
                     (int)json_string_length(json_object_get(problem, "queue")), "attempts", count,
                     "solved", solved, "share", share_to_json(solved, count), "seconds",
                     mean_to_json(sum, squares, solved));
}

/* How many problems of the set were not attempted; 0 if its size is not on record. */
static int count_left(const json_t *attempts)
{
    double size = member_number(json_array_get(attempts, 0), "count");
    return (int)fmin(fmax(size - (double)json_array_size(attempts), 0), INT_MAX);
}

/* A test mixes easy and hard problems, so a part of one has no score. */
static bool is_scored(const json_t *attempts)
{
    return !member_is(json_array_get(attempts, 0), "mode", mode_name(MODE_TEST)) ||
           count_left(attempts) == 0;
}

static json_t *summarise_set(const json_t *attempts)
{
    json_t *summary = summarise_attempts(attempts);
    json_object_set_new(summary, "left", json_integer(count_left(attempts)));
    if (!is_scored(attempts)) {
        json_object_set_new(summary, "share", share_to_json(0, 0));
        json_object_set_new(summary, "seconds", mean_to_json(0, 0, 0));
    }
    return summary;
}

static json_t *summarise_games(const json_t *games)
{
    int count = (int)json_array_size(games);
    int won = 0;
    int matches = 0;
    int matches_won = 0;
    double tspins = 0;
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        const json_t *game = json_array_get(games, (size_t)i);
        won += member_is(game, "result", "won");
        matches += member_text(game, "match_result") != NULL;
        matches_won += member_is(game, "match_result", "won");
        tspins += member_number(game, "tspins");
        seconds += member_number(game, "seconds");
    }
    return json_pack("{s:s?, s:i, s:i, s:i, s:i, s:o, s:o}", "level",
                     member_text(json_array_get(games, 0), "level"), "games", count, "won", won,
                     "matches", matches, "matches_won", matches_won, "share",
                     share_to_json(won, count), "tspins_per_minute",
                     rate_to_json(tspins, seconds / 60));
}

struct grouping {
    const char *kind, *key;
    json_t *(*summarise)(const json_t *records);
};

/* The records for each value of a member, in the order of their first. */
static json_t *group(const json_t *records, const char *player, struct grouping grouping)
{
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const char *name = member_text(record, grouping.key);
        if (!name || !record_is(record, grouping.kind, player))
            continue;
        if (!json_object_get(groups, name))
            json_object_set_new(groups, name, json_array());
        json_array_append(json_object_get(groups, name), record);
    }
    return groups;
}

static json_t *summarise_groups(const json_t *records, const char *player, struct grouping grouping)
{
    json_t *groups = group(records, player, grouping);
    json_t *summaries = json_array();
    for (void *at = json_object_iter(groups); at; at = json_object_iter_next(groups, at))
        json_array_append_new(summaries, grouping.summarise(json_object_iter_value(at)));
    json_decref(groups);
    return summaries;
}

static int count_rated(const json_t *records, const char *player)
{
    json_t *ids = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        const char *id = member_text(json_object_get(record, "problem"), "id");
        if (id && record_is(record, "rating", player) && member_number(record, "interest") > 0)
            json_object_set_new(ids, id, json_true());
    }
    int count = (int)json_object_size(ids);
    json_decref(ids);
    return count;
}

json_t *progress_to_json(const json_t *records, const char *player)
{
    struct grouping modes = {"attempt", "mode", summarise_attempts};
    struct grouping sets = {"attempt", "set", summarise_set};
    struct grouping levels = {"game", "level", summarise_games};
    json_t *by_set = group(records, player, sets);
    json_t *scored = json_array();
    for (void *at = json_object_iter(by_set); at; at = json_object_iter_next(by_set, at))
        if (is_scored(json_object_iter_value(at)))
            json_array_extend(scored, json_object_iter_value(at));
    json_t *totals = summarise_groups(scored, player, modes);
    json_decref(scored);
    json_decref(by_set);
    return json_pack("{s:o, s:o, s:o, s:i, s:i}", "modes", totals, "sets",
                     summarise_groups(records, player, sets), "levels",
                     summarise_groups(records, player, levels), "rated",
                     count_rated(records, player), "ratings_needed", RATINGS_FOR_TASTE);
}
