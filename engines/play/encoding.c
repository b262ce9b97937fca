#include "engines/play/encoding.h"

#include "engines/api/playout.h"

#include <stdlib.h>

enum { SAMPLED_MOVES = 4096, LONGEST_SAMPLE = 256, MOST_MOVE_RANGE = 1 << 20 };

#define TRAVEL_TAGS (TAG_STEP_DECISION | TAG_SLIDE_DECISION | TAG_FROM_TO_DECISION)

/* The board of a card game leaves out much of what a seat knows, such as the bids so far. */
static bool is_shown_by_board(const struct variant *variant)
{
    return variant->board.site_count > 0 && variant->steps.pieces && !variant->more->observe;
}

static uint64_t glyph_code(const struct piece *piece)
{
    uint64_t code = 0;
    for (size_t i = 0; i < sizeof piece->glyph && piece->glyph[i]; i++)
        code = code << 8 | (uint8_t)piece->glyph[i];
    return code;
}

static int compare_codes(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static const uint64_t *find_glyph(const struct encoding *encoding, uint64_t code)
{
    return bsearch(&code, encoding->glyphs, (size_t)encoding->glyph_count, sizeof code,
                   compare_codes);
}

static void read_pieces(struct encoding *encoding, const void *state)
{
    const struct variant *variant = encoding->variant;
    memset(encoding->pieces, 0, (size_t)variant->board.site_count * sizeof *encoding->pieces);
    variant->steps.pieces(variant->rules, state, encoding->pieces);
}

static void note_glyphs(struct encoding *encoding, const void *state)
{
    read_pieces(encoding, state);
    for (int site = 0; site < encoding->variant->board.site_count; site++) {
        uint64_t code = glyph_code(&encoding->pieces[site]);
        if (!code || encoding->glyph_count == MOST_GLYPH_PLANES || find_glyph(encoding, code))
            continue;
        encoding->glyphs[encoding->glyph_count++] = code;
        qsort(encoding->glyphs, (size_t)encoding->glyph_count, sizeof code, compare_codes);
    }
}

/* No game lists its glyphs, so they are gathered from a fixed sample of random play. */
static void gather_glyphs(struct encoding *encoding, struct pool *pool)
{
    const struct variant *variant = encoding->variant;
    const struct game_steps *steps = &variant->steps;
    move_t *moves = variant_new_moves(variant, pool);
    struct rng rng = rng_seeded(0);
    void *state = encoding->seen;
    int player = PLAYER_NONE;
    for (int made = 0; made < SAMPLED_MOVES && player != PLAYER_FAILED; made++) {
        if (player == PLAYER_NONE || made % LONGEST_SAMPLE == 0) {
            steps->start(variant->rules, state);
            player = steps->player(variant->rules, state);
        } else {
            int count = steps->legal(variant->rules, state, moves);
            player = steps->apply(variant->rules, state, moves[rng_below(&rng, (uint32_t)count)]);
        }
        if (player != PLAYER_FAILED)
            note_glyphs(encoding, state);
    }
}

/* The length of the board's rows if all are alike, and otherwise that of the whole board. */
static int count_columns(const struct board *board)
{
    int columns = 1;
    while (columns < board->site_count && board->sites[columns].y == board->sites[0].y)
        columns++;
    for (int site = 1; site < board->site_count; site++)
        if ((board->sites[site].y != board->sites[site - 1].y) != (site % columns == 0))
            return board->site_count;
    return board->site_count % columns ? board->site_count : columns;
}

static void find_shape(struct encoding *encoding, struct pool *pool)
{
    const struct variant *variant = encoding->variant;
    int *shape = encoding->shape;
    if (variant->more->tensor && variant->more->tensor_shape) {
        variant->more->tensor_shape(variant->rules, shape);
    } else if (is_shown_by_board(variant)) {
        encoding->pieces =
            pool_alloc(pool, (size_t)variant->board.site_count, sizeof *encoding->pieces);
        gather_glyphs(encoding, pool);
        shape[0] = 2 * variant->players + 1 + encoding->glyph_count;
        shape[2] = count_columns(&variant->board);
        shape[1] = variant->board.site_count / shape[2];
    } else {
        shape[0] = shape[1] = 1;
        shape[2] = 8 * (int)variant->state_size + variant->players;
    }
    encoding->size = (size_t)shape[0] * (size_t)shape[1] * (size_t)shape[2];
}

static bool has_own_numbers(const struct variant *variant)
{
    return variant->more->move_number && variant->more->move_numbers;
}

static bool are_moves_numbers(const struct variant *variant)
{
    return variant->move_range > 0 && variant->move_range <= MOST_MOVE_RANGE;
}

static int count_move_numbers(struct encoding *encoding, struct pool *pool)
{
    const struct variant *variant = encoding->variant;
    if (has_own_numbers(variant))
        return variant->more->move_numbers(variant->rules);
    if (are_moves_numbers(variant))
        return (int)variant->move_range;
    int ends = variant->steps.move_facts ? variant->board.site_count + 1 : 0;
    encoding->site_numbers = variant->move_tags & TRAVEL_TAGS ? ends * ends : ends;
    encoding->is_taken = pool_alloc(pool, (size_t)encoding->site_numbers + 1, sizeof(bool));
    return encoding->site_numbers + variant->max_moves;
}

void encoding_open(struct encoding *encoding, const struct variant *variant, struct pool *pool)
{
    *encoding = (struct encoding){.variant = variant, .seen = variant_new_state(variant, pool)};
    find_shape(encoding, pool);
    encoding->move_numbers = count_move_numbers(encoding, pool);
}

static void write_planes(struct encoding *encoding, const void *seen, int seat, float *out)
{
    size_t sites = (size_t)encoding->variant->board.site_count;
    int seats = encoding->variant->players;
    float *seat_plane = out + (size_t)(seats + 1 + seat) * sites;
    float *glyph_planes = out + (size_t)(2 * seats + 1) * sites;
    read_pieces(encoding, seen);
    for (size_t site = 0; site < sites; site++) {
        const struct piece *piece = &encoding->pieces[site];
        seat_plane[site] = 1;
        if (!piece->count)
            continue;
        int plane = piece->owner < 0 ? seats : (piece->owner + seats - seat) % seats;
        out[(size_t)plane * sites + site] = piece->count;
        const uint64_t *glyph = piece->glyph[0] ? find_glyph(encoding, glyph_code(piece)) : NULL;
        if (glyph)
            glyph_planes[(size_t)(glyph - encoding->glyphs) * sites + site] = 1;
    }
}

static void write_bits(const struct variant *variant, const uint8_t *seen, int seat, float *out)
{
    for (size_t bit = 0; bit < 8 * variant->state_size; bit++)
        out[bit] = (float)(seen[bit / 8] >> bit % 8 & 1);
    out[8 * variant->state_size + (size_t)seat] = 1;
}

void encoding_tensor_of_seen(struct encoding *encoding, const void *seen, int seat, float *out)
{
    const struct variant *variant = encoding->variant;
    memset(out, 0, encoding->size * sizeof *out);
    if (variant->more->tensor && variant->more->tensor_shape)
        variant->more->tensor(variant->rules, seen, seat, out);
    else if (encoding->pieces)
        write_planes(encoding, seen, seat, out);
    else
        write_bits(variant, seen, seat, out);
}

void encoding_tensor(struct encoding *encoding, const void *state, int seat, float *out)
{
    const struct variant *variant = encoding->variant;
    if (variant_hides(variant) && variant->steps.player(variant->rules, state) != PLAYER_NONE) {
        variant_observe(variant, state, seat, encoding->seen);
        if (variant->steps.view)
            variant->steps.view(variant->rules, encoding->seen, seat);
        state = encoding->seen;
    }
    encoding_tensor_of_seen(encoding, state, seat, out);
}

/* A move whose sites an earlier move has taken is numbered by its place among the legal ones. */
static void number_by_sites(struct encoding *encoding, const void *state, const move_t *moves,
                            int count, int32_t *numbers)
{
    const struct variant *variant = encoding->variant;
    int sites = variant->board.site_count;
    for (int i = 0; i < count; i++) {
        numbers[i] = encoding->site_numbers + i;
        if (!encoding->site_numbers)
            continue;
        struct move_facts facts = variant->steps.move_facts(variant->rules, state, moves[i]);
        int number = facts.to == SITE_NONE ? sites : facts.to;
        if (variant->move_tags & TRAVEL_TAGS)
            number += (sites + 1) * (facts.from + 1);
        if (number >= 0 && number < encoding->site_numbers && !encoding->is_taken[number]) {
            encoding->is_taken[number] = true;
            numbers[i] = number;
        }
    }
    for (int i = 0; i < count; i++)
        if (numbers[i] < encoding->site_numbers)
            encoding->is_taken[numbers[i]] = false;
}

void encoding_number_moves(struct encoding *encoding, const void *state, const move_t *moves,
                           int count, int32_t *numbers)
{
    const struct variant *variant = encoding->variant;
    if (has_own_numbers(variant))
        for (int i = 0; i < count; i++)
            numbers[i] = variant->more->move_number(variant->rules, state, moves[i]);
    else if (are_moves_numbers(variant))
        memcpy(numbers, moves, (size_t)count * sizeof *numbers);
    else
        number_by_sites(encoding, state, moves, count, numbers);
}
