#include "apps/distance/findings.h"
#include "apps/distance/sources.h"
#include "base/file.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/command.h"
#include "results/map/medoids.h"

#include <string.h>
#include <strings.h>

static const struct flag flags[] = {
    {"--metric", METRIC_NAMES, "cosine by default"},
    {"--weights", "rarity|category", "favour rare concepts, or even out categories; or give both"},
    {"--without", "NAME", "leave out this category or concept; may be repeated"},
    {"--ids", "FILE", "the list that names a table's concept ids"},
    {"--encoding", "NAME", "of tables that are not Unicode; Windows-1252 by default"},
    {"--where", "KEY=VALUE", "only these matches of the results files; may be repeated"},
    {"--near", "NAME", "list only this game's neighbours; may be repeated"},
    {"--neighbours", "N", "for each game; 3 by default"},
    {"--clusters", "N", "by default, the number up to 8 that fits best"},
    {"--map", "FILE", "draw a t-SNE map, as SVG"},
    {"--fresh", NULL, "let the map replace a file that is no map"},
    {"--seed", "N", "of the map; 1 by default"},
    {"--format", PAGE_FORMAT_NAMES, "text by default; csv is the square matrix of distances"},
};

struct study {
    struct corpus corpus;
    struct space space;
    struct game_map map;
    int64_t neighbours, clusters, seed;
    struct pool pool;
};

static bool has_weights(const struct call *call, const char *kind)
{
    for (int i = 0; call_nth_text(call, "--weights", i); i++)
        if (strcasecmp(call_nth_text(call, "--weights", i), kind) == 0)
            return true;
    return false;
}

static bool check_map_path(struct call *call, const char *path)
{
    for (int i = 0; i <= call->operand_count; i++) {
        const char *other = i < call->operand_count ? call->operands[i] : call_text(call, "--ids");
        if (other && file_is_same(path, other))
            return error_set(&call->error, "the map would replace %s; give it another name", other);
    }
    struct output_kind map = {"map of games", "<svg ", ">A t-SNE map: "};
    return output_check(path, map, call_text(call, "--fresh"), &call->error);
}

static bool measure(struct call *call, struct study *study)
{
    struct source_request request = {{call->operand_count, (const char *const *)call->operands},
                                     call_text(call, "--ids"),
                                     call_list(call, "--where"),
                                     call_list(call, "--without"),
                                     call_text(call, "--encoding")};
    if (!corpus_gather(&study->corpus, request, stderr, &call->error))
        return false;
    struct space_options options = {metric_named(call_text(call, "--metric")),
                                    has_weights(call, "rarity"), has_weights(call, "category")};
    bool has_categories = false;
    for (int i = 0; i < study->corpus.concept_count; i++)
        has_categories |= study->corpus.concepts[i].category != NULL;
    if (options.by_category && !has_categories)
        return error_set(&call->error, "no concept's category is known; add --ids FILE");
    space_open(&study->space, &study->corpus, options);
    return true;
}

static bool choose_named(const struct corpus *corpus, const char *name, bool *chosen,
                         struct error *error)
{
    bool found = false;
    struct suggestion suggestion = {.typed = name};
    for (int game = 0; game < corpus->game_count; game++) {
        suggestion_offer(&suggestion, corpus->games[game].name);
        if (strcasecmp(corpus->games[game].name, name) == 0)
            found = chosen[game] = true;
    }
    if (found)
        return true;
    error_set(error, "these files have no game \"%s\"", name);
    return suggestion_append(&suggestion, "leave out --near to see them all", error);
}

/* Those that --near names; or else the variants of the results files; or else all. */
static bool choose_games(struct call *call, struct study *study, bool *chosen)
{
    const struct corpus *corpus = &study->corpus;
    struct text_list names = call_list(call, "--near");
    for (int i = 0; i < names.count; i++)
        if (!choose_named(corpus, names.items[i], chosen, &call->error))
            return false;
    bool has_variants = false;
    for (int game = 0; game < corpus->game_count; game++)
        has_variants |= corpus->games[game].variant >= 0;
    for (int game = 0; names.count == 0 && game < corpus->game_count; game++)
        chosen[game] = !has_variants || corpus->games[game].variant >= 0;
    return true;
}

static bool write_map(const struct findings *findings, const char *path, struct error *error)
{
    struct bytes picture = {0};
    findings_draw(findings, &picture);
    bool written = file_replace(path, picture.data, picture.size, error);
    bytes_free(&picture);
    return written;
}

static bool present(struct call *call, struct study *study)
{
    bool *chosen = pool_alloc(&study->pool, study->corpus.game_count, sizeof *chosen);
    if (!choose_games(call, study, chosen))
        return false;
    struct page page = page_open(stdout);
    page.format = page_format_named(call_text(call, "--format"));
    const char *map_path = call_text(call, "--map");
    struct map_options options = {(uint64_t)study->seed, (int)study->clusters,
                                  .clusters_only = !map_path && page.format != FORMAT_JSON};
    if (map_path || page.format != FORMAT_CSV)
        game_map_of_space(&study->map, &study->space, options);
    struct findings findings = {&study->space, &study->map, chosen, (int)study->neighbours};
    if (map_path && !write_map(&findings, map_path, &call->error))
        return false;
    if (page.format == FORMAT_CSV)
        findings_print_matrix(&study->space, stdout);
    else
        findings_print(&findings, &page);
    return true;
}

static int run(struct call *call)
{
    struct study study = {.neighbours = 3, .seed = 1};
    const char *map_path = call_text(call, "--map");
    bool done = call_integer(call, "--neighbours", 0, 10000, &study.neighbours) &&
                call_integer(call, "--clusters", 1, MAX_MEDOIDS, &study.clusters) &&
                call_integer(call, "--seed", 0, INT64_MAX, &study.seed) &&
                (!map_path || check_map_path(call, map_path)) && measure(call, &study) &&
                present(call, &study);
    game_map_free(&study.map);
    space_close(&study.space);
    corpus_close(&study.corpus);
    pool_free(&study.pool);
    return done ? EXIT_DONE : call_fail(call);
}

const struct command distance_command = {
    .name = "distance",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "measure how alike games are: neighbours, clusters and a map",
    .details = "A FILE is a results file, a CSV table of games by concepts, or Ludii's list of\n"
               "concept ids. The games of all the files are compared on the concepts that every\n"
               "file has. `marathon list concepts` shows ours, with their categories.",
    .example = "marathon distance sweep.h5 --map sweep.svg\n"
               "marathon distance sweep.h5 --metric euclidean --without Behaviour --format csv\n"
               "marathon distance mine.h5 ludii.csv --ids concept_ids.csv --neighbours 10",
    COMMAND_FLAGS(flags),
    .run = run,
};
