/* Go, with area scoring, positional superko and no suicide. Every stone on the board counts. */
#include "base/text.h"
#include "engines/games/go/board.h"

enum { POSITIONS_PER_SITE = 8, FEWEST_POSITIONS = 256 };

extern const struct game go_game;

struct go_options {
    int size;
    double komi;
};

static const struct param go_params[] = {
    PARAM_INT(struct go_options, size, 19, 2, GO_MAX_SIZE, "points along each side"),
    PARAM_REAL(struct go_options, komi, 7.5, -1000, 1000, "points added to White"),
};

bool go_is(const struct variant *variant)
{
    return variant->game == &go_game;
}

int go_size(const struct variant *variant)
{
    return ((const struct go *)variant->rules)->size;
}

double go_komi(const struct variant *variant)
{
    return ((const struct go *)variant->rules)->komi;
}

static int site_of(const struct go *go, int point)
{
    return (point / go->stride - 1) * go->size + point % go->stride - 1;
}

static char mark_at(const struct go *go, const struct go_state *now, int site)
{
    return ".XO"[now->points[go->point_of_site[site]].colour & (GO_BLACK | GO_WHITE)];
}

static uint64_t go_hash(const void *rules, const void *state)
{
    (void)rules;
    const struct go_state *now = state;
    return hash_join(hash_join(now->history_hash, now->key), 2U * now->passes + now->mover);
}

static void go_print(const void *rules, const void *state, FILE *out)
{
    const struct go *go = rules;
    fputs("  ", out);
    for (int column = 0; column < go->size; column++)
        fprintf(out, " %c", GO_COLUMNS[column]);
    for (int row = go->size - 1; row >= 0; row--) {
        fprintf(out, "\n%2d", row + 1);
        for (int column = 0; column < go->size; column++)
            fprintf(out, " %c", mark_at(go, state, row * go->size + column));
    }
    double points[2];
    go_score(rules, state, points);
    fprintf(out, "\nArea with komi: X %g, O %g%s\n", points[0], points[1],
            ((const struct go_state *)state)->passes == 1 ? "; another pass ends the game" : "");
    kit_print_status(go_player(rules, state), kit_sign(points[0] - points[1]), "XO", out);
}

static void go_write_position(const void *rules, const void *state, char out[POSITION_TEXT_SIZE])
{
    const struct go *go = rules;
    for (int row = go->size - 1; row >= 0; row--) {
        for (int column = 0; column < go->size; column++)
            *out++ = mark_at(go, state, row * go->size + column);
        *out++ = row ? '/' : ' ';
    }
    *out++ = "bw"[((const struct go_state *)state)->mover];
    *out = '\0';
}

static void go_move_text(const void *rules, const void *state, move_t move,
                         char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct go *go = rules;
    if (move == GO_PASS)
        snprintf(out, MOVE_TEXT_SIZE, "pass");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c%u", GO_COLUMNS[move % go->stride - 1], move / go->stride);
}

/* Quicker than comparing with the text of each legal move. */
static bool go_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    (void)state;
    const struct go *go = rules;
    const char *column = text[0] >= 'A' ? strchr(GO_COLUMNS, text[0] | 0x20) : NULL;
    int64_t row = 0;
    if (!column || column - GO_COLUMNS >= go->size || text[1 + strspn(text + 1, "0123456789")] ||
        !text_to_integer(text + 1, &row) || row < 1 || row > go->size)
        return false;
    *out = go->point_of_site[(row - 1) * go->size + (column - GO_COLUMNS)];
    return true;
}

/* Stones, and the empty points that lie beside one colour only. */
static double go_heuristic(const void *rules, const void *state)
{
    const struct go *go = rules;
    const struct go_state *now = state;
    int lead = 0;
    for (int site = 0; site < go->size * go->size; site++) {
        const struct go_point *at = &now->points[go->point_of_site[site]];
        unsigned near = at->colour == GO_EMPTY ? go_colours_around(go, at) : at->colour;
        lead += (near & GO_BLACK) - ((near & GO_WHITE) != 0);
    }
    return kit_squash((lead - go->komi) / (2 * go->size));
}

/* The legal moves that fill no eye of the mover's own. */
static int go_promising(const void *rules, const void *state, struct rng *rng, move_t *moves)
{
    (void)rng;
    const struct go_state *now = state;
    unsigned colour = 1U << now->mover;
    int kept = 0;
    for (int i = 0, count = go_legal(rules, state, moves); i < count; i++) {
        const struct go_point *at = &now->points[moves[i]];
        if (moves[i] == GO_PASS || (go_colours_around(rules, at) & ~(unsigned)GO_EDGE) != colour ||
            !go_is_eye(rules, at, colour))
            moves[kept++] = moves[i];
    }
    return kept;
}

static void go_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct go *go = rules;
    for (int site = 0; site < go->size * go->size; site++) {
        char mark = mark_at(go, state, site);
        if (mark != '.')
            pieces[site] = (struct piece){.count = 1, .owner = (int8_t)(mark == 'O')};
    }
}

static bool captures(const struct go *go, const struct go_state *now, int point)
{
    for (int way = 0; way < 4; way++) {
        int stone = go_beside(go, point, way);
        if (now->points[stone].colour == 1 << !now->mover &&
            go_hangs_on(go, now->points, stone, point))
            return true;
    }
    return false;
}

static struct move_facts go_move_facts(const void *rules, const void *state, move_t move)
{
    if (move == GO_PASS)
        return (struct move_facts){TAG_PASS_DECISION, SITE_NONE, SITE_NONE, 0};
    uint32_t tags = TAG_ADD_DECISION | (captures(rules, state, (int)move) ? TAG_REMOVE_EFFECT : 0);
    return (struct move_facts){tags, SITE_NONE, site_of(rules, (int)move), 0};
}

/* How good a stone on the point is for taking dead stones: 0 if it touches none, and else best if
 * it captures, and then by the air that it has. */
static int capture_merit(const struct go *go, const struct go_state *now, int point,
                         const bool *dead)
{
    int merit = captures(go, now, point) ? 16 : 1;
    bool touches = false;
    for (int way = 0; way < 4; way++) {
        int beside = go_beside(go, point, way), colour = now->points[beside].colour;
        touches |= colour == 1 << !now->mover && dead[site_of(go, beside)];
        merit += colour == GO_EMPTY;
        merit += 2 * (colour == 1 << now->mover && !go_hangs_on(go, now->points, beside, point));
    }
    return touches ? merit : 0;
}

bool go_find_capture(const struct variant *variant, const void *state, const bool *dead,
                     move_t *out)
{
    move_t moves[GO_MAX_SITES + 1];
    int best = 0;
    for (int i = 0, stones = go_legal(variant->rules, state, moves) - 1; i < stones; i++) {
        int merit = capture_merit(variant->rules, state, (int)moves[i], dead);
        *out = merit > best ? moves[i] : *out;
        best = merit > best ? merit : best;
    }
    return best > 0;
}

static struct ending go_ending(const void *rules, const void *state)
{
    return (struct ending){END_FAMILY_SCORING, go_outcome(rules, state) != 0};
}

static struct board build_board(struct go *go, struct pool *pool)
{
    int size = go->size, link_count = 0;
    struct site *sites = pool_alloc(pool, (size_t)size * size, sizeof *sites);
    struct link *links = pool_alloc(pool, (size_t)2 * size * size, sizeof *links);
    for (int site = 0; site < size * size; site++) {
        int column = site % size, row = site / size;
        go->point_of_site[site] = (uint16_t)((row + 1) * go->stride + column + 1);
        go->logs[site + 1] = playout_log2((uint32_t)site + 1);
        sites[site] = (struct site){(float)column, (float)(size - 1 - row), SITE_POINT};
        snprintf(sites[site].name, sizeof sites[site].name, "%c%d", GO_COLUMNS[column],
                 (uint8_t)(row + 1));
        if (column > 0)
            links[link_count++] = (struct link){site - 1, site};
        if (row > 0)
            links[link_count++] = (struct link){site - size, site};
    }
    return (struct board){size * size, sites, link_count, links};
}

static bool go_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps more = {MORE_STEPS, .position_parse = go_read_position,
                                           .position_text = go_write_position,
                                           .light_playouts = go_light_playouts};
    const struct go_options *options = variant->options;
    struct go *go = pool_alloc(&variant->pool, 1, sizeof *go);
    int size = options->size, positions = POSITIONS_PER_SITE * size * size;
    go->size = size;
    go->stride = size + 1;
    go->point_count = (size + 2) * go->stride + 1;
    go->most_positions = positions > FEWEST_POSITIONS ? positions : FEWEST_POSITIONS;
    go->komi = options->komi;
    go->state_size = sizeof(struct go_state) + go->point_count * sizeof(struct go_point) +
                     go->most_positions * sizeof(uint64_t);
    for (uint64_t point = 0; point < (uint64_t)go->point_count; point++) {
        go->as_liberty[point] = 1 | point << GO_COUNT_BITS | point * point << 34;
        go->keys[point][0] = hash_join(1, point);
        go->keys[point][1] = hash_join(2, point);
    }

    variant->rules = go;
    variant->steps = (struct game_steps){KIT_STEPS(go), .move_parse = go_move_parse,
                                         .score = go_score, .promising = go_promising};
    variant->more = &more;
    variant->state_size = go->state_size;
    variant->concepts = "EncloseCapture Repetition ScoringWin TerritoryWin";
    variant->max_moves = size * size + 1;
    variant->move_range = (uint32_t)go->point_count;
    variant->move_tags = TAG_ADD_DECISION | TAG_PASS_DECISION | TAG_REMOVE_EFFECT;
    variant->score_scale = size * size;
    variant->board = build_board(go, &variant->pool);
    return true;
}

const struct game go_game = {
    .about = {.name = "go",
              .help = "Go, with area scoring, positional superko and no suicide",
              .revision = 1,
              ABOUT_PARAMS(struct go_options, go_params)},
    .open = go_open,
};
