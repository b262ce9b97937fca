/* Compiles what each move does. */
#include "engines/rules/compile/compiler.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PLAYS = 1 << 21 };

/* Sorts the elements or locations into classes that one fragment can serve. */
static int classify(struct compiler *compiler, int role, int stride, bool *fixed)
{
    const struct model *model = compiler->model;
    bool is_element = role == VARIABLE_ELEMENT;
    int count = is_element ? model->element_count : model->location_count;
    int *offsets = pool_alloc(compiler->pool, count + 1, sizeof *offsets);
    struct dictionary classes = {0};
    for (int number = 0; number <= count; number++) {
        char signature[MODEL_MAX_RULES + 16] = "";
        for (int i = 0; i < model->rule_count; i++) {
            const struct rule *rule = &model->rules[i];
            bool matches = model_matches(model, rule, role,
                                         is_element ? number : model->locations[number].name);
            signature[i] = matches ? 'y' : 'n';
            fixed[number] |=
                matches && !is_element && rule_pattern_is_read(model, &model->reads, rule, role);
        }
        snprintf(signature + model->rule_count, 16, "%d", fixed[number] ? number : 0);
        offsets[number] = stride * dictionary_add(&classes, &compiler->scratch, signature);
        if ((int64_t)classes.count * stride > MOST_PLAYS)
            return 0;
    }
    compiler->program->offsets[role] = offsets;
    return classes.count * stride;
}

struct play_plan {
    bool fixed[MOVE_SLOTS][MODEL_MAX_LOCATIONS + 1];
    bool tried[MODEL_MAX_LOCATIONS + 1]; /* by class of element */
};

static void compile_play(struct compiler *compiler, const struct play_plan *plan,
                         struct request request)
{
    struct program *program = compiler->program;
    int index = (request.player - 1) * program->player_offset;
    for (int role = VARIABLE_ELEMENT; role <= VARIABLE_TO; role++) {
        index += program->offsets[role][request.operands[role]];
        request.fixed[role] = plan->fixed[role][request.operands[role]];
    }
    compiler->effort--;
    if (!program->plays[index])
        program->plays[index] = compiler_specialise(compiler, &request).code;
}

/* The moves that a rule can list: those of its rows, or else all that fit its patterns. */
static void compile_plays_from(struct compiler *compiler, const struct play_plan *plan,
                               const struct rule *rule, const struct row *row,
                               struct request request)
{
    const struct model *model = compiler->model;
    for (int i = 0; i < (row ? row->count : model->location_count) && compiler->effort >= 0; i++) {
        int to = request.operands[VARIABLE_TO] = row ? row->targets[i].to : i + 1;
        if (model_matches(model, rule, VARIABLE_TO, model->locations[to].name))
            compile_play(compiler, plan, request);
    }
}

static void compile_plays_of(struct compiler *compiler, struct play_plan *plan, int player)
{
    const struct model *model = compiler->model;
    const struct program *program = compiler->program;
    struct request request = {model->play, program->verdicts[0] ? NULL : model->verdict, player};
    const struct lister *lister = program->listers[player - 1];
    for (const struct rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        memset(plan->tried, 0, sizeof plan->tried);
        for (int element = 1; rule_admits(rule, player) && element <= model->element_count;
             element++) {
            bool *tried = &plan->tried[program->offsets[VARIABLE_ELEMENT][element]];
            if (*tried || !model_matches(model, rule, VARIABLE_ELEMENT, element))
                continue;
            *tried = true;
            request.operands[VARIABLE_ELEMENT] = element;
            for (int from = 1; from <= model->location_count; from++) {
                request.operands[VARIABLE_FROM] = from;
                if (model_matches(model, rule, VARIABLE_FROM, model->locations[from].name))
                    compile_plays_from(
                        compiler, plan, rule,
                        program->lists ? &lister[rule - model->rules].rows[from] : NULL, request);
            }
        }
    }
}

void compiler_add_plays(struct compiler *compiler)
{
    const struct model *model = compiler->model;
    struct program *program = compiler->program;
    struct play_plan *plan = pool_alloc(&compiler->scratch, 1, sizeof *plan);
    int size = 1;
    for (int role = VARIABLE_ELEMENT; size && role <= VARIABLE_TO; role++)
        size = classify(compiler, role, size, plan->fixed[role]);
    if (!size)
        return;
    program->player_offset = size;
    program->plays = pool_alloc(compiler->pool, (size_t)size * model->players, sizeof(void *));
    for (int player = 1; model->verdict_stands_alone && player <= model->players; player++)
        program->verdicts[player - 1] =
            compiler_specialise(compiler, &(struct request){model->verdict, NULL, player}).code;
    for (int player = 1; player <= model->players; player++)
        compile_plays_of(compiler, plan, player);
}
