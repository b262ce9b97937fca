/* Lists and makes moves with the interpreter. */
#include "engines/rules/interpret/run.h"

#include <string.h>

/* Expressions that one move or condition may evaluate, and all the conditions of a position. A
 * search may meet an endless loop in each of its playouts, so it must end soon. */
enum { RUN_FUEL = 250 * 1000, LISTING_FUEL = 50 * 1000 * 1000 };

struct workspace {
    struct value variables[MODEL_MAX_VARIABLES];
    struct value items[RUN_ITEMS];
};

static struct rule_run run_start(const struct model *model, int32_t *cells, struct workspace *space,
                                 struct error *error)
{
    for (int i = 0; i < model->variables.count; i++) {
        space->variables[i] = (struct value){VALUE_UNSET};
        if (model->variable_cells[i])
            memcpy(&space->variables[i], cells + model->variable_cells[i], sizeof(struct value));
    }
    int item_cells = model->cell_count - model->items_cell;
    memcpy(space->items, cells + model->items_cell, item_cells * sizeof *cells);
    struct item_store store = {space->items, item_cells / VALUE_CELLS, RUN_ITEMS};
    return (struct rule_run){model, cells, space->variables, store, RUN_FUEL, .error = error};
}

static bool keep_variables(struct rule_run *run)
{
    const struct model *model = run->model;
    struct value items[KEPT_ITEMS];
    size_t size = (model->cell_count - model->items_cell) * sizeof(int32_t);
    struct item_store store = {memset(items, 0, size), 0, KEPT_ITEMS};
    for (int i = 0; i < model->variables.count; i++) {
        if (!model->variable_cells[i])
            continue;
        if (!value_move_items(&run->variables[i], run->store.items, &store))
            return run_fail(run, model->play,
                            "with $%s, the sets that are kept for the next move hold over %d items",
                            model->variables.texts[i], KEPT_ITEMS);
        memcpy(run->cells + model->variable_cells[i], &run->variables[i], sizeof(struct value));
    }
    memcpy(run->cells + model->items_cell, items, size);
    return true;
}

static void bind(struct rule_run *run, int variable, int symbol)
{
    run->variables[variable] = (struct value){VALUE_NAME, symbol};
}

static void bind_move(struct rule_run *run, uint32_t move)
{
    bind(run, VARIABLE_ELEMENT, run->cells[CELL_CONTENTS + model_move_from(move)]);
    bind(run, VARIABLE_FROM, run->model->locations[model_move_from(move)].name);
    bind(run, VARIABLE_TO, run->model->locations[model_move_to(move)].name);
}

bool interpret_allows(const struct model *model, const int32_t *cells, const struct rule *rule,
                      uint32_t move)
{
    int32_t copy[model->cell_count];
    struct workspace space;
    struct error unused;
    struct value verdict;
    struct rule_run run = run_start(model, memcpy(copy, cells, sizeof copy), &space, &unused);
    bind_move(&run, move);
    return run_evaluate(&run, rule->attempt, &verdict) && value_is(&verdict, true);
}

bool interpret_move(const struct model *model, int32_t *cells, uint32_t move, struct error *error)
{
    struct workspace space;
    struct rule_run run = run_start(model, cells, &space, error);
    bind_move(&run, move);
    struct value unused;
    return run_evaluate(&run, model->play, &unused) &&
           run_evaluate(&run, model->verdict, &unused) && keep_variables(&run);
}

/* Frees the items that no variable holds. Sets that share items may not fit, and then stay. */
static void collect_items(struct rule_run *run)
{
    struct workspace copy;
    struct item_store store = {copy.items, 0, RUN_ITEMS};
    int count = run->model->variables.count;
    memcpy(copy.variables, run->variables, count * sizeof(struct value));
    for (int i = 0; i < count; i++)
        if (!value_move_items(&copy.variables[i], run->store.items, &store))
            return;
    memcpy(run->variables, copy.variables, count * sizeof(struct value));
    memcpy(run->store.items, copy.items, store.count * sizeof(struct value));
    run->store.count = store.count;
}

struct listing {
    const int32_t *cells; /* before any condition changed them */
    uint32_t *moves;
    int count;
    int fuel;
};

static bool try_rule(struct rule_run *run, const struct rule_node *test, struct listing *listing,
                     struct value *out)
{
    int granted = run->fuel = listing->fuel < RUN_FUEL ? listing->fuel : RUN_FUEL;
    bool done = run_evaluate(run, test, out);
    listing->fuel -= granted - run->fuel;
    return done;
}

static bool list_element(struct rule_run *run, const struct rule *rule, int element,
                         struct listing *listing)
{
    const struct model *model = run->model;
    int from = listing->cells[model->where_cell + element];
    struct value verdict;
    bind(run, VARIABLE_ELEMENT, element);
    bind(run, VARIABLE_FROM, model->locations[from].name);
    if (!try_rule(run, rule->source, listing, &verdict))
        return false;
    if (value_is(&verdict, false) || !rule_admits(rule, listing->cells[CELL_PLAYER]))
        return true;
    for (int to = 1; to <= model->location_count; to++) {
        int name = model->locations[to].name;
        if (listing->cells[CELL_CONTENTS + to] || !model_matches(model, rule, VARIABLE_TO, name))
            continue;
        bind(run, VARIABLE_TO, name);
        if (!try_rule(run, rule->target, listing, &verdict))
            return false;
        uint32_t move = model_move(from, to);
        if (value_is(&verdict, true) &&
            !model_repeats(model, listing->cells, listing->moves, listing->count, move))
            listing->moves[listing->count++] = move;
        if (run->store.count > KEPT_ITEMS)
            collect_items(run);
    }
    return true;
}

int interpret_listing(const struct model *model, const int32_t *cells, uint32_t *moves,
                      struct error *error)
{
    int32_t scratch[model->cell_count];
    struct workspace space;
    struct rule_run run = run_start(model, memcpy(scratch, cells, sizeof scratch), &space, error);
    struct listing listing = {cells, moves, .fuel = LISTING_FUEL};
    for (const struct rule *rule = model->rules; rule < model->rules + model->rule_count; rule++)
        for (int element = 1; element <= model->element_count; element++)
            if (model_matches(model, rule, VARIABLE_ELEMENT, element) &&
                !list_element(&run, rule, element, &listing))
                return -1;
    return listing.count;
}
