#include "tourney/concepts/static.h"

#include "base/text.h"
#include "engines/catalog/move_tags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void set(float *values, const char *name, double value)
{
    int index = static_concept_find(name);
    if (index < 0)
        abort();
    values[index] = (float)value;
}

static void derive_players(const struct variant *variant, float *values)
{
    bool alone = variant->players == 1;
    set(values, "Alternating", !variant->simultaneous);
    set(values, "Simultaneous", variant->simultaneous);
    set(values, "Stochastic", variant->has_chance);
    set(values, "HiddenInformation", variant_hides(variant) && !variant->simultaneous);
    set(values, "NumPlayers", variant->players);
    set(values, "Solitaire", alone);
    set(values, "TwoPlayer", variant->players == 2);
    set(values, "PlanningPuzzle", alone);
}

static int compare_floats(const void *a, const void *b)
{
    float one = *(const float *)a;
    float other = *(const float *)b;
    return (one > other) - (one < other);
}

/* Of some coordinates: how many differ, and how often the commonest one occurs. */
struct spread {
    int distinct, commonest;
};

static struct spread spread_of(float *coordinates, int count)
{
    struct spread spread = {0, 0};
    qsort(coordinates, (size_t)count, sizeof *coordinates, compare_floats);
    for (int i = 0, run = 0; i < count; i++) {
        run = i > 0 && coordinates[i] == coordinates[i - 1] ? run + 1 : 1;
        spread.distinct += run == 1;
        spread.commonest = run > spread.commonest ? run : spread.commonest;
    }
    return spread;
}

static bool is_edge(const struct site *site)
{
    return site->shape == SITE_EDGE_ACROSS || site->shape == SITE_EDGE_DOWN;
}

/* The grid is that of the cells or points, even where the play is on the edges between them. */
static void derive_grid(const struct board *board, float *values, struct pool *pool)
{
    float *xs = pool_alloc(pool, board->site_count, sizeof *xs);
    float *ys = pool_alloc(pool, board->site_count, sizeof *ys);
    bool on_edges = values[static_concept_find("Edge")] != 0;
    enum site_shape shape = SITE_PIT;
    int count = 0;
    for (const struct site *site = board->sites; site < board->sites + board->site_count; site++) {
        if (is_edge(site) || (site->aside && !on_edges))
            continue;
        shape = count == 0 ? site->shape : shape;
        xs[count] = site->x;
        ys[count++] = site->y;
    }
    struct spread down = spread_of(ys, count);
    int rows = down.distinct;
    int columns = shape == SITE_HEXAGON ? down.commonest : spread_of(xs, count).distinct;
    bool full = count == rows * columns;
    set(values, "NumRows", rows);
    set(values, "NumColumns", columns);
    if (shape == SITE_HEXAGON) {
        set(values, "HexTiling", true);
        set(values, "DiamondShape", full);
        set(values, "HexShape", !full && 4 * count == 3 * rows * rows + 1);
    } else if (shape == SITE_SQUARE || (shape == SITE_POINT && full)) {
        set(values, "SquareTiling", true);
        set(values, rows == columns ? "SquareShape" : "RectangleShape", full);
    }
}

static void derive_board(const struct variant *variant, float *values, struct pool *pool)
{
    const struct board *board = &variant->board;
    int cells = 0;
    int edges = 0;
    int playable = 0;
    for (const struct site *site = board->sites; site < board->sites + board->site_count; site++) {
        playable += !site->aside;
        edges += !site->aside && is_edge(site);
        cells += !site->aside && (site->shape == SITE_SQUARE || site->shape == SITE_HEXAGON);
    }
    set(values, "Cell", cells > 0);
    set(values, "Edge", edges > 0);
    set(values, "Vertex", playable > cells + edges);
    set(values, "NumPlayableSitesOnBoard", playable);
    set(values, "Piece", true);
    set(values, "NumComponentsType", variant->piece_types);
    derive_grid(board, values, pool);
}

static void derive_start(const struct variant *variant, float *values, struct pool *pool)
{
    const struct game_steps *steps = &variant->steps;
    set(values, "Hand", variant->start_hand > 0);
    set(values, "PiecesPlacedOutsideBoard", variant->start_hand > 0);
    set(values, "Scoring", steps->score != NULL);
    const void *start = variant_new_state(variant, pool);
    if (steps->player(variant->rules, start) == PLAYER_FAILED)
        return;
    double points[MAX_SEATS] = {0};
    if (steps->score)
        steps->score(variant->rules, start, points);
    set(values, "InitialScore", variant->players == 2 && points[0] != points[1]);
    struct piece *pieces = pool_alloc(pool, variant->board.site_count, sizeof *pieces);
    if (steps->pieces)
        steps->pieces(variant->rules, start, pieces);
    int placed = 0;
    for (int i = 0; i < variant->board.site_count; i++)
        placed += !variant->board.sites[i].aside && pieces[i].count > 0;
    set(values, "PiecesPlacedOnBoard", placed > 0);
}

/* `word` is Name or Name=number. */
static bool read_word(char *word, float *values, struct error *error)
{
    char *number = strchr(word, '=');
    if (number)
        *number++ = '\0';
    int index = static_concept_find(word);
    if (index < 0) {
        struct suggestion suggestion = {.typed = word};
        for (int i = 0; i < static_concept_count(); i++)
            suggestion_offer(&suggestion, static_concept_at(i)->name);
        error_set(error, "\"%s\" is no static concept", word);
        return suggestion_append(&suggestion, "see marathon list concepts", error);
    }
    double value = 1;
    bool readable = number && text_to_real(number, &value);
    if (static_concept_at(index)->kind == STATIC_NUMBER ? !readable || fabs(value) > 1e30
                                                        : number && (!readable || value != 0))
        return error_set(error, "write a count as Name=8, a yes as Name and a no as Name=0: %s",
                         word);
    values[index] = (float)value;
    return true;
}

static bool read_declared(const struct variant *variant, float *values, struct pool *pool,
                          struct error *error)
{
    char *rest = NULL;
    for (char *word = strtok_r(pool_text(pool, variant->concepts), " ,\t", &rest); word;
         word = strtok_r(NULL, " ,\t", &rest))
        if (!read_word(word, values, error))
            return error_prefix(error, "among the concepts of %s: ", variant->spec);
    return true;
}

/* A parent holds if a child does, and is unknown if a child is and none holds. */
static void imply_parents(float *values, bool of_unknown)
{
    for (int i = static_concept_count() - 1; i > 0; i--) {
        int depth = static_concept_at(i)->depth;
        if (depth == 0 || !(values[i] == 1 || (of_unknown && isnan(values[i]))))
            continue;
        int parent = i;
        while (static_concept_at(parent)->depth >= depth)
            parent--;
        values[parent] = values[parent] == 1 ? 1 : values[i];
    }
}

void static_concepts_forget_moves(float *values)
{
    for (int i = 0; i < static_concept_count(); i++)
        if (static_concept_at(i)->kind == STATIC_DERIVED &&
            strcmp(static_concept_at(i)->category, "Play") == 0 &&
            strcmp(static_concept_at(i)->name, "Scoring") != 0)
            values[i] = NAN;
}

bool static_concepts_of(const struct variant *variant, float *values, struct error *error)
{
    struct pool pool = {0};
    uint32_t tags = variant_move_tags(variant);
    bool may_lack_tags = variant->tags_are_guessed && !variant->concepts;
    for (int i = 0; i < static_concept_count(); i++) {
        const struct static_concept *concept = static_concept_at(i);
        bool unknown = concept->kind == STATIC_NUMBER ||
                       (concept->kind == STATIC_DECLARED && !variant->concepts) ||
                       (concept->tag && !(concept->tag & tags) && may_lack_tags);
        values[i] = unknown ? NAN : (float)((concept->tag & tags) != 0);
    }
    derive_players(variant, values);
    if (variant->board.site_count > 0)
        derive_board(variant, values, &pool);
    derive_start(variant, values, &pool);
    set(values, "Dice", (tags & TAG_ROLL) != 0);
    bool read = !variant->concepts || read_declared(variant, values, &pool, error);
    imply_parents(values, may_lack_tags);
    pool_free(&pool);
    return read;
}
