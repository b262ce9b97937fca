#include "apps/distance/sources.h"

#include "apps/distance/import.h"
#include "base/text.h"
#include "results/report/sheet.h"
#include "results/store/store.h"

#include <string.h>
#include <sys/stat.h>

struct gathering {
    struct source_request request;
    FILE *notices;
    struct corpus *parts;
    int part_count;
    struct cell_grid *grids; /* one for each path, and one for the request's list of ids */
    bool has_results;
    struct pool pool;
};

/* A pipe cannot be one, and must not be read twice. */
static bool is_results_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[4];
    bool is_hdf = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "\x89HDF", 4) == 0;
    fclose(file);
    return is_hdf;
}

static void add_selection(struct gathering *gathering, const struct selection *selection,
                          const char *path)
{
    struct corpus *part = &gathering->parts[gathering->part_count++];
    int left_out =
        corpus_of_experiment(part, selection->experiment, selection->rows, selection->count);
    for (int game = 0; game < part->game_count; game++)
        part->games[game].source = path;
    int64_t measured = 0;
    for (int i = 0; i < selection->count; i++)
        measured += selection_match(selection, i)->progress.measured_trials;
    if (left_out)
        fprintf(gathering->notices, "%s: left out %s without a measured trial.\n", path,
                counted(left_out, "variant", "variants", &gathering->pool));
    if (!measured)
        fprintf(gathering->notices, "%s: no trial is measured, so only static concepts count.\n",
                path);
}

static bool add_results(struct gathering *gathering, const char *path, struct error *error)
{
    struct store store = {0};
    bool added = store_load(&store, path, gathering->notices, error);
    if (added) {
        struct selection selection = selection_of_active(&store.experiment, &gathering->pool);
        added =
            selection_filter(&selection, gathering->request.conditions, &gathering->pool, error) ||
            error_locate(error, path, 0);
        if (added)
            add_selection(gathering, &selection, path);
    }
    store_close(&store);
    gathering->has_results = true;
    return added;
}

static bool add_table(struct gathering *gathering, struct cell_grid *grid, const char *path,
                      struct error *error)
{
    if (!grid_read(grid, path, gathering->request.encoding, gathering->notices, error))
        return false;
    return grid_lists_ids(grid) || corpus_of_grid(&gathering->parts[gathering->part_count++], grid,
                                                  gathering->notices, error);
}

static bool read_files(struct gathering *gathering, struct error *error)
{
    struct text_list paths = gathering->request.paths;
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!(is_results_file(path) ? add_results(gathering, path, error)
                                    : add_table(gathering, &gathering->grids[i], path, error)))
            return false;
    }
    if (gathering->part_count == 0)
        return error_set(error,
                         "%s has the columns id and name, so it is taken for a list of "
                         "concept ids; name a table of games or a results file too",
                         paths.items[0]);
    if (gathering->request.conditions.count > 0 && !gathering->has_results)
        return error_set(error, "--where chooses among matches, so it needs a results file");
    return !gathering->request.ids ||
           grid_read(&gathering->grids[paths.count], gathering->request.ids,
                     gathering->request.encoding, gathering->notices, error);
}

static bool apply_ids(struct gathering *gathering, struct error *error)
{
    int last = gathering->request.paths.count;
    for (int i = 0; i <= last; i++) {
        const struct cell_grid *list = &gathering->grids[i];
        bool is_list = i == last ? gathering->request.ids != NULL : grid_lists_ids(list);
        int named = 0;
        for (int part = 0; is_list && part < gathering->part_count; part++)
            if (!corpus_apply_ids(&gathering->parts[part], list, &named, error))
                return false;
        if (is_list && named == 0) {
            error_set(error, "this list of ids names no concept of the other files; if it is a "
                             "table of games, remove its column id");
            return error_locate(error, list->path, 0);
        }
    }
    return true;
}

static bool refuse_name(const struct gathering *gathering, const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    bool has_categories = false;
    for (int part = 0; part < gathering->part_count; part++) {
        for (int i = 0; i < gathering->parts[part].concept_count; i++) {
            const struct corpus_concept *concept = &gathering->parts[part].concepts[i];
            if (concept->category)
                suggestion_offer(&suggestion, concept->category);
            suggestion_offer(&suggestion, concept->name);
            has_categories |= concept->category != NULL;
        }
    }
    error_set(error, "these files have no category or concept \"%s\"", name);
    return suggestion_append(&suggestion,
                             has_categories ? "see marathon list concepts"
                                            : "categories come from a list of ids: add --ids FILE",
                             error);
}

static bool leave_out(struct gathering *gathering, const char *names, struct error *error)
{
    char *rest = NULL;
    for (char *name = strtok_r(pool_text(&gathering->pool, names), ",", &rest); name;
         name = strtok_r(NULL, ",", &rest)) {
        name += strspn(name, " ");
        bool found = false;
        for (int part = 0; part < gathering->part_count; part++)
            found |= corpus_leave_out(&gathering->parts[part], name);
        if (!found)
            return refuse_name(gathering, name, error);
    }
    return true;
}

static bool gather(struct corpus *corpus, struct gathering *gathering, struct error *error)
{
    struct text_list left_out = gathering->request.left_out;
    if (!read_files(gathering, error) || !apply_ids(gathering, error))
        return false;
    for (int i = 0; i < left_out.count; i++)
        if (!leave_out(gathering, left_out.items[i], error))
            return false;
    corpus_join(corpus, gathering->parts, gathering->part_count);
    if (corpus->concept_count > 0)
        return true;
    if (gathering->part_count == 1)
        return error_set(error, "no concept with a value is left to measure by");
    return error_set(error,
                     "these files have no concept in common%s; a table whose headings are "
                     "Ludii's ids needs their list: add --ids FILE",
                     left_out.count ? " that is not left out" : "");
}

bool corpus_gather(struct corpus *corpus, struct source_request request, FILE *notices,
                   struct error *error)
{
    *corpus = (struct corpus){0};
    struct gathering gathering = {request, notices};
    int count = request.paths.count + 1;
    gathering.parts = pool_alloc(&gathering.pool, count, sizeof *gathering.parts);
    gathering.grids = pool_alloc(&gathering.pool, count, sizeof *gathering.grids);
    bool gathered = gather(corpus, &gathering, error);
    for (int i = 0; i < count; i++) {
        pool_absorb(&corpus->pool, &gathering.parts[i].pool);
        pool_absorb(&corpus->pool, &gathering.grids[i].pool);
        grid_close(&gathering.grids[i]);
    }
    pool_free(&gathering.pool);
    return gathered;
}
