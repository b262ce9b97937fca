#include "engines/games/tetris/display.h"

/* A side's sites are its visible cells, along rows from the bottom, then a strip beside them with
 * the hold, the pending garbage, the current piece and the previews. */
enum { SITE_HOLD = FIELD_WIDTH * FIELD_VISIBLE, SITE_PENDING, SITE_QUEUE };
enum { SIDE_SPACING = FIELD_WIDTH + 3 };

static int sites_per_side(const struct versus_rules *rules)
{
    return SITE_QUEUE + 1 + rules->previews;
}

static struct site side_site(int player, int index)
{
    struct site site = {.x = FIELD_WIDTH + 0.5F, .aside = index >= SITE_HOLD};
    char seat = (char)('1' + player);
    if (index < SITE_HOLD) {
        int row = index / FIELD_WIDTH;
        site.x = (float)(index % FIELD_WIDTH);
        site.y = (float)(FIELD_VISIBLE - 1 - row);
        snprintf(site.name, sizeof site.name, "%c%c%d", seat, 'a' + index % FIELD_WIDTH,
                 (uint8_t)(row + 1));
    } else if (index == SITE_HOLD) {
        site.y = VERSUS_MAX_PREVIEWS + 3;
        snprintf(site.name, sizeof site.name, "%chold", seat);
    } else if (index == SITE_PENDING) {
        site.y = FIELD_VISIBLE - 1;
        site.shape = SITE_PIT;
        snprintf(site.name, sizeof site.name, "%cdue", seat);
    } else {
        site.y = (float)(index - SITE_QUEUE);
        snprintf(site.name, sizeof site.name, "%cnext%c", seat, '0' + index - SITE_QUEUE);
    }
    site.x += (float)(player * SIDE_SPACING);
    return site;
}

struct board versus_board(const struct versus_rules *rules, struct pool *pool)
{
    int count = sites_per_side(rules);
    struct site *sites = pool_alloc(pool, 2 * (size_t)count, sizeof *sites);
    for (int i = 0; i < 2 * count; i++)
        sites[i] = side_site(i / count, i % count);
    return (struct board){.site_count = 2 * count, .sites = sites};
}

static struct piece lettered(int player, int mino)
{
    return (struct piece){.count = 1, .owner = (int8_t)player, .glyph = {MINO_LETTERS[mino]}};
}

/* The current piece and the previews, as far as they are drawn. */
static int visible_count(const struct versus_rules *rules, const struct versus *versus, int player)
{
    int drawn = versus->queued - versus->sides[player].next;
    return drawn > rules->previews ? rules->previews + 1 : drawn;
}

void versus_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct versus *versus = state;
    for (int player = 0; player < 2; player++, pieces += sites_per_side(rules)) {
        const struct side *side = &versus->sides[player];
        for (int x = 0; x < FIELD_WIDTH; x++)
            for (int y = 0; y < FIELD_VISIBLE; y++)
                if (field_filled(&side->field, x, y))
                    pieces[y * FIELD_WIDTH + x] = (struct piece){1, (int8_t)player, ""};
        if (side->hold != MINO_NONE)
            pieces[SITE_HOLD] = lettered(player, side->hold);
        if (side->pending)
            pieces[SITE_PENDING] = (struct piece){(int16_t)side->pending, OWNER_NONE, ""};
        for (int i = 0; i < visible_count(rules, versus, player); i++)
            pieces[SITE_QUEUE + i] = lettered(player, versus->queue[side->next + i]);
    }
}

struct move_facts versus_move_facts(const void *rules, const void *state, move_t move)
{
    const struct versus *versus = state;
    struct move_facts facts = {.from = SITE_NONE, .to = SITE_NONE};
    if (versus->player == PLAYER_CHANCE)
        return facts;
    struct placement at = versus_placement(move);
    struct field field = versus->sides[versus->player].field;
    int y = at.y < FIELD_VISIBLE ? at.y : FIELD_VISIBLE - 1;
    facts.tags = TAG_ADD_DECISION | (field_lock(&field, at) ? TAG_REMOVE_EFFECT : 0);
    facts.to = versus->player * sites_per_side(rules) + y * FIELD_WIDTH + at.x;
    return facts;
}

void versus_move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    static const char *const spins[] = {"", "-mini", "-spin"};
    (void)rules;
    (void)state;
    struct placement at = versus_placement(move);
    if (move < VERSUS_HOLE)
        snprintf(out, MOVE_TEXT_SIZE, "%c", MINO_LETTERS[move]);
    else if (move < VERSUS_PLACEMENT)
        snprintf(out, MOVE_TEXT_SIZE, "hole-%c", 'a' + (int)move - VERSUS_HOLE);
    else
        snprintf(out, MOVE_TEXT_SIZE, "%s%c%c-%c%d%s", at.held ? "hold-" : "",
                 MINO_LETTERS[at.mino], FACING_LETTERS[at.facing], 'a' + at.x, at.y + 1,
                 spins[at.spin]);
}

void versus_print(const void *rules, const void *state, FILE *out)
{
    const struct versus *versus = state;
    const struct side *sides = versus->sides;
    uint64_t used = field_used_rows(&sides[0].field) | field_used_rows(&sides[1].field);
    for (int y = rows_height(used | rows_below(FIELD_VISIBLE)) - 1; y >= 0; y--) {
        for (int player = 0; player < 2; player++) {
            fprintf(out, "%*d", player ? 6 : 2, y + 1);
            for (int x = 0; x < FIELD_WIDTH; x++)
                fputs(field_filled(&sides[player].field, x, y) ? " #" : " .", out);
        }
        fputc('\n', out);
    }
    fputs("   a b c d e f g h i j       a b c d e f g h i j\n", out);
    for (int player = 0; player < 2; player++) {
        const struct side *side = &sides[player];
        fprintf(out, "%s: queue ", player ? "right" : "left");
        for (int i = 0; i < visible_count(rules, versus, player); i++)
            fputc(MINO_LETTERS[versus->queue[side->next + i]], out);
        fprintf(out, ", hold %c, garbage due %d, sent %d\n", (MINO_LETTERS "-")[side->hold],
                side->pending + side->rising, side->attack);
    }
}
