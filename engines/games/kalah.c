/* Kalah: sow seeds round two rows of pits, and gather the most in your store. */
#include "engines/games/kalah/lanes.h"
#include "engines/games/kalah/random_play.h"

struct kalah_options {
    int pits, seeds;
    double komi;
};

static const struct param kalah_params[] = {
    PARAM_INT(struct kalah_options, pits, 6, 1, KALAH_MAX_PITS, "pits on each side"),
    PARAM_INT(struct kalah_options, seeds, 4, 1, 20, "seeds in each pit at the start"),
    KIT_KOMI(struct kalah_options),
};

static void kalah_start(const void *rules, void *state)
{
    const struct kalah *kalah = rules;
    struct kalah_state *now = state;
    memset(now, 0, sizeof *now);
    for (int player = 0; player < 2; player++)
        memset(now->rows[player].holes, kalah->seeds, (size_t)kalah->pits);
}

static uint64_t kalah_hash(const void *rules, const void *state)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    int words = kalah->pits / 8 + 1;
    return bitset_hash(bitset_hash((uint64_t)now->player, now->rows[0].words, words),
                       now->rows[1].words, words);
}

static void kalah_print(const void *rules, const void *state, FILE *out)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    int pits = kalah->pits;
    fputs("pit ", out);
    for (int pit = pits - 1; pit >= 0; pit--)
        fprintf(out, "%4d ", pit + 1);
    fputs(" second player\n    ", out);
    for (int pit = pits - 1; pit >= 0; pit--)
        fprintf(out, "[%3d]", now->rows[1].holes[pit]);
    fprintf(out, "\n%3d %*d\n    ", now->rows[1].holes[pits], 5 * pits + 3,
            now->rows[0].holes[pits]);
    for (int pit = 0; pit < pits; pit++)
        fprintf(out, "[%3d]", now->rows[0].holes[pit]);
    fputs("\npit ", out);
    for (int pit = 0; pit < pits; pit++)
        fprintf(out, "%4d ", pit + 1);
    fputs(" first player\n", out);
    kit_print_status(kalah_player(rules, state), kalah_outcome(rules, state), NULL, out);
}

static void kalah_move_text(const void *rules, const void *state, move_t move,
                            char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", move + 1);
}

static void kalah_score(const void *rules, const void *state, double points[2])
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    points[0] = now->rows[0].holes[kalah->pits];
    points[1] = now->rows[1].holes[kalah->pits] + kalah->komi;
}

/* The lead in the stores, and half a seed for the move, against the seeds still in play. */
static double kalah_heuristic(const void *rules, const void *state)
{
    const struct kalah_state *now = state;
    int in_play = kalah_row_seeds(rules, &now->rows[0]) + kalah_row_seeds(rules, &now->rows[1]);
    double points[2];
    kalah_score(rules, state, points);
    double lead = points[0] - points[1] + 0.5 * kit_win_for((int)now->player);
    return kit_squash(lead / (2 + in_play / 6.0));
}

/* Sites go round the board in the order of sowing. */
static void kalah_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    for (int player = 0; player < 2; player++)
        for (int hole = 0; hole <= kalah->pits; hole++, pieces++)
            if (now->rows[player].holes[hole])
                *pieces = (struct piece){now->rows[player].holes[hole], OWNER_NONE};
}

static struct move_facts kalah_move_facts(const void *rules, const void *state, move_t move)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    struct kalah_state next = *now;
    uint32_t tags = TAG_SOW;
    if (kalah_captured(kalah, now, move))
        tags |= TAG_SOW_CAPTURE;
    if (kalah_apply(rules, &next, move) == now->player)
        tags |= TAG_MOVE_AGAIN | TAG_SET_NEXT_PLAYER;
    return (struct move_facts){tags, SITE_NONE, (int)(now->player * (kalah->pits + 1) + move), 0};
}

static struct ending kalah_ending(const void *rules, const void *state)
{
    return (struct ending){END_FAMILY_SCORING, kalah_outcome(rules, state) != 0};
}

static struct kalah_sowing sow(int pits, int pit, int seeds)
{
    struct kalah_sowing sowing = {.last = KALAH_ROW};
    for (int i = 1; i <= seeds; i++) {
        int hole = (pit + i) % (2 * pits + 1);
        if (hole <= pits)
            sowing.own.holes[hole]++;
        else
            sowing.other.holes[hole - pits - 1]++;
        sowing.last = hole <= pits ? hole : KALAH_ROW;
    }
    return sowing;
}

static struct kalah_short_sowing shorten(struct kalah_sowing sowing, int pits, int pit, int seeds)
{
    bool passes = sowing.last != pits;
    uint64_t own = sowing.own.words[0] - ((uint64_t)seeds << 8 * pit),
             other = sowing.other.words[0];
    struct kalah_short_sowing brief = {
        .passes = -(uint64_t)passes,
        .next = passes ? other : own,
        .waiting = passes ? own : other,
    };
    if (sowing.last < pits && sowing.own.holes[sowing.last] == 1) {
        int opposite = pits - 1 - sowing.last;
        brief.opposite = (uint64_t)0xff << 8 * opposite;
        brief.if_empty = sowing.last == pit ? 0 : brief.opposite;
        brief.banking = ((uint64_t)1 << 8 * pits) - ((uint64_t)1 << 8 * sowing.last);
        brief.prey_shift = (uint8_t)(8 * (pits - opposite));
    }
    return brief;
}

static void build_sowings(struct kalah *kalah, struct pool *pool)
{
    int pits = kalah->pits, total = 2 * pits * kalah->seeds;
    struct kalah_sowing(*sowings)[KALAH_ROW] = pool_alloc(pool, total + 1, sizeof *sowings);
    struct kalah_short_sowing(*brief)[KALAH_WORD_PITS + 1] = NULL;
    if (pits <= KALAH_WORD_PITS && total < 128)
        brief = pool_alloc(pool, total + 1, sizeof *brief);
    for (int seeds = 1; seeds <= total; seeds++) {
        for (int pit = 0; pit < pits; pit++) {
            sowings[seeds][pit] = sow(pits, pit, seeds);
            if (brief)
                brief[seeds][pit] = shorten(sowings[seeds][pit], pits, pit, seeds);
        }
    }
    kalah->sowings = sowings;
    kalah->short_sowings = brief;
}

static void build_outcomes(struct kalah *kalah)
{
    int total = 2 * kalah->pits * kalah->seeds;
    for (int seeds = 0; seeds <= total; seeds++) {
        int lead = 2 * seeds - total;
        kalah->outcomes[seeds] = (int8_t)kit_sign(lead - kalah->komi);
        if (lead <= kalah->komi || lead <= -kalah->komi)
            kalah->undecided = seeds;
    }
}

static struct board build_board(int pits, struct pool *pool)
{
    struct site *sites = pool_alloc(pool, 2 * pits + 2, sizeof *sites);
    struct site *site = sites;
    for (int player = 0; player < 2; player++) {
        for (int hole = 0; hole <= pits; hole++, site++) {
            site->x = (float)(player ? pits - hole : hole + 1);
            site->y = hole == pits ? 0.5F : (float)!player;
            site->shape = SITE_PIT;
            if (hole == pits)
                snprintf(site->name, sizeof site->name, "store-%c", 'a' + player);
            else
                snprintf(site->name, sizeof site->name, "%c%d", 'a' + player, (uint8_t)(hole + 1));
        }
    }
    return (struct board){.site_count = 2 * pits + 2, .sites = sites};
}

static bool kalah_open(struct variant *variant, struct error *error)
{
    const struct kalah_options *options = variant->options;
    int pits = options->pits, total = 2 * pits * options->seeds;
    if (total > UINT8_MAX)
        return error_set(error, "that is %d seeds in all, and the limit is %d; lower pits or seeds",
                         total, UINT8_MAX);
    struct kalah *kalah = pool_alloc(&variant->pool, 1, sizeof *kalah);
    *kalah = (struct kalah){.pits = pits, .seeds = options->seeds, .komi = options->komi};
    memset(kalah->pit_mask.holes, 0xff, (size_t)pits);
    kalah->pit_tops = kalah->pit_mask.words[0] & BYTES_TOP;
    build_sowings(kalah, &variant->pool);
    build_outcomes(kalah);

    variant->rules = kalah;
    variant->steps = (struct game_steps){KIT_STEPS(kalah), .score = kalah_score};
    random_play_offer(variant, kalah_random_play);
    kit_tune(variant, KIT_TUNER(kalah));
    if (kalah->short_sowings)
        variant->steps.playouts = OCTETS_WIDEST(variant, kalah);
    variant->state_size = sizeof(struct kalah_state);
    variant->concepts =
        "MancalaTwoRows MancalaStores NumRows=2 TrackLoop Region SowSkip ScoringWin";
    variant->max_moves = pits;
    variant->score_scale = total / 2.0;
    variant->move_range = (uint32_t)pits;
    variant->move_tags = TAG_SOW | TAG_SOW_CAPTURE | TAG_MOVE_AGAIN | TAG_SET_NEXT_PLAYER;
    variant->piece_types = 1;
    variant->board = build_board(pits, &variant->pool);
    return true;
}

const struct game kalah_game = {
    .about = {.name = "kalah",
              .help = "Kalah: sow seeds round two rows of pits, and gather the most",
              .revision = 1,
              ABOUT_PARAMS(struct kalah_options, kalah_params)},
    .open = kalah_open,
};
