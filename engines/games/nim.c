/* Nim: take objects from one heap. Who takes the last one wins or, in misere play, loses. */
#include "base/text.h"
#include "engines/games/kit.h"

enum { MAX_HEAPS = 24, MAX_HEAP = 100 };

struct nim_options {
    struct text_list heaps;
    int take;
    bool misere;
};

static const struct param nim_params[] = {
    PARAM_LIST(struct nim_options, heaps, "3 4 5", "the objects in each heap"),
    PARAM_INT(struct nim_options, take, 0, 0, MAX_HEAP, "the most that a move takes; 0: no limit"),
    PARAM_BOOL(struct nim_options, misere, false, "who takes the last object loses"),
};

struct nim_state {
    uint8_t heaps[MAX_HEAPS];
    uint16_t left;
    uint16_t mover;
};

/* A move is heap * take + (objects taken - 1). */
struct nim {
    struct nim_state start;
    int heap_count;
    int take; /* no more than the largest heap */
    bool misere;
};

static void nim_start(const void *rules, void *state)
{
    const struct nim *nim = rules;
    memcpy(state, &nim->start, sizeof nim->start);
}

static inline int nim_player(const void *rules, const void *state)
{
    (void)rules;
    const struct nim_state *now = state;
    return now->left ? now->mover : PLAYER_NONE;
}

static inline int nim_legal(const void *rules, const void *state, move_t *moves)
{
    const struct nim *nim = rules;
    const struct nim_state *now = state;
    int count = 0;
    for (int heap = 0; heap < nim->heap_count; heap++) {
        int most = now->heaps[heap] < nim->take ? now->heaps[heap] : nim->take;
        for (int i = 0; i < most; i++)
            moves[count++] = (move_t)(heap * nim->take + i);
    }
    if (count == 0)
        __builtin_unreachable(); /* a running game has an object left */
    return count;
}

static inline int nim_apply(const void *rules, void *state, move_t move)
{
    const struct nim *nim = rules;
    struct nim_state *now = state;
    unsigned taken = move % nim->take + 1;
    now->heaps[move / nim->take] -= taken;
    now->left -= taken;
    now->mover ^= 1;
    return nim_player(rules, state);
}

static inline int nim_outcome(const void *rules, const void *state)
{
    const struct nim *nim = rules;
    const struct nim_state *now = state;
    return kit_win_for(nim->misere ? now->mover : !now->mover);
}

static uint64_t nim_hash(const void *rules, const void *state)
{
    (void)rules;
    return hash_bytes(0, state, sizeof(struct nim_state));
}

static void nim_print(const void *rules, const void *state, FILE *out)
{
    const struct nim *nim = rules;
    const struct nim_state *now = state;
    for (int heap = 0; heap < nim->heap_count; heap++) {
        fprintf(out, "%c %3d%s", 'a' + heap, now->heaps[heap], now->heaps[heap] ? " " : "");
        for (int i = 0; i < now->heaps[heap]; i++)
            fputc('|', out);
        fputc('\n', out);
    }
    kit_print_status(nim_player(rules, state), nim_outcome(rules, state), NULL, out);
}

static void nim_move_text(const void *rules, const void *state, move_t move,
                          char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct nim *nim = rules;
    snprintf(out, MOVE_TEXT_SIZE, "%c%u", 'a' + move / nim->take, move % nim->take + 1);
}

/* Bouton's rule, on the heaps' Grundy values. Its sign is exact. */
static double nim_heuristic(const void *rules, const void *state)
{
    const struct nim *nim = rules;
    const struct nim_state *now = state;
    int sum = 0, any = 0;
    for (int heap = 0; heap < nim->heap_count; heap++) {
        int value = now->heaps[heap] % (nim->take + 1);
        sum ^= value;
        any |= value;
    }
    bool mover_wins = nim->misere && any <= 1 ? sum == 0 : sum != 0;
    return 0.5 * kit_win_for(mover_wins ? now->mover : !now->mover);
}

static int nim_playout(const void *rules, const void *state, struct rng *rng)
{
    struct nim_state scratch;
    move_t moves[MAX_HEAPS * MAX_HEAP];
    return kit_playout(KIT_LOOP(nim, sizeof scratch), rules, state, &scratch, moves, rng);
}

static void nim_traced_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    struct nim_state scratch;
    move_t moves[MAX_HEAPS * MAX_HEAP];
    playout_loop_batch(KIT_LOOP(nim, sizeof scratch), rules, state, &scratch, moves, batch);
}

/* Each object has a site, and a heap is a row of them that shrinks from the right. */
static int first_site(const struct nim *nim, int heap)
{
    int site = 0;
    for (int i = 0; i < heap; i++)
        site += nim->start.heaps[i];
    return site;
}

static void nim_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct nim *nim = rules;
    const struct nim_state *now = state;
    for (int heap = 0; heap < nim->heap_count; heap++) {
        for (int i = 0; i < now->heaps[heap]; i++)
            pieces[i] = (struct piece){.count = 1, .owner = OWNER_NONE};
        pieces += nim->start.heaps[heap];
    }
}

static struct move_facts nim_move_facts(const void *rules, const void *state, move_t move)
{
    const struct nim *nim = rules;
    const struct nim_state *now = state;
    int heap = (int)move / nim->take;
    int kept = now->heaps[heap] - (int)move % nim->take - 1;
    return (struct move_facts){TAG_REMOVE_DECISION, SITE_NONE, first_site(nim, heap) + kept, 0};
}

static struct ending nim_ending(const void *rules, const void *state)
{
    (void)state;
    const struct nim *nim = rules;
    return (struct ending){END_FAMILY_NO_MOVES, nim->misere ? 1 : -1};
}

static bool read_heaps(struct nim *nim, struct text_list heaps, struct error *error)
{
    if (heaps.count < 1 || heaps.count > MAX_HEAPS)
        return error_set(error, "heaps lists %d heaps; give from 1 to %d, as in heaps=3 4 5",
                         heaps.count, MAX_HEAPS);
    for (int heap = 0; heap < heaps.count; heap++) {
        int64_t size = 0;
        if (!text_to_integer(heaps.items[heap], &size) || size < 1 || size > MAX_HEAP)
            return error_set(error, "heaps has \"%s\"; a heap is a whole number from 1 to %d",
                             heaps.items[heap], MAX_HEAP);
        nim->start.heaps[heap] = (uint8_t)size;
        nim->start.left += size;
        if (size > nim->take)
            nim->take = (int)size;
    }
    nim->heap_count = heaps.count;
    return true;
}

static struct board build_board(const struct nim *nim, struct pool *pool)
{
    struct site *sites = pool_alloc(pool, nim->start.left, sizeof *sites);
    struct site *site = sites;
    for (int heap = 0; heap < nim->heap_count; heap++) {
        for (int i = 0; i < nim->start.heaps[heap]; i++, site++) {
            *site = (struct site){.x = (float)i, .y = (float)heap};
            snprintf(site->name, sizeof site->name, "%c%d", 'a' + heap, (uint8_t)(i + 1));
        }
    }
    return (struct board){.site_count = nim->start.left, .sites = sites};
}

static bool nim_open(struct variant *variant, struct error *error)
{
    const struct nim_options *options = variant->options;
    struct nim *nim = pool_alloc(&variant->pool, 1, sizeof *nim);
    if (!read_heaps(nim, options->heaps, error))
        return false;
    if (options->take && options->take < nim->take)
        nim->take = options->take;
    nim->misere = options->misere;

    variant->rules = nim;
    variant->steps = (struct game_steps){KIT_STEPS(nim)};
    variant->state_size = sizeof(struct nim_state);
    variant->concepts = options->misere ? "NoMovesWin Misere" : "NoMovesLoss";
    variant->max_moves = nim->heap_count * nim->take;
    variant->move_range = (uint32_t)variant->max_moves;
    variant->move_tags = TAG_REMOVE_DECISION;
    variant->same_tags = true;
    variant->piece_types = 1;
    variant->board = build_board(nim, &variant->pool);
    return true;
}

const struct game nim_game = {
    .about = {.name = "nim",
              .help = "Nim: take objects from one heap; who takes the last one wins",
              .revision = 1,
              ABOUT_PARAMS(struct nim_options, nim_params)},
    .open = nim_open,
};
