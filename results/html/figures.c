#include "results/html/figures.h"

#include "base/version.h"
#include "results/analysis/design.h"
#include "results/analysis/matches.h"
#include "results/analysis/payoff_tables.h"
#include "results/html/map_json.h"
#include "results/report/findings/findings.h"
#include "results/report/measure_names.h"
#include "results/report/summary.h"
#include "tourney/concepts/catalogue.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIANTS_WITH_CONCEPTS = 60 };

/* Of /matches, which has too many columns to carry 10,000 rows of each. */
static const char match_columns[] =
    " variant agent_a agent_b status verdict trials wins_a draws wins_b score_a score_a_low"
    " score_a_high significant score_first length_mean swing_mean solved_share"
    " solved_share_low solved_share_high solved_length_mean points_a payoff_a payoff_a_low "
    "payoff_a_high ";

json_t *real_to_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *cell_to_json(const struct column *column, size_t row)
{
    if (column->type == COLUMN_TEXT)
        return text_to_json(column->texts[row]);
    if (column->type == COLUMN_REAL)
        return real_to_json(column->reals[row]);
    return column->integers[row] == -1 ? json_null() : json_integer(column->integers[row]);
}

static bool is_listed(const char *name, const char *names)
{
    char *word = memory_format(" %s ", name);
    bool found = strstr(names, word) != NULL;
    free(word);
    return found;
}

static json_t *table_to_json(const struct table *table, const char *names)
{
    json_t *columns = json_array();
    for (int i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (names && !is_listed(column->name, names))
            continue;
        json_t *values = json_array();
        for (size_t row = 0; row < table->row_count; row++)
            json_array_append_new(values, cell_to_json(column, row));
        json_array_append_new(columns, json_pack("[oo]", text_to_json(column->name), values));
    }
    return json_pack("{so s[]}", "columns", columns, "notes");
}

json_t *take_table(struct table table, const char *names)
{
    json_t *object = table_to_json(&table, names);
    table_free(&table);
    return object;
}

static struct sheet build_sheet(struct report *report, const struct sheet_builder *builder)
{
    struct sheet sheet = {0};
    struct error unused; /* only a pivot can fail */
    builder->build(report, &sheet, &unused);
    return sheet;
}

static json_t *sheet_to_json(struct report *report, const struct sheet_builder *builder)
{
    struct sheet sheet = build_sheet(report, builder);
    json_t *object = table_to_json(&sheet.table, NULL);
    for (int i = 0; i < sheet.note_count; i++)
        json_array_append_new(json_object_get(object, "notes"), text_to_json(sheet.notes[i]));
    sheet_free(&sheet);
    return object;
}

/* Takes the matches' table, and adds their rows as the column "match". */
/* For each match, its entrants after B. */
static json_t *more_agents_to_json(const struct selection *selection)
{
    json_t *lists = json_array();
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        json_t *agents = json_array();
        for (int entrant = 2; entrant < match->seats; entrant++)
            json_array_append_new(agents, json_integer(match->agents[entrant]));
        json_array_append_new(lists, agents);
    }
    return lists;
}

static json_t *matches_to_json(const struct selection *selection, struct table table,
                               const char *names)
{
    json_t *object = take_table(table, names);
    json_t *rows = json_array();
    for (int i = 0; i < selection->count; i++)
        json_array_append_new(rows, json_integer(selection->rows[i]));
    json_array_append_new(json_object_get(object, "columns"), json_pack("[so]", "match", rows));
    if (experiment_entrant_columns(selection->experiment) > 2)
        json_array_append_new(json_object_get(object, "columns"),
                              json_pack("[so]", "more_agents", more_agents_to_json(selection)));
    return object;
}

/* Refinement that is made of the referee's noise is left out. */
static json_t *self_play_to_json(struct report *report)
{
    struct selection selection = report->selection;
    int *rows = pool_alloc(&report->pool, (size_t)selection.count, sizeof *rows);
    selection.rows = rows;
    selection.count = 0;
    for (int i = 0; i < report->selection.count; i++)
        if (match_is_self_play(selection_match(&report->selection, i)))
            rows[selection.count++] = report->selection.rows[i];
    struct table table = matches_table(&selection);
    for (int i = 0; i < selection.count; i++)
        if (match_swings_are_noise(selection.experiment, selection_match(&selection, i)))
            table_column(&table, "gr_swing")->reals[i] = NAN;
    return matches_to_json(&selection, table,
                           " variant agent_a score_first score_first_low score_first_high gr_swing"
                           " gr_swing_low gr_swing_high gr_board gr_board_low gr_board_high ");
}

/* The parties are rows of /agents, and `winner` is 1 or -1 if a lead is significant. */
static json_t *duels_to_json(const struct ratings *ratings)
{
    json_t *list = json_array();
    for (size_t i = 0; i < ratings->duels.count && !ratings->of_rankings; i++) {
        const struct duel *duel = &ratings->duels.items[i];
        struct estimate score = outcomes_score(&duel->outcomes);
        json_array_append_new(
            list, json_pack("[ii ooo Ii]", ratings->items[duel->parties[0]].agent,
                            ratings->items[duel->parties[1]].agent, real_to_json(score.value),
                            real_to_json(score.low), real_to_json(score.high),
                            (json_int_t)duel->outcomes.trials, duel_verdict(duel, 0)));
    }
    return list;
}

static json_t *listings_to_json(const struct listing *listings, int count)
{
    json_t *list = json_array();
    for (const struct listing *listing = listings; listing < listings + count; listing++) {
        const struct recipe *recipe = listing->recipe;
        json_t *params = json_object();
        for (int i = 0; i < recipe->value_count; i++)
            json_object_set_new(params, recipe->values[i].key,
                                text_to_json(recipe->values[i].text));
        json_array_append_new(list,
                              json_pack("{so so so so}", "label", text_to_json(listing->label),
                                        "name", text_to_json(listing->name), "engine",
                                        text_to_json(recipe->name), "params", params));
    }
    return list;
}

static json_t *concepts_to_json(struct report *report, int variant_count)
{
    if (variant_count > MOST_VARIANTS_WITH_CONCEPTS)
        return take_table((struct table){0}, NULL);
    struct sheet sheet = build_sheet(report, &concepts_builder);
    json_t *object = table_to_json(&sheet.view, NULL);
    json_t *meanings = json_array();
    for (size_t row = 0; row < sheet.view.row_count && sheet.view.column_count > 0; row++) {
        int index = concept_find(sheet.view.columns[0].texts[row]);
        json_array_append_new(meanings, text_to_json(index < 0 ? "" : concept_at(index)->help));
    }
    json_object_set_new(object, "meanings", meanings);
    sheet_free(&sheet);
    return object;
}

static json_t *band_to_json(const struct band *band)
{
    return json_pack("{so so so}", "measure", text_to_json(band->measure), "low",
                     real_to_json(band->low), "high", real_to_json(band->high));
}

/* Variants that are only played against themselves get a design's tables, bands or no bands. */
static json_t *design_to_json(struct report *report, int variant_count)
{
    const struct selection *selection = &report->selection;
    struct design design = design_of(selection->experiment);
    bool searched = selection->experiment->settings.stop.kind == STOP_DESIGN;
    bool all_self_play = true;
    for (int i = 0; i < selection->count; i++)
        all_self_play &= match_is_self_play(selection_match(selection, i));
    json_t *bands = json_array();
    for (int i = 0; i < design.band_count; i++)
        json_array_append_new(bands, band_to_json(&design.bands[i]));
    json_t *measures = json_object();
    for (const struct gauge *gauge = design.gauges; gauge < design.gauges + design.gauge_count;
         gauge++)
        json_object_set_new(measures, gauge->name,
                            json_pack("{so sb}", "title",
                                      text_to_json(measure_plain_name(gauge->name, &report->pool)),
                                      "share", measure_is_share(gauge)));
    struct table none = {0};
    bool ranked = searched || (all_self_play && variant_count > 1);
    return json_pack("{sb so so so so so so so}", "searched", searched, "measures", measures,
                     "zone", band_to_json(&design.zone), "fair", band_to_json(&design.fair),
                     "bands", bands, "variants",
                     take_table(ranked ? design_variants(selection) : none, NULL), "effects",
                     take_table(ranked ? design_effects(selection) : none, NULL), "budgets",
                     take_table(design_budgets(selection), NULL));
}

static json_t *warnings_to_json(struct html_source source)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return json_string("");
    report_warnings(&source.store->experiment, source.path, out);
    fclose(out);
    json_t *string = text_to_json(text);
    free(text);
    return string;
}

/* As seen from the current folder: a page is passed on, but its maker's folders need not be. */
static const char *path_from_here(const char *path, struct pool *pool)
{
    char *here = *path == '/' ? realpath(".", NULL) : NULL;
    const char *way = "";
    for (size_t length = here ? strlen(here) : 0; length > 1;
         way = pool_format(pool, "../%s", way)) {
        if (strncmp(path, here, length) == 0 && path[length] == '/') {
            path = pool_format(pool, "%s%s", way, path + length + 1);
            break;
        }
        length = (size_t)((const char *)memrchr(here, '/', length) - here);
    }
    free(here);
    return *path == '-' ? pool_format(pool, "./%s", path) : path;
}

static json_t *file_words_to_json(struct html_source source)
{
    json_t *words = json_pack("[o]", text_to_json(source.path));
    for (int i = 0; i < source.registry->plugin_count; i++) {
        const char *plugin = path_from_here(source.registry->plugins[i].path, &source.report->pool);
        json_array_append_new(words, json_string("--plugin"));
        json_array_append_new(words, text_to_json(plugin));
    }
    return words;
}

static void add_words(json_t *figures, struct html_source source)
{
    const struct experiment *experiment = &source.store->experiment;
    const char *slash = strrchr(source.path, '/');
    source.path = path_from_here(source.path, &source.report->pool);
    json_object_set_new(figures, "name", text_to_json(experiment->name));
    json_object_set_new(figures, "file", text_to_json(slash ? slash + 1 : source.path));
    json_object_set_new(figures, "fileWords", file_words_to_json(source));
    json_object_set_new(figures, "version", json_string(MARATHON_VERSION));
    json_object_set_new(figures, "config", text_to_json(experiment->config));
    struct finding_list findings = report_findings(source.report);
    json_t *sentences = json_array();
    for (int i = 0; i < findings.count; i++)
        json_array_append_new(sentences, text_to_json(findings.texts[i]));
    json_object_set_new(figures, "findings", sentences);
    json_object_set_new(figures, "caution", text_to_json(findings.caution));
    const char *where = source.report->where;
    json_object_set_new(figures, "where", text_to_json(where ? where : ""));
    json_object_set_new(figures, "tuning", json_boolean(report_is_of_tuning(source.report)));
    json_object_set_new(figures, "warnings", warnings_to_json(source));
    json_object_set_new(figures, "agents",
                        listings_to_json(experiment->agents, experiment->agent_count));
    json_object_set_new(figures, "variants",
                        listings_to_json(experiment->variants, experiment->variant_count));
}

static json_t *payoffs_to_json(struct report *report)
{
    static const char columns[] =
        " match variant agent seat forfeits payoff payoff_low payoff_high win_share ";
    return json_pack("{so so so so}", "byAgent", sheet_to_json(report, &payoffs_builder), "bySeat",
                     sheet_to_json(report, &seat_payoffs_builder), "entrants",
                     take_table(entrants_table(&report->selection), columns), "seats",
                     take_table(seats_table(&report->selection), columns));
}

json_t *figures_to_json(struct html_source source)
{
    struct report *report = source.report;
    const struct selection *selection = &report->selection;
    int variant_count = 0;
    selection_by_variant(selection, &report->pool, &variant_count);
    json_t *figures = json_object();
    add_words(figures, source);
    json_object_set_new(figures, "matches",
                        matches_to_json(selection, matches_table(selection), match_columns));
    json_object_set_new(figures, "people", sheet_to_json(report, &people_builder));
    json_object_set_new(figures, "selfPlay", self_play_to_json(report));
    json_object_set_new(figures, "progress", run_progress_to_json(source));
    json_object_set_new(figures, "duels", duels_to_json(report_ratings(report)));
    json_object_set_new(figures, "overall", sheet_to_json(report, &ratings_overall_builder));
    json_object_set_new(
        figures, "ratings",
        take_table(variant_count > 1 ? ratings_brief_table(selection) : (struct table){0},
                   " variant agent group elo elo_low elo_high score trials prior "
                   "note "));
    json_object_set_new(figures, "payoffs", payoffs_to_json(report));
    json_object_set_new(figures, "cost", sheet_to_json(report, &cost_builder));
    json_object_set_new(figures, "shapes", sheet_to_json(report, &variants_builder));
    json_object_set_new(figures, "concepts", concepts_to_json(report, variant_count));
    json_object_set_new(figures, "design", design_to_json(report, variant_count));
    json_object_set_new(figures, "playtest", playtest_to_json(report));
    json_object_set_new(figures, "map", map_to_json(selection));
    json_object_set_new(figures, "scores", scores_to_json(report));
    json_object_set_new(figures, "sweeps", sweeps_to_json(report));
    json_object_set_new(figures, "histograms", histograms_to_json(report));
    json_object_set_new(figures, "showcase", showcase_to_json(source));
    return figures;
}
