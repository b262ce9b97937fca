#include "engines/agents/uct/rave.h"

#include "base/cpu.h"
#include "engines/api/playout.h"

/* Files the statistics of an ancestor by move. */
static void lend(struct uct *uct, struct family *lender, int player)
{
    struct rave *rave = uct->rave;
    if (++rave->stamp == 0) {
        memset(rave->loans, 0, 2 * sizeof *rave->loans * uct->keys.count);
        rave->stamps[!player] = 0;
        rave->stamp = 1;
    }
    int4 stamps = (int4){0} + (int32_t)(rave->stamps[player] = rave->stamp);
    struct uct_keys keys = uct->keys;
    rave_loan *loans = rave->loans + uct_key(keys, player, 0);
    const struct quad *quad = lender->quads;
    const struct amaf *amaf = family_amaf(lender);
    for (int left = lender->count; left > 0; left -= 4, quad++, amaf++) {
        int4 wins = (int4)amaf->wins, playouts = (int4)amaf->playouts;
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++)
            if (lane < left)
                loans[uct_key(keys, 0, quad->move[lane])] =
                    (rave_loan){wins[lane], playouts[lane], stamps[0], stamps[1]};
    }
}

/* Notes a family that may lend to those below it. True if it should borrow instead. */
static bool borrows(struct uct *uct, struct family *family, int player, int32_t visits)
{
    if (!uct->lenders[player] || visits > uct->options->grave_visits) {
        uct->lenders[player] = family;
        uct->rave->stamps[player] = 0;
        return false;
    }
    if (uct->rave->stamps[player] == 0)
        lend(uct, uct->lenders[player], player);
    return true;
}

static int4 int4_choose(int4 mask, int4 if_set, int4 if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

/* A move that the lender does not have keeps its own statistics. */
static const struct amaf *borrow(const struct uct *uct, struct family *family, int player)
{
    struct uct_keys keys = uct->keys;
    const rave_loan *loans = uct->rave->loans + uct_key(keys, player, 0);
    int32_t stamp = (int32_t)uct->rave->stamps[player];
    const struct amaf *own = family_amaf(family);
    struct amaf *out = uct->rave->borrowed;
    for (int i = 0, count = family_quad_count(family); i < count; i++) {
        const move_t *moves = family->quads[i].move;
        rave_loan a = loans[uct_key(keys, 0, moves[0])], b = loans[uct_key(keys, 0, moves[1])];
        rave_loan c = loans[uct_key(keys, 0, moves[2])], d = loans[uct_key(keys, 0, moves[3])];
        int4 is_lent = (int4){a[2], b[2], c[2], d[2]} == stamp;
        int4 first = {a[0], b[0], a[1], b[1]}, last = {c[0], d[0], c[1], d[1]};
        int4 wins = {first[0], first[1], last[0], last[1]};
        int4 playouts = {first[2], first[3], last[2], last[3]};
        out[i].wins = (float4)int4_choose(is_lent, wins, (int4)own[i].wins);
        out[i].playouts = (float4)int4_choose(is_lent, playouts, (int4)own[i].playouts);
    }
    return out;
}

/* Among equal scores, the last lane wins, and then the first quad. */
static size_t best_child(const struct family *family, const struct amaf *amaf, float bias,
                         float exploration)
{
    float4 best = (float4){0} - INFINITY;
    int4 best_quads = {0};
    for (int i = 0, count = family_quad_count(family); i < count; i++) {
        const struct quad *quad = &family->quads[i];
        float4 blend =
            RAVE_BLEND(float4_of(quad->visits), quad->mean, amaf[i].wins, amaf[i].playouts, bias);
        float4 scores = score_tag(blend + exploration * quad->spread, (int4){0, 1, 2, 3});
        best_quads = int4_choose(scores > best, (int4){i, i, i, i}, best_quads);
        best = float4_max(scores, best);
    }
    size_t lane = score_index(score_greatest(best));
    return 4 * (size_t)best_quads[lane] + lane;
}

size_t uct_rave_select(struct uct *uct, struct family *family, int player, int32_t visits,
                       float exploration)
{
    bool borrowing = uct->options->grave && borrows(uct, family, player, visits);
    return uct->rave->best(family, borrowing ? borrow(uct, family, player) : family_amaf(family),
                           (float)uct->options->rave_bias, exploration);
}

static void credit(const struct uct *uct, struct family *family, int player, float wins)
{
    struct uct_keys keys = uct->keys;
    const uint8_t *marks = uct->rave->marks + uct_key(keys, player, 0);
    int32_t mark = uct->rave->mark;
    struct amaf *amaf = family_amaf(family);
    for (int i = 0, count = family_quad_count(family); i < count; i++) {
        const move_t *moves = family->quads[i].move;
        int4 found = {marks[uct_key(keys, 0, moves[0])], marks[uct_key(keys, 0, moves[1])],
                      marks[uct_key(keys, 0, moves[2])], marks[uct_key(keys, 0, moves[3])]};
        float4 played = float4_of(-(found == mark));
        amaf[i].playouts += played;
        amaf[i].wins += wins * played;
    }
}

static void credit_path(struct uct *uct, int outcome)
{
    for (int depth = uct->depth - 1; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        if (step->player == PLAYER_CHANCE)
            continue;
        move_t move = step->node.quad->move[step->node.lane];
        uct->rave->marks[uct_key(uct->keys, step->player, move)] = uct->rave->mark;
        credit(uct, step->family, step->player, rave_wins(step->player, outcome));
    }
}

/* Several are read before any is written, so that no load waits for a store's address. */
PLAYOUT_INLINE void mark_moves(uint8_t *marks, uint8_t mark, struct uct_keys keys,
                               const struct played_move *played, int count)
{
    for (; count >= 8; count -= 8, played += 8) {
        size_t places[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            places[i] = uct_key(keys, played[i].player, played[i].move);
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            marks[places[i]] = mark;
    }
    for (int i = 0; i < count; i++)
        marks[uct_key(keys, played[i].player, played[i].move)] = mark;
}

void uct_rave_learn(struct uct *uct, const struct played_move *played, int count, int outcome)
{
    struct rave *rave = uct->rave;
    struct uct_keys keys = uct->keys;
    if (++rave->mark == 0) {
        memset(rave->marks, 0, 2 * (size_t)keys.count);
        rave->mark = 1;
    }
    uint8_t *marks = rave->marks, mark = rave->mark;
    if (keys.are_hashed)
        mark_moves(marks, mark, (struct uct_keys){keys.count, true}, played, count);
    else
        mark_moves(marks, mark, (struct uct_keys){keys.count, false}, played, count);
    rave->credit_path(uct, outcome);
}

static void credit_filling(struct uct *uct, const struct filling *filling)
{
    struct played_move played[2 * 64 * FILLING_WORDS];
    int count = 0;
    for (int player = 0; player < 2; player++)
        for (int word = 0; word < FILLING_WORDS; word++)
            for (uint64_t bits = filling->moves[player][word]; bits; bits &= bits - 1)
                played[count++] = (struct played_move){64 * word + __builtin_ctzll(bits), player};
    uct_rave_learn(uct, played, count, filling->outcome);
}

bool uct_rave_fill(struct uct *uct, int *outcome)
{
    const struct variant *variant = uct->variant;
    struct filling *filling = &uct->rave->filling;
    if (variant->steps.player(variant->rules, uct->state) < 0 ||
        !variant->more->fill_board(variant->rules, uct->state, &uct->rng, filling))
        return false;
    uct->rave->credit_filling(uct, filling);
    *outcome = filling->outcome;
    return true;
}

void uct_rave_open(struct uct *uct, struct pool *pool)
{
    struct rave *rave = uct->rave = pool_alloc(pool, 1, sizeof *rave);
    *rave = (struct rave){
        .best = best_child, .credit_path = credit_path, .credit_filling = credit_filling};
    rave->marks = pool_alloc(pool, 2 * (size_t)uct->keys.count + RAVE_FEW_KEYS, 1);
    if (uct->options->grave) {
        rave->loans = pool_alloc(pool, 2 * (size_t)uct->keys.count, sizeof *rave->loans);
        rave->borrowed =
            pool_alloc(pool, (size_t)uct->variant->max_moves / 4 + 1, sizeof *rave->borrowed);
    }
#ifdef __x86_64__
    if (uct->variant->cpu & CPU_AVX2)
        rave_tune_avx2(uct);
#endif
}
