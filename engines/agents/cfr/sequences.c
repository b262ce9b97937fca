#include "engines/agents/cfr/sequences.h"

#include "engines/agents/search.h"

#include <stdlib.h>

enum { MOST_POSITIONS = 2000000, MOST_DEPTH = 200 };

/* The tree is walked twice: first only to measure it, so that a large one is refused at once. */
struct walk {
    struct sequence_form *form;
    const struct variant *variant;
    bool only_measures;
    int positions;
    char *states;             /* one for each depth */
    move_t *moves;            /* a list for each depth */
    int sequences[MAX_SEATS]; /* that lead to the position */
    struct error *error;
};

static int *number_of(struct sequence_form *form, const struct variant *variant, const void *state,
                      int seat)
{
    return map_at(&form->numbers, hash_join(variant_key(variant, state, seat), (uint64_t)seat));
}

static void note_end(struct walk *walk, const void *state, double odds)
{
    struct sequence_form *form = walk->form;
    size_t at = form->end_count++ * (size_t)form->seats;
    if (walk->only_measures)
        return;
    double payoffs[MAX_SEATS];
    variant_payoffs(walk->variant, state, payoffs);
    for (int seat = 0; seat < form->seats; seat++) {
        form->end_sequences[at + seat] = walk->sequences[seat];
        form->end_payoffs[at + seat] = odds * payoffs[seat];
    }
}

/* The first sequence of the state's information set, or 0 if it does not fit that set. */
static int enter_set(struct walk *walk, const void *state, int seat, int count)
{
    struct sequence_form *form = walk->form;
    int *number = number_of(form, walk->variant, state, seat);
    if (!*number) {
        form->sets = memory_extend(form->sets, form->set_count, sizeof *form->sets);
        form->sets[form->set_count] =
            (struct information_set){seat, walk->sequences[seat], form->sequence_count, count};
        form->sequence_count += count;
        *number = ++form->set_count;
    }
    const struct information_set *set = &form->sets[*number - 1];
    return set->parent == walk->sequences[seat] && set->count == count ? set->first : 0;
}

static bool walk_from(struct walk *walk, int depth, int player, double odds)
{
    const struct variant *variant = walk->variant;
    size_t stride = variant_state_stride(variant);
    char *state = walk->states + (size_t)depth * stride;
    if (player == PLAYER_FAILED)
        return variant_failure(variant, state, walk->error);
    if (depth == MOST_DEPTH || ++walk->positions > MOST_POSITIONS)
        return error_set(walk->error,
                         "it takes games of up to %d positions and %d moves, and this one is "
                         "larger; try ismcts",
                         MOST_POSITIONS, MOST_DEPTH);
    if (player == PLAYER_NONE) {
        note_end(walk, state, odds);
        return true;
    }
    move_t *moves = walk->moves + (size_t)depth * (variant->max_moves + MOVE_SLACK);
    int count = variant->steps.legal(variant->rules, state, moves);
    double total = 0;
    for (int i = 0; i < count && player == PLAYER_CHANCE; i++)
        total += search_weight(variant, state, moves[i]);
    bool chooses = player != PLAYER_CHANCE && !walk->only_measures;
    int first = chooses ? enter_set(walk, state, player, count) : 0;
    if (chooses && !first)
        return error_set(walk->error, "it needs each seat to recall all that it has seen and done, "
                                      "but this game's observation or `key` forgets some of that");
    int before = chooses ? walk->sequences[player] : 0;
    for (int i = 0; i < count; i++) {
        if (chooses)
            walk->sequences[player] = first + i;
        double share = total > 0 ? search_weight(variant, state, moves[i]) / total : 1;
        int next = search_step(variant, state, moves[i], state + stride);
        if (!walk_from(walk, depth + 1, next, odds * share))
            return false;
    }
    if (chooses)
        walk->sequences[player] = before;
    return true;
}

bool sequence_form_open(struct sequence_form *form, const struct variant *variant,
                        struct error *error)
{
    *form = (struct sequence_form){.seats = variant->players, .sequence_count = 1};
    struct pool pool = {0};
    struct walk walk = {
        .form = form,
        .variant = variant,
        .only_measures = true,
        .states = pool_alloc(&pool, MOST_DEPTH + 1, variant_state_stride(variant)),
        .moves = pool_alloc(&pool, MOST_DEPTH, (variant->max_moves + MOVE_SLACK) * sizeof(move_t)),
        .error = error,
    };
    variant->steps.start(variant->rules, walk.states);
    int player = variant->steps.player(variant->rules, walk.states);
    bool done = walk_from(&walk, 0, player, 1);
    if (done) {
        form->end_sequences = memory_alloc(form->end_count * form->seats, sizeof(int));
        form->end_payoffs = memory_alloc(form->end_count * form->seats, sizeof(double));
        form->end_count = walk.positions = 0;
        walk.only_measures = false;
        done = walk_from(&walk, 0, player, 1);
    }
    pool_free(&pool);
    return done;
}

void sequence_form_close(struct sequence_form *form)
{
    free(form->sets);
    free(form->end_sequences);
    free(form->end_payoffs);
    map_free(&form->numbers);
}

const struct information_set *sequence_form_find(struct sequence_form *form,
                                                 const struct variant *variant, const void *state,
                                                 int seat)
{
    int number = *number_of(form, variant, state, seat);
    return number ? &form->sets[number - 1] : NULL;
}
