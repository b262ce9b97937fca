/* Turns a draft into a fragment. Since jumps only go forward, one pass from the end finds all dead
 * code, and one from the start lays out the rest. */
#include "engines/rules/compile/draft.h"

#include <string.h>

struct polisher {
    struct instruction *code; /* the draft's, then an OP_END for each result */
    int length;
    int first_register;
    int *next;           /* by position: the first live instruction that runs from there */
    int *reads, *writes; /* by slot */
    int unreachable;     /* the position of that end */
};

static bool writes_slot(enum op op)
{
    return op < OP_STORE;
}

static bool is_test(enum op op)
{
    return op >= OP_EQUAL_K && op < OP_JUMP;
}

/* Folds an instruction into the following one, if that is the only reader of its register. */
static bool fuse(const struct instruction *first, struct instruction *second)
{
    bool loads = first->op == OP_LOAD || first->op == OP_LOOK_UP;
    if (first->op == OP_COPY && second->b == first->to) {
        second->b = first->a;
        return true;
    }
    if (second->a != first->to)
        return false;
    if (first->op == OP_COPY) {
        second->a = first->a;
    } else if (second->op == OP_COPY) {
        int to = second->to;
        *second = *first;
        second->to = to;
    } else if (loads && second->op == OP_EQUAL_K) {
        second->op = first->op == OP_LOAD ? OP_LOAD_EQUAL_K : OP_LOOK_UP_EQUAL_K;
        second->a = first->a;
        second->base = first->base;
    } else {
        return false;
    }
    return true;
}

/* Where control really goes from `position`: there, unless that instruction is needless. */
static int resolve(struct polisher *polisher, int position)
{
    struct instruction *at = &polisher->code[position];
    int onward = polisher->next[position + 1];
    if (at->op == OP_JUMP || is_test(at->op)) {
        at->to = polisher->next[at->to < 0 ? polisher->length - 1 - at->to : at->to];
        if (at->op == OP_JUMP || onward == polisher->unreachable || onward == at->to)
            return at->to;
        if (at->to == polisher->unreachable)
            return onward;
    }
    bool is_register = writes_slot(at->op) && at->to >= polisher->first_register;
    if (onward == polisher->unreachable || (is_register && !polisher->reads[at->to]))
        return onward;
    polisher->reads[at->a]++;
    polisher->reads[at->b]++;
    bool is_single = is_register && polisher->reads[at->to] == 1 && polisher->writes[at->to] == 1;
    return is_single && fuse(at, &polisher->code[onward]) ? onward : position;
}

static struct polisher remove_dead_code(struct draft *draft)
{
    struct pool *scratch = &draft->scratch;
    struct polisher polisher = {
        .length = draft->length,
        .first_register = draft->model->cell_count + MOVE_SLOTS,
        .next = pool_alloc(scratch, draft->length + RESULT_COUNT, sizeof(int)),
        .reads = pool_alloc(scratch, draft->slot_count, sizeof(int)),
        .writes = pool_alloc(scratch, draft->slot_count, sizeof(int)),
        .unreachable = draft->length + RESULT_UNREACHABLE,
    };
    draft->alive = true;
    for (int result = 0; result < RESULT_COUNT; result++) {
        polisher.next[draft->length] = draft->length;
        draft_emit(draft, (struct instruction){OP_END, .k = result});
    }
    polisher.code = draft->code;
    for (int i = 0; i < polisher.length; i++)
        if (writes_slot(draft->code[i].op))
            polisher.writes[draft->code[i].to]++;
    for (int i = polisher.length - 1; i >= 0; i--)
        polisher.next[i] = resolve(&polisher, i);
    return polisher;
}

/* The positions that control can reach, in order. Returns their number. */
static int find_reached(struct draft *draft, const struct polisher *polisher, int *order)
{
    bool *reached = pool_alloc(&draft->scratch, draft->length, sizeof(bool));
    int count = 0;
    reached[polisher->next[0]] = true;
    for (int i = 0; i < draft->length; i++) {
        if (!reached[i])
            continue;
        order[count++] = i;
        if (polisher->code[i].op != OP_END)
            reached[polisher->next[i + 1]] = true;
        if (is_test(polisher->code[i].op))
            reached[polisher->code[i].to] = true;
    }
    return count;
}

/* Writes the instruction at order[0] and any jump that it needs. Returns how many that makes. */
static int lay_out(const struct polisher *polisher, const int *order, struct instruction *out)
{
    out[0] = polisher->code[order[0]];
    if (out->op == OP_END)
        return 1;
    int onward = polisher->next[order[0] + 1];
    if (onward == order[1])
        return 1;
    if (is_test(out->op) && out->to == order[1]) {
        out->op = (enum op)(OP_EQUAL_K + ((out->op - OP_EQUAL_K) ^ 1));
        out->to = onward;
        return 1;
    }
    out[1] =
        onward >= polisher->length ? polisher->code[onward] : (struct instruction){OP_JUMP, onward};
    return 2;
}

/* Numbers the registers that are left, so that the frame stays small. */
static void renumber(const struct polisher *polisher, int *slots, struct fragment *fragment,
                     int32_t *slot)
{
    if (*slot < polisher->first_register)
        return;
    if (!slots[*slot])
        slots[*slot] = fragment->slot_count++;
    *slot = slots[*slot];
}

struct fragment draft_polish(struct draft *draft, struct pool *pool)
{
    struct polisher polisher = remove_dead_code(draft);
    struct pool *scratch = &draft->scratch;
    int *order = pool_alloc(scratch, draft->length + 1, sizeof(int));
    int *positions = pool_alloc(scratch, draft->length, sizeof(int));
    int *slots = pool_alloc(scratch, draft->slot_count, sizeof(int));
    int count = find_reached(draft, &polisher, order);
    struct instruction *code = pool_alloc(scratch, 2 * (size_t)count, sizeof *code);
    struct fragment fragment = {.slot_count = polisher.first_register};
    for (int i = 0; i < count; i++) {
        positions[order[i]] = fragment.length;
        fragment.length += lay_out(&polisher, &order[i], &code[fragment.length]);
    }
    for (int i = 0; i < fragment.length; i++) {
        struct instruction *at = &code[i];
        if (writes_slot(at->op))
            renumber(&polisher, slots, &fragment, &at->to);
        else if (at->op == OP_JUMP || is_test(at->op))
            at->to = positions[at->to] - i - 1;
        renumber(&polisher, slots, &fragment, &at->a);
        renumber(&polisher, slots, &fragment, &at->b);
        fragment.may_hold |= at->op == OP_END && at->k == RESULT_YES;
        fragment.may_give_up |= at->op == OP_END && at->k == RESULT_GIVE_UP;
    }
    fragment.reads_element = polisher.reads[draft->model->cell_count + VARIABLE_ELEMENT] > 0;
    if (fragment.may_hold || fragment.may_give_up)
        fragment.code = memcpy(pool_alloc(pool, fragment.length, sizeof *code), code,
                               fragment.length * sizeof *code);
    return fragment;
}
