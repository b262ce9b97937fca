#include "engines/play/table.h"

#include "engines/api/playout.h"

#include <math.h>

void game_table_open(struct game_table *table, const struct variant *variant, struct pool *pool)
{
    *table = (struct game_table){
        .variant = variant,
        .state = variant_new_state(variant, pool),
        .view = variant_new_state(variant, pool),
        .moves = variant_new_moves(variant, pool),
    };
    table->player = variant->steps.player(variant->rules, table->state);
    failure_trap_open(&table->trap, variant, pool);
}

void game_table_start(struct game_table *table, struct agent *first, struct agent *second)
{
    const struct variant *variant = table->variant;
    variant->steps.start(variant->rules, table->state);
    table->player = variant->steps.player(variant->rules, table->state);
    table->plies = 0;
    table->trap.failed = false;
    table->seats[0] = first;
    table->seats[1] = second;
    for (int seat = 0; seat < 2; seat++)
        if (table->seats[seat] && table->seats[seat]->algorithm->reset)
            table->seats[seat]->algorithm->reset(table->seats[seat], seat);
}

int game_table_legal(struct game_table *table)
{
    return table->variant->steps.legal(table->variant->rules, table->state, table->moves);
}

move_t game_table_draw(struct game_table *table, struct rng *rng)
{
    const struct variant *variant = table->variant;
    int count = game_table_legal(table);
    return playout_draw(table->player == PLAYER_CHANCE ? variant->steps.weight : NULL,
                        variant->rules, table->state, table->moves, count, rng);
}

move_t game_table_chance(struct game_table *table, struct rng *stream)
{
    const struct variant *variant = table->variant;
    if (!variant->draw_number)
        return game_table_draw(table, stream);
    uint64_t number = variant->draw_number(variant->rules, table->state);
    struct rng own = rng_seeded(hash_join(stream->words[0], number));
    return game_table_draw(table, &own);
}

struct choice game_table_ask(struct game_table *table, struct rng *rng, struct budget *budget)
{
    const struct variant *variant = table->variant;
    struct turn turn = {table->state, table->player, table->moves, game_table_legal(table),
                        rng,          budget};
    if (variant->steps.view) {
        memcpy(table->view, table->state, variant->state_size);
        variant->steps.view(variant->rules, table->view, table->player);
        turn.state = table->view;
    }
    struct agent *agent = table->seats[table->player];
    struct choice choice = {.value = NAN};
    budget_start(budget, 0);
    failure_trap_begin(&table->trap, budget);
    agent->algorithm->choose(agent, &turn, &choice);
    failure_trap_end(&table->trap);
    budget_start(budget, 0); /* its clock must not end the caller's own work */
    if (table->trap.failed)
        return (struct choice){.move = turn.moves[0], .value = NAN};
    if (choice.end != END_RULES)
        return choice;
    for (int i = 0; i < turn.move_count; i++)
        if (turn.moves[i] == choice.move)
            return choice;
    choice.end = END_ILLEGAL_MOVE;
    choice.reason = "it chose a move that is not legal";
    return choice;
}

void game_table_apply(struct game_table *table, move_t move)
{
    const struct variant *variant = table->variant;
    if (table->trap.failed) {
        memcpy(table->state, table->trap.state, variant->state_size);
        table->player = PLAYER_FAILED;
        return;
    }
    for (int seat = 0; seat < 2 && !variant->steps.view; seat++) {
        struct agent *agent = table->seats[seat];
        if (agent && agent->algorithm->tell)
            agent->algorithm->tell(agent, table->state, table->player, move);
    }
    table->plies += table->player != PLAYER_CHANCE;
    table->player = variant->steps.apply(variant->rules, table->state, move);
}
