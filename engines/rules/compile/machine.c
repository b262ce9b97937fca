/* Runs compiled fragments. */
#include "engines/rules/compile/program.h"

/* Each test is a branch of the processor, since a computed skip would stall on its operands. */
static enum result execute(const struct model *model, const struct instruction *next,
                           int32_t *frame)
{
    const int32_t *tables = model->tables;
    for (;;) {
        const struct instruction *at = next++;
        int32_t a = frame[at->a];
        switch (at->op) {
        case OP_SET:
            frame[at->to] = at->k;
            continue;
        case OP_COPY:
            frame[at->to] = a;
            continue;
        case OP_ADD_K:
            frame[at->to] = (int32_t)((uint32_t)a + (uint32_t)at->k);
            continue;
        case OP_LOAD:
            frame[at->to] = frame[at->base + a];
            continue;
        case OP_LOOK_UP:
            frame[at->to] = tables[at->base + a];
            continue;
        case OP_ADD:
            frame[at->to] = (int32_t)((uint32_t)a + (uint32_t)frame[at->b]);
            continue;
        case OP_CALCULATE:
            node_calculate((enum rule_node_kind)at->k, a, frame[at->b], &frame[at->to]);
            continue;
        case OP_STEP:
            frame[at->to] = model_step(model, a, frame[at->b]);
            continue;
        case OP_STORE:
            frame[at->base + a] = frame[at->b];
            continue;
        case OP_STORE_K:
            frame[at->base + a] = at->k;
            continue;
        case OP_EQUAL_K:
            if (a == at->k)
                break;
            continue;
        case OP_UNEQUAL_K:
            if (a != at->k)
                break;
            continue;
        case OP_LESS_K:
            if (a < at->k)
                break;
            continue;
        case OP_AT_LEAST_K:
            if (a >= at->k)
                break;
            continue;
        case OP_EQUAL:
            if (a == frame[at->b])
                break;
            continue;
        case OP_UNEQUAL:
            if (a != frame[at->b])
                break;
            continue;
        case OP_LESS:
            if (a < frame[at->b])
                break;
            continue;
        case OP_AT_LEAST:
            if (a >= frame[at->b])
                break;
            continue;
        case OP_LOAD_EQUAL_K:
            if (frame[at->base + a] == at->k)
                break;
            continue;
        case OP_LOAD_UNEQUAL_K:
            if (frame[at->base + a] != at->k)
                break;
            continue;
        case OP_LOOK_UP_EQUAL_K:
            if (tables[at->base + a] == at->k)
                break;
            continue;
        case OP_LOOK_UP_UNEQUAL_K:
            if (tables[at->base + a] != at->k)
                break;
            continue;
        case OP_JUMP:
            break;
        case OP_END:
            return (enum result)at->k;
        default:
            __builtin_unreachable();
        }
        next += at->to;
    }
}

/* The new count, or -1. */
static inline int list_row(const struct model *model, const struct row *row, int32_t *frame,
                           int from, uint32_t *moves, int count)
{
    const int32_t *contents = frame + CELL_CONTENTS;
    const struct target *end = row->targets + row->count;
    if (row->plain) {
        for (const struct target *target = row->targets; target < end; target++) {
            moves[count] = model_move(from, target->to);
            count += !contents[target->to];
        }
        return count;
    }
    frame[model->cell_count + VARIABLE_ELEMENT] = contents[from];
    for (const struct target *target = row->targets; target < end; target++) {
        if (contents[target->to])
            continue;
        enum result result =
            target->condition ? execute(model, target->condition, frame) : RESULT_YES;
        if (result == RESULT_GIVE_UP)
            return -1;
        uint32_t move = model_move(from, target->to);
        if (result == RESULT_YES &&
            !(row->repeats && model_repeats(model, frame, moves, count, move)))
            moves[count++] = move;
    }
    return count;
}

/* A bit for each empty location, in a game with few; or all bits. */
static uint64_t empty_mask(const struct model *model, const int32_t *frame)
{
    if (model->location_count > MASK_LOCATIONS)
        return UINT64_MAX;
    uint64_t empty = 0;
    for (int location = model->location_count; location > 0; location--)
        empty = 2 * (empty + !frame[CELL_CONTENTS + location]);
    return empty;
}

/* On a crowded board few elements have two moves, so the first is written without a branch. */
static int list_by_masks(const struct lister *lister, const int32_t *where, uint64_t empty,
                         uint32_t *moves, int count)
{
    for (int i = 0, element_count = lister->element_count; i < element_count; i++) {
        int from = where[lister->elements[i]];
        uint64_t targets = lister->rows[from].mask & empty;
        do {
            moves[count] = model_move(from, __builtin_ctzll(targets | 1ULL << MASK_LOCATIONS));
            count += targets != 0;
            targets &= targets - 1;
        } while (targets);
    }
    return count;
}

int program_list(const struct program *program, int32_t *frame, uint32_t *moves, int enough)
{
    if (!program->lists)
        return -1;
    const struct model *model = program->model;
    const int32_t *where = frame + model->where_cell;
    const struct lister *listers = program->listers[frame[CELL_PLAYER] - 1];
    uint64_t empty = empty_mask(model, frame);
    int count = 0;
    for (int i = 0; i < model->rule_count && count < enough; i++) {
        const struct lister *lister = &listers[i];
        if (lister->by_masks) {
            count = list_by_masks(lister, where, empty, moves, count);
            continue;
        }
        uint64_t groups = 0;
        for (int j = 0; j < lister->element_count; j++) {
            int element = lister->elements[j];
            const struct row *row = &lister->rows[where[element]];
            if (!(row->mask & empty))
                continue;
            if (row->group >= 0) {
                uint64_t group = 1ULL << (row->group + model->elements[element].kind);
                if (groups & group)
                    continue;
                groups |= group;
            }
            count = list_row(model, row, frame, where[element], moves, count);
            if (count < 0 || count >= enough)
                return count;
        }
    }
    return count;
}

uint32_t program_find(const struct program *program, int32_t *frame, uint32_t key)
{
    const struct model *model = program->model;
    const struct lister *listers = program->listers[frame[CELL_PLAYER] - 1];
    for (const struct lister *lister = listers; lister < listers + model->rule_count; lister++) {
        for (int i = 0; i < lister->element_count; i++) {
            int from = frame[model->where_cell + lister->elements[i]];
            const struct row *row = &lister->rows[from];
            if (!row->count || model_source(model, frame, from) != model_move_from(key))
                continue;
            frame[model->cell_count + VARIABLE_ELEMENT] = lister->elements[i];
            for (const struct target *at = row->targets; at < row->targets + row->count; at++)
                if (model->locations[at->to].key == model_move_to(key) &&
                    !frame[CELL_CONTENTS + at->to] &&
                    (!at->condition || execute(model, at->condition, frame) == RESULT_YES))
                    return model_move(from, at->to);
        }
    }
    return 0;
}

bool program_play(const struct program *program, int32_t *frame, uint32_t move)
{
    const struct model *model = program->model;
    if (!program->plays)
        return false;
    int from = model_move_from(move);
    int to = model_move_to(move);
    int32_t *operands = frame + model->cell_count;
    int element = operands[VARIABLE_ELEMENT] = frame[CELL_CONTENTS + from];
    operands[VARIABLE_FROM] = from;
    operands[VARIABLE_TO] = to;
    const struct instruction *play =
        program->plays[(frame[CELL_PLAYER] - 1) * program->player_offset +
                       program->offsets[VARIABLE_ELEMENT][element] +
                       program->offsets[VARIABLE_FROM][from] + program->offsets[VARIABLE_TO][to]];
    if (!play || execute(model, play, frame) != RESULT_YES)
        return false;
    const struct instruction *verdict = program->verdicts[frame[CELL_PLAYER] - 1];
    return !verdict || execute(model, verdict, frame) == RESULT_YES;
}
