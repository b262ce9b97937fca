/* Compiles the conditions, into a row of targets for each player, rule and location. */
#include "engines/rules/compile/compiler.h"

#include <string.h>

enum { MOST_GROUPS = 64 };

/* A row has a group so far, 0, if its conditions ignore the element. */
static struct row compile_row(struct compiler *compiler, const struct rule *rule,
                              struct request request)
{
    const struct model *model = compiler->model;
    bool reads_to = rule_pattern_is_read(model, &rule->condition_reads, rule, VARIABLE_TO);
    struct target *targets = NULL;
    struct row row = {.plain = true};
    struct fragment fragment = {0};
    for (int to = 1; to <= model->location_count && compiler->effort >= 0; to++) {
        if (!model_matches(model, rule, VARIABLE_TO, model->locations[to].name))
            continue;
        request.operands[VARIABLE_TO] = to;
        if (reads_to || !fragment.length)
            fragment = compiler_specialise(compiler, &request);
        if (!fragment.code)
            continue;
        bool always = fragment.length == 1 && fragment.may_hold;
        targets = pool_extend(compiler->pool, targets, row.count, sizeof *targets);
        targets[row.count++] = (struct target){to, always ? NULL : fragment.code};
        row.mask |= model->location_count <= MASK_LOCATIONS ? 1ULL << to : UINT64_MAX;
        row.plain = row.plain && always;
        row.repeats = row.repeats || !model->locations[to].relevant;
        row.group = fragment.reads_element ? -1 : row.group;
        compiler->program->listing_is_safe &= !fragment.may_give_up;
    }
    row.targets = targets;
    return row;
}

/* Whether an earlier rule may have listed a move of this row. */
static bool overlaps(const struct model *model, const struct row *row, const struct row *earlier)
{
    for (int i = 0, j = 0; i < row->count && j < earlier->count;) {
        int a = row->targets[i].to;
        int b = earlier->targets[j].to;
        if (a == b || !model->locations[b].relevant)
            return true;
        i += a < b;
        j += b < a;
    }
    return false;
}

static bool share_a_kind(const struct model *model, const struct lister *a, const struct lister *b)
{
    bool seen[MODEL_MAX_LOCATIONS] = {false};
    for (int i = 0; i < a->element_count; i++)
        seen[model->elements[a->elements[i]].kind] = true;
    for (int i = 0; i < b->element_count; i++)
        if (seen[model->elements[b->elements[i]].kind])
            return true;
    return false;
}

static void mark_repeats(const struct model *model, struct row *rows, const struct lister *earlier)
{
    bool from_stack[MODEL_MAX_LOCATIONS + 1] = {false};
    for (int from = 1; from <= model->location_count; from++)
        from_stack[model->locations[from].key] |=
            !model->locations[from].relevant && earlier->rows[from].count;
    for (int from = 1; from <= model->location_count; from++) {
        if (from_stack[model->locations[from].key] ||
            overlaps(model, &rows[from], &earlier->rows[from])) {
            rows[from].repeats = true;
            rows[from].plain = false;
        }
    }
}

static struct row *compile_rows(struct compiler *compiler, const struct rule *rule,
                                struct request request)
{
    const struct model *model = compiler->model;
    bool reads_from = rule_pattern_is_read(model, &rule->condition_reads, rule, VARIABLE_FROM);
    struct row *rows = pool_alloc(compiler->pool, model->location_count + 1, sizeof *rows);
    struct row shared = {0};
    for (int from = 1; from <= model->location_count; from++) {
        const struct location *location = &model->locations[from];
        if (!model_matches(model, rule, VARIABLE_FROM, location->name))
            continue;
        bool is_first = !request.operands[VARIABLE_FROM];
        request.operands[VARIABLE_FROM] = from;
        if (reads_from || is_first)
            shared = compile_row(compiler, rule, request);
        struct row *row = memcpy(&rows[from], &shared, sizeof shared);
        bool alike = !location->relevant && !reads_from && row->group == 0;
        row->group = alike && model->group_count <= MOST_GROUPS ? location->first_group : -1;
        row->repeats = row->repeats || (!location->relevant && row->group < 0);
        row->plain = row->plain && !row->repeats;
    }
    return rows;
}

static void compile_lister(struct compiler *compiler, const struct rule *rule, int player)
{
    const struct model *model = compiler->model;
    struct lister *listers = compiler->program->listers[player - 1];
    int number = (int)(rule - model->rules);
    int *elements = pool_alloc(compiler->pool, model->element_count, sizeof *elements);
    struct lister lister = {elements};
    for (int element = 1; element <= model->element_count; element++)
        if (model_matches(model, rule, VARIABLE_ELEMENT, element))
            elements[lister.element_count++] = element;
    if (!lister.element_count)
        return;
    struct request request = {rule->attempt,       NULL, player, {elements[0]},
                              {false, true, true}, true};
    struct row *rows = compile_rows(compiler, rule, request);
    lister.rows = rows;
    for (int i = 0; i < number; i++)
        if (share_a_kind(model, &listers[i], &lister))
            mark_repeats(model, rows, &listers[i]);
    lister.by_masks = model->location_count <= MASK_LOCATIONS;
    for (int from = 1; from <= model->location_count; from++)
        lister.by_masks &= !rows[from].count || (rows[from].plain && rows[from].group < 0);
    listers[number] = lister;
}

void compiler_add_listing(struct compiler *compiler)
{
    const struct model *model = compiler->model;
    struct program *program = compiler->program;
    program->listing_is_safe = model->orderless;
    for (int player = 1; model->orderless && player <= model->players; player++) {
        program->listers[player - 1] =
            pool_alloc(compiler->pool, model->rule_count, sizeof(struct lister));
        for (int i = 0; i < model->rule_count && compiler->effort >= 0; i++)
            if (rule_admits(&model->rules[i], player))
                compile_lister(compiler, &model->rules[i], player);
    }
    program->lists = model->orderless && compiler->effort >= 0;
    program->listing_is_safe &= program->lists;
}
