#include "engines/games/tetris/versus.h"

#include <string.h>

enum { FULL_BAG = (1 << MINO_COUNT) - 1, PERFECT_CLEAR_ATTACK = 10 };

/* A row's hole is drawn anew with probability 0.3, and may then fall where it was. */
enum { WEIGHT_OF_SAME_HOLE = 73, WEIGHT_OF_OTHER_HOLE = 3 };

struct clear streak_lock(struct streak *streak, struct field *field, struct placement placement)
{
    static const uint8_t attacks[][5] = {
        [SPIN_NONE] = {0, 0, 1, 2, 4}, [SPIN_MINI] = {0, 0, 1, 2}, [SPIN_FULL] = {0, 2, 4, 6}};
    static const uint8_t combo_bonuses[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5};
    struct clear clear = {.rows = field_lock(field, placement)};
    if (!clear.rows) {
        streak->combo = 0;
        return clear;
    }
    bool is_hard = placement.spin != SPIN_NONE || clear.rows == 4;
    clear.is_back_to_back = is_hard && streak->is_hard;
    clear.is_perfect = !field_used_rows(field);
    clear.combo_bonus = combo_bonuses[streak->combo];
    clear.attack = attacks[placement.spin][clear.rows] + clear.is_back_to_back + clear.combo_bonus;
    if (clear.is_perfect)
        clear.attack = PERFECT_CLEAR_ATTACK;
    streak->is_hard = is_hard;
    streak->combo += streak->combo < COUNT_OF(combo_bonuses) - 1;
    return clear;
}

void versus_start(const void *rules, void *state)
{
    (void)rules;
    struct versus *versus = state;
    memset(versus, 0, sizeof *versus);
    for (int player = 0; player < 2; player++) {
        versus->sides[player].hold = MINO_NONE;
        versus->sides[player].hole = -1;
    }
    versus->bag = FULL_BAG;
    versus->player = PLAYER_CHANCE;
}

int versus_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct versus *)state)->player;
}

int versus_held_piece(const struct versus_rules *rules, const struct versus *versus, int player)
{
    const struct side *side = &versus->sides[player];
    if (!rules->hold || side->hold == versus->queue[side->next])
        return MINO_NONE;
    return side->hold == MINO_NONE ? versus->queue[side->next + 1] : side->hold;
}

/* The player whose garbage is entering, or -1. */
static int rising_player(const struct versus *versus)
{
    return versus->sides[0].rising ? 0 : versus->sides[1].rising ? 1 : -1;
}

static int list_chance(const struct versus *versus, move_t *moves)
{
    int count = 0;
    if (rising_player(versus) >= 0) {
        for (int x = 0; x < FIELD_WIDTH; x++)
            moves[count++] = (move_t)(VERSUS_HOLE + x);
        return count;
    }
    for (int mino = 0; mino < MINO_COUNT; mino++)
        if (versus->bag >> mino & 1)
            moves[count++] = (move_t)mino;
    return count;
}

static int list_placements(const struct field *field, int mino, bool held, move_t *moves)
{
    struct placement placements[MAX_PLACEMENTS];
    int count = mino == MINO_NONE ? 0 : reach_list(field, mino, placements);
    for (int i = 0; i < count; i++) {
        placements[i].held = held;
        moves[i] = versus_move(placements[i]);
    }
    return count;
}

int versus_legal(const void *rules, const void *state, move_t *moves)
{
    const struct versus *versus = state;
    if (versus->player == PLAYER_CHANCE)
        return list_chance(versus, moves);
    const struct side *side = &versus->sides[versus->player];
    int count = list_placements(&side->field, versus->queue[side->next], false, moves);
    int held = versus_held_piece(rules, versus, versus->player);
    return count + list_placements(&side->field, held, true, moves + count);
}

uint32_t versus_weight(const void *rules, const void *state, move_t move)
{
    (void)rules;
    const struct versus *versus = state;
    int player = rising_player(versus);
    bool is_same = player >= 0 && (int)move - VERSUS_HOLE == versus->sides[player].hole;
    return is_same ? WEIGHT_OF_SAME_HOLE : WEIGHT_OF_OTHER_HOLE;
}

/* Even for the pieces, and odd for the rows that a player receives. */
uint64_t versus_draw_number(const void *rules, const void *state)
{
    (void)rules;
    const struct versus *versus = state;
    int player = rising_player(versus);
    if (player >= 0)
        return 2 * (uint64_t)versus->sides[player].risen + 1;
    const struct side *side = &versus->sides[0];
    int taken = side->pieces + (side->hold != MINO_NONE);
    return 2 * (uint64_t)(taken + versus->queued - side->next);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Plays a side's chosen move. Returns the attack that its own pending garbage did not absorb. */
static int side_play(struct side *side, const uint8_t *queue)
{
    struct placement placement = versus_placement(side->chosen);
    uint8_t current = queue[side->next++];
    if (placement.held) {
        side->next += side->hold == MINO_NONE;
        side->hold = current;
    }
    struct clear clear = streak_lock(&side->streak, &side->field, placement);
    side->chosen = 0;
    side->has_lost = placement_locks_out(placement);
    side->pieces++;
    side->tspins += placement.spin == SPIN_FULL && clear.rows > 0;
    side->attack += clear.attack;
    int cancelled = smaller(clear.attack, side->pending);
    side->rising = (uint8_t)(clear.rows ? 0 : smaller(side->pending, VERSUS_MAX_RISE));
    side->pending -= cancelled + side->rising;
    return clear.attack - cancelled;
}

static void resolve_round(struct versus *versus)
{
    struct side *sides = versus->sides;
    int lead = side_play(&sides[0], versus->queue) - side_play(&sides[1], versus->queue);
    sides[lead > 0].pending += lead > 0 ? lead : -lead;
    int used = smaller(sides[0].next, sides[1].next);
    versus->queued -= used;
    memmove(versus->queue, versus->queue + used, versus->queued);
    memset(versus->queue + versus->queued, 0, (size_t)used);
    sides[0].next -= used;
    sides[1].next -= used;
}

static void apply_chance(struct versus *versus, move_t move)
{
    if (move < VERSUS_HOLE) {
        versus->queue[versus->queued++] = (uint8_t)move;
        versus->bag &= ~(1U << move);
        versus->bag = versus->bag ? versus->bag : FULL_BAG;
        return;
    }
    struct side *side = &versus->sides[!versus->sides[0].rising];
    int hole = (int)move - VERSUS_HOLE;
    side->has_lost |= !field_raise(&side->field, hole);
    side->risen++;
    side->hole = (int8_t)(--side->rising ? hole : -1);
}

/* Between rounds: chance until all is drawn, then the end or a new round. */
static int open_round(const struct versus_rules *rules, struct versus *versus)
{
    struct side *sides = versus->sides;
    int furthest = sides[0].next > sides[1].next ? sides[0].next : sides[1].next;
    if (rising_player(versus) >= 0 || versus->queued <= furthest + rules->previews)
        return PLAYER_CHANCE;
    for (struct side *side = sides; side < sides + 2; side++)
        side->has_lost |= reach_spawn_row(&side->field, versus->queue[side->next]) < 0;
    bool is_over = sides[0].has_lost || sides[1].has_lost || sides[0].pieces >= rules->max_rounds;
    return is_over ? PLAYER_NONE : 0;
}

int versus_apply(const void *rules, void *state, move_t move)
{
    struct versus *versus = state;
    if (versus->player == PLAYER_CHANCE) {
        apply_chance(versus, move);
    } else {
        versus->sides[versus->player].chosen = move;
        versus->player = (int8_t)!versus->player;
        if (!versus->sides[versus->player].chosen)
            return versus->player;
        resolve_round(versus);
    }
    versus->player = (int8_t)open_round(rules, versus);
    return versus->player;
}

int versus_outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct side *sides = ((const struct versus *)state)->sides;
    if (sides[0].has_lost || sides[1].has_lost)
        return sides[1].has_lost - sides[0].has_lost;
    return (sides[0].attack > sides[1].attack) - (sides[0].attack < sides[1].attack);
}

/* The opponent's move is taken back, so in the view it moves second. Both seats then search the
 * same kind of tree. */
void versus_view(const void *rules, void *state, int player)
{
    (void)rules;
    ((struct versus *)state)->sides[!player].chosen = 0;
}
