#include "engines/rules/compile/compiler.h"

enum {
    FRAGMENT_EFFORT = 1000 * 1000,
    STAGE_EFFORT = 20 * 1000 * 1000,
    OVERHEAD_EFFORT = 30,
    MOST_SLOTS = 1 << 16,
};

static const struct instruction give_up = {OP_END, .k = RESULT_GIVE_UP};

static void bind_operands(struct draft *draft, const struct request *request)
{
    const struct model *model = draft->model;
    for (int role = VARIABLE_ELEMENT; role <= VARIABLE_TO; role++) {
        bool is_element = role == VARIABLE_ELEMENT;
        int number = request->operands[role];
        struct known value = {VALUE_NAME, model->cell_count + role, 1,
                              is_element ? model->element_count : model->location_count};
        if (request->fixed[role] || known_is_fixed(value))
            value = known_fixed(VALUE_NAME, number);
        draft->examples[role] = is_element ? number : model->locations[number].name;
        draft->variables[role] =
            is_element ? value : draft_look_up(draft, TABLE_LOCATION_NAME, VALUE_NAME, value);
    }
}

struct fragment compiler_specialise(struct compiler *compiler, const struct request *request)
{
    struct draft *draft = &compiler->draft;
    struct fragment failed = {&give_up, 1, .may_give_up = true, .reads_element = true};
    if (compiler->effort < 0)
        return failed;
    draft_start(draft, request->player, FRAGMENT_EFFORT);
    draft->is_listing = request->is_listing;
    draft->is_listed = compiler->program->listing_is_safe;
    bind_operands(draft, request);
    struct label *yes = &draft->ends[RESULT_YES];
    if (request->sequel) {
        struct label played = {0};
        draft_follow(draft, request->node, (struct exits){&played, &played, &played});
        draft_place(draft, &played);
    }
    draft_follow(draft, request->sequel ? request->sequel : request->node,
                 (struct exits){yes, &draft->ends[RESULT_NO], yes});
    compiler->effort -= FRAGMENT_EFFORT - draft->effort + OVERHEAD_EFFORT;
    if (draft->effort < 0) {
        /* The other moves are likely to be as hopeless, so few of them are tried. */
        compiler->effort -= STAGE_EFFORT / 2;
        return failed;
    }
    struct fragment fragment = draft_polish(draft, compiler->pool);
    if (fragment.slot_count > MOST_SLOTS)
        return failed;
    if (fragment.slot_count > compiler->program->slot_count)
        compiler->program->slot_count = fragment.slot_count;
    return fragment;
}

bool rule_pattern_is_read(const struct model *model, const struct variable_set *reads,
                          const struct rule *rule, int role)
{
    const struct rule_node *text = model->patterns[rule->patterns[role]].text;
    for (int i = 0; i < text->count; i++)
        if (reads->words[text->children[i]->number / 64] >> text->children[i]->number % 64 & 1)
            return true;
    return false;
}

const struct program *program_compile(const struct model *model, struct pool *pool)
{
    struct program *program = pool_alloc(pool, 1, sizeof *program);
    *program = (struct program){model, model->cell_count + MOVE_SLOTS};
    struct compiler compiler = {model, program, pool, .draft = {model}, .effort = STAGE_EFFORT};
    compiler_add_listing(&compiler);
    compiler.effort = STAGE_EFFORT;
    compiler_add_plays(&compiler);
    draft_free(&compiler.draft);
    pool_free(&compiler.scratch);
    return program;
}
