#include "engines/rules/model/model.h"

#include "base/rng.h"

#include <string.h>

bool model_repeats(const struct model *model, const int32_t *cells, const uint32_t *moves,
                   int count, uint32_t move)
{
    uint32_t key = model_move_key(model, cells, move);
    for (int i = 0; i < count; i++)
        if (model_move_key(model, cells, moves[i]) == key)
            return true;
    return false;
}

void model_start(const struct model *model, int32_t *cells)
{
    memset(cells, 0, model->cell_count * sizeof *cells);
    cells[CELL_PLAYER] = 1;
    cells[CELL_WINNER] = WINNER_NONE;
    for (int player = 0; player < model->players; player++)
        cells[CELL_SCORES + player] = model->first_score;
    for (int element = 0; element <= model->element_count; element++) {
        int location = model->elements[element].location;
        cells[CELL_CONTENTS + location] = element;
        cells[model->where_cell + element] = location;
        for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
            if (model->attribute_cells[attribute])
                cells[model->attribute_cells[attribute] + element] =
                    model_look_up(model, TABLE_ATTRIBUTES + attribute, element);
    }
}

uint64_t model_hash(const struct model *model, const int32_t *cells)
{
    uint64_t hash = hash_bytes(0, cells, CELL_CONTENTS * sizeof *cells);
    for (int location = 1; location <= model->location_count; location++) {
        int element = cells[CELL_CONTENTS + location];
        if (!element || !model->locations[location].relevant)
            continue;
        uint64_t piece = (uint64_t)location << 32 | (uint64_t)model->elements[element].type;
        for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
            piece = piece * HASH_GOLDEN + model_attribute(model, cells, attribute, element);
        hash += hash_mix(piece);
    }
    size_t kept = (model->cell_count - model->kept_cell) * sizeof *cells;
    return hash_mix(kept ? hash_bytes(hash, cells + model->kept_cell, kept) : hash);
}

bool rule_admits(const struct rule *rule, int player)
{
    return !rule->player || rule->player->kind == NODE_VARIABLE ||
           (rule->player->kind == NODE_INTEGER && rule->player->number == player);
}

/* The distinct locations that one of a rule's patterns matches. */
static int64_t count_keys(const struct model *model, const struct rule *rule, int role)
{
    bool seen[MODEL_MAX_LOCATIONS + 1] = {false};
    int count = 0;
    for (int i = 1; i <= model->location_count; i++) {
        const struct location *location = &model->locations[i];
        if (model_matches(model, rule, role, location->name) && !seen[location->key]) {
            seen[location->key] = true;
            count++;
        }
    }
    return count;
}

static int64_t most_moves_of_rule(const struct model *model, const struct rule *rule)
{
    int64_t elements = 0;
    for (int element = 1; element <= model->element_count; element++)
        elements += model_matches(model, rule, VARIABLE_ELEMENT, element);
    int64_t sources = count_keys(model, rule, VARIABLE_FROM) * model->kind_count;
    return (sources < elements ? sources : elements) * count_keys(model, rule, VARIABLE_TO);
}

int64_t model_most_moves(const struct model *model)
{
    int64_t sums[2] = {1, 1};
    for (int i = 0; i < model->rule_count; i++)
        for (int player = 1; player <= COUNT_OF(sums); player++)
            if (rule_admits(&model->rules[i], player))
                sums[player - 1] += most_moves_of_rule(model, &model->rules[i]);
    return sums[0] > sums[1] ? sums[0] : sums[1];
}
