/* Writes instructions, and tracks what is known along each path. */
#include "engines/rules/compile/draft.h"

#include <stdlib.h>
#include <string.h>

struct edge {
    struct edge *next;
    int jump;
    struct known value;
    struct known *variables;
};

void draft_start(struct draft *draft, int player, int64_t effort)
{
    const struct model *model = draft->model;
    pool_free(&draft->scratch);
    draft->alive = true;
    draft->variables = pool_alloc(&draft->scratch, model->variables.count, sizeof(struct known));
    draft->variables[VARIABLE_PLAYER] = known_fixed(VALUE_INTEGER, player);
    draft->shares_variables = false;
    draft->effort = effort;
    draft->length = 0;
    draft->slot_count = model->cell_count + MOVE_SLOTS;
    for (int result = 0; result < RESULT_COUNT; result++)
        draft->ends[result] = (struct label){.ends = true, .result = result};
}

void draft_free(struct draft *draft)
{
    pool_free(&draft->scratch);
    free(draft->code);
}

void draft_emit(struct draft *draft, struct instruction instruction)
{
    if (!draft->alive)
        return;
    if (draft->length == draft->capacity) {
        draft->capacity = 2 * draft->capacity + 256;
        draft->code = memory_resize(draft->code, draft->capacity, sizeof instruction);
    }
    draft->code[draft->length++] = instruction;
    draft->effort--;
}

struct known draft_compute(struct draft *draft, struct instruction instruction, struct known result)
{
    if (known_is_fixed(result))
        return known_fixed(result.kind, result.low);
    result.slot = instruction.to = draft->slot_count++;
    draft_emit(draft, instruction);
    return result;
}

static void copy_to(struct draft *draft, int slot, struct known value)
{
    enum op op = known_is_fixed(value) ? OP_SET : OP_COPY;
    draft_emit(draft, (struct instruction){op, slot, value.slot, .k = value.low});
}

int draft_slot(struct draft *draft, struct known value)
{
    if (!known_is_fixed(value))
        return value.slot;
    copy_to(draft, draft->slot_count, value);
    return draft->slot_count++;
}

struct known draft_calculate(struct draft *draft, enum rule_node_kind kind, struct known a,
                             struct known b)
{
    struct known result = {VALUE_INTEGER, .low = INT32_MIN, .high = INT32_MAX};
    if (kind == NODE_DIVIDE || kind == NODE_REMAINDER)
        draft_require(draft, OP_EQUAL, b, known_fixed(VALUE_INTEGER, 0), false);
    if (known_is_fixed(a) && known_is_fixed(b)) {
        node_calculate(kind, a.low, b.low, &result.low);
        return known_fixed(VALUE_INTEGER, result.low);
    }
    if (kind == NODE_SUBTRACT && known_is_fixed(b) && b.low != INT32_MIN)
        return draft_calculate(draft, NODE_ADD, a, known_fixed(VALUE_INTEGER, -b.low));
    if (kind == NODE_ADD && known_is_fixed(a))
        return draft_calculate(draft, kind, b, a);
    int64_t low = kind == NODE_ADD ? (int64_t)a.low + b.low : (int64_t)a.low - b.high;
    int64_t high = kind == NODE_ADD ? (int64_t)a.high + b.high : (int64_t)a.high - b.low;
    if ((kind == NODE_ADD || kind == NODE_SUBTRACT) && low >= INT32_MIN && high <= INT32_MAX) {
        result.low = (int32_t)low;
        result.high = (int32_t)high;
    }
    if (kind == NODE_ADD && known_is_fixed(b))
        return b.low ? draft_compute(draft, (struct instruction){OP_ADD_K, .a = a.slot, .k = b.low},
                                     result)
                     : a;
    struct instruction instruction = {kind == NODE_ADD ? OP_ADD : OP_CALCULATE, .k = kind};
    instruction.a = draft_slot(draft, a);
    instruction.b = draft_slot(draft, b);
    return draft_compute(draft, instruction, result);
}

struct known draft_look_up(struct draft *draft, int table, int kind, struct known index)
{
    const struct model *model = draft->model;
    if (known_is_fixed(index))
        return known_fixed(kind, model_look_up(model, table, index.low));
    if (table == TABLE_ELEMENT && index.high <= model->element_count)
        return index;
    struct instruction instruction = {OP_LOOK_UP, .a = index.slot,
                                      .base = model_table_offset(model, table)};
    return draft_compute(
        draft, instruction,
        (struct known){kind, .low = model->table_low[table], .high = model->table_high[table]});
}

struct known draft_load(struct draft *draft, int base, struct known index, struct known result)
{
    struct instruction copy = {OP_COPY, .a = base + index.low};
    struct instruction load = {OP_LOAD, .a = index.slot, .base = base};
    return draft_compute(draft, known_is_fixed(index) ? copy : load, result);
}

void draft_store(struct draft *draft, int base, struct known index, struct known value)
{
    if (draft->is_listing)
        draft_give_up(draft);
    else if (known_is_fixed(index))
        copy_to(draft, base + index.low, value);
    else
        draft_emit(draft, (struct instruction){known_is_fixed(value) ? OP_STORE_K : OP_STORE, 0,
                                               index.slot, value.slot, base, value.low});
}

struct known draft_read(struct draft *draft, int variable)
{
    struct known value = draft->variables[variable];
    int cell = draft->model->variable_cells[variable];
    if (value.kind != KIND_EARLIER && value.kind != KIND_MIXED)
        return value;
    if (!cell || (draft->is_listing && value.kind == KIND_MIXED)) {
        draft_give_up(draft);
        return known_fixed(KIND_MIXED, 0);
    }
    /* Most that are kept count something. The other kinds are left to the interpreter. */
    struct known any = {VALUE_INTEGER, .low = INT32_MIN, .high = INT32_MAX};
    struct known kind = draft_load(draft, cell, known_fixed(VALUE_INTEGER, 0), any);
    draft_require(draft, OP_EQUAL, kind, known_fixed(VALUE_INTEGER, VALUE_INTEGER), true);
    return draft_load(draft, cell, known_fixed(VALUE_INTEGER, 1), any);
}

static void own_variables(struct draft *draft)
{
    if (!draft->shares_variables)
        return;
    int count = draft->model->variables.count;
    draft->variables = memcpy(pool_alloc(&draft->scratch, count, sizeof(struct known)),
                              draft->variables, count * sizeof(struct known));
    draft->shares_variables = false;
    draft->effort -= count / 8;
}

/* Writes a variable through to the state, unless its old or new value has text or items. */
static void keep(struct draft *draft, int cell, struct known value)
{
    if (value.kind == KIND_MIXED)
        draft_give_up(draft);
    if (value.kind == VALUE_NAME)
        draft_require(draft, OP_EQUAL, value, known_fixed(VALUE_NAME, draft->model->loose), false);
    struct known any = {VALUE_INTEGER, .low = INT32_MIN, .high = INT32_MAX};
    struct known zero = known_fixed(VALUE_INTEGER, 0);
    draft_require(draft, OP_EQUAL, draft_load(draft, cell + 2, zero, any), zero, true);
    draft_store(draft, cell, zero, known_fixed(VALUE_INTEGER, value.kind));
    draft_store(draft, cell + 1, zero, value);
}

void draft_assign(struct draft *draft, int variable, struct known value)
{
    if (draft->model->variable_cells[variable] && !draft->is_listing)
        keep(draft, draft->model->variable_cells[variable], value);
    if (!draft->alive)
        return;
    own_variables(draft);
    draft->variables[variable] = value;
}

static void emit_jump(struct draft *draft, struct instruction jump, struct label *label,
                      struct known value)
{
    if (!draft->alive)
        return;
    jump.to = -1 - (int)label->result;
    if (!label->ends) {
        struct edge *edge = pool_alloc(&draft->scratch, 1, sizeof *edge);
        *edge = (struct edge){label->edges, draft->length, value, draft->variables};
        label->edges = edge;
        draft->shares_variables = true;
    }
    draft_emit(draft, jump);
}

void draft_jump(struct draft *draft, struct label *label, struct known value)
{
    emit_jump(draft, (struct instruction){OP_JUMP}, label, value);
    draft->alive = false;
}

void draft_go(struct draft *draft, struct label *label)
{
    draft_jump(draft, label, known_fixed(KIND_MIXED, 0));
}

void draft_give_up(struct draft *draft)
{
    draft_go(draft, &draft->ends[RESULT_GIVE_UP]);
}

void draft_branch(struct draft *draft, enum op op, struct known a, struct known b,
                  struct exits exits)
{
    bool equality = op == OP_EQUAL;
    bool same = known_is_fixed(a) ? known_is_fixed(b) && a.low == b.low : a.slot == b.slot;
    if (equality ? same : a.high < b.low) {
        draft_go(draft, exits.yes);
    } else if (a.low > b.high || (equality ? a.high < b.low : a.low == b.high)) {
        draft_go(draft, exits.no);
    } else {
        struct instruction test = {op, .a = a.slot, .b = b.slot};
        if (known_is_fixed(b))
            test = (struct instruction){equality ? OP_EQUAL_K : OP_LESS_K, .a = a.slot, .k = b.low};
        else if (known_is_fixed(a))
            test = (struct instruction){equality ? OP_EQUAL_K : OP_AT_LEAST_K, .a = b.slot,
                                        .k = equality ? a.low : a.low + 1};
        emit_jump(draft, test, exits.yes, known_fixed(KIND_MIXED, 0));
        draft_go(draft, exits.no);
    }
}

void draft_require(struct draft *draft, enum op op, struct known a, struct known b, bool result)
{
    struct label fine = {0};
    struct label *wrong = &draft->ends[RESULT_GIVE_UP];
    draft_branch(draft, op, a, b, (struct exits){result ? &fine : wrong, result ? wrong : &fine});
    draft_place(draft, &fine);
}

void draft_deliver(struct draft *draft, struct known value, struct exits exits)
{
    if (value.kind == KIND_MIXED)
        draft_give_up(draft);
    else if (value.kind == VALUE_BOOLEAN)
        draft_branch(draft, OP_EQUAL, value, known_fixed(VALUE_BOOLEAN, true), exits);
    else
        draft_jump(draft, exits.other, value);
}

/* Variable -1 is the value that the edge carries. */
static struct known known_on(const struct edge *edge, int variable)
{
    return variable < 0 ? edge->value : edge->variables[variable];
}

/* What all edges agree on. If they differ in more than kind, it gets a new register. */
static struct known merge(struct draft *draft, const struct edge *edges, int variable)
{
    struct known first = known_on(edges, variable);
    struct known merged = first;
    bool differ = false;
    for (const struct edge *edge = edges->next; edge; edge = edge->next) {
        struct known other = known_on(edge, variable);
        if (other.kind != first.kind)
            return known_fixed(KIND_MIXED, 0);
        differ = differ || memcmp(&other, &first, sizeof first) != 0;
        merged.low = other.low < merged.low ? other.low : merged.low;
        merged.high = other.high > merged.high ? other.high : merged.high;
    }
    if (differ)
        merged.slot = draft->slot_count++;
    return merged;
}

/* Leads each edge through copies into the registers that the merge made. */
static struct known join(struct draft *draft, struct edge *edges)
{
    int first_new = draft->slot_count;
    int moved[MODEL_MAX_VARIABLES + 1];
    int moved_count = 0;
    struct known value = merge(draft, edges, -1);
    if (value.slot >= first_new)
        moved[moved_count++] = -1;
    bool alike = true;
    for (const struct edge *edge = edges; edge; edge = edge->next)
        alike = alike && edge->variables == edges->variables;
    if (!alike)
        own_variables(draft);
    for (int i = 0; !alike && i < draft->model->variables.count; i++) {
        draft->variables[i] = merge(draft, edges, i);
        if (draft->variables[i].slot >= first_new)
            moved[moved_count++] = i;
    }
    for (struct edge *edge = edges; moved_count && edge; edge = edge->next) {
        draft->code[edge->jump].to = draft->length;
        for (int i = 0; i < moved_count; i++)
            copy_to(draft, moved[i] < 0 ? value.slot : draft->variables[moved[i]].slot,
                    known_on(edge, moved[i]));
        edge->jump = draft->length;
        draft_emit(draft, (struct instruction){OP_JUMP});
    }
    return value;
}

struct known draft_place(struct draft *draft, struct label *label)
{
    struct edge *edges = label->edges;
    draft->alive = edges && draft->effort >= 0;
    if (!draft->alive)
        return known_fixed(KIND_MIXED, 0);
    draft->variables = edges->variables;
    draft->shares_variables = true;
    struct known value = edges->next ? join(draft, edges) : edges->value;
    /* A jump to the very next instruction is dropped. */
    if (edges->jump == draft->length - 1 && draft->code[edges->jump].op == OP_JUMP &&
        !edges->next) {
        draft->length--;
        return value;
    }
    for (const struct edge *edge = edges; edge; edge = edge->next)
        draft->code[edge->jump].to = draft->length;
    return value;
}
