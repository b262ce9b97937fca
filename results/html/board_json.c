#include "results/html/board_json.h"

#include "base/bytes.h"
#include "base/embed.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

EMBED_TEXT(board_js, "results/html/board.js");
EMBED_TEXT(board_css, "results/html/board.css");

const char *board_script(void)
{
    return board_js;
}

const char *board_style(void)
{
    return board_css;
}

static json_t *span_to_json(const char *text, size_t size)
{
    struct bytes valid = {0};
    for (size_t at = 0; at < size; at++) {
        size_t good = text_valid_prefix(text + at, size - at);
        bytes_put(&valid, text + at, good);
        at += good;
        if (at < size)
            bytes_printf(&valid, "\uFFFD");
    }
    json_t *string = json_string(bytes_text(&valid));
    bytes_free(&valid);
    return string;
}

json_t *text_to_json(const char *text)
{
    return span_to_json(text, strlen(text));
}

static int drawn_site_count(const struct variant *variant)
{
    return variant->steps.pieces ? variant->board.site_count : 0;
}

static json_t *site_to_json(const struct site *site)
{
    static const char *const shapes[] = {
        [SITE_SQUARE] = "square", [SITE_HEXAGON] = "hexagon",    [SITE_POINT] = "point",
        [SITE_PIT] = "pit",       [SITE_EDGE_ACROSS] = "across", [SITE_EDGE_DOWN] = "down"};
    return json_pack("{sf sf ss sb so}", "x", (double)site->x, "y", (double)site->y, "shape",
                     shapes[site->shape], "aside", site->aside, "name",
                     span_to_json(site->name, strnlen(site->name, sizeof site->name)));
}

json_t *geometry_to_json(struct board board)
{
    json_t *sites = json_array();
    for (int i = 0; i < board.site_count; i++)
        json_array_append_new(sites, site_to_json(&board.sites[i]));
    json_t *links = json_array();
    for (int i = 0; i < board.link_count; i++)
        json_array_append_new(links, json_pack("[ii]", board.links[i].from, board.links[i].to));
    return json_pack("{so so}", "sites", sites, "links", links);
}

json_t *board_to_json(const struct variant *variant)
{
    json_t *board =
        geometry_to_json(drawn_site_count(variant) ? variant->board : (struct board){0});
    json_object_set_new(board, "game", text_to_json(variant->game->about.name));
    json_object_set_new(board, "players", json_integer(variant->players));
    return board;
}

static json_t *pieces_to_json(const struct variant *variant, const void *state)
{
    json_t *list = json_array();
    int site_count = drawn_site_count(variant);
    if (!site_count)
        return list;
    struct piece *pieces = memory_alloc((size_t)site_count, sizeof *pieces);
    variant->steps.pieces(variant->rules, state, pieces);
    for (int site = 0; site < site_count; site++) {
        const struct piece *piece = &pieces[site];
        if (!piece->count)
            continue;
        json_t *glyph = span_to_json(piece->glyph, strnlen(piece->glyph, sizeof piece->glyph));
        json_array_append_new(list, json_pack("[iiio]", site, piece->count, piece->owner, glyph));
    }
    free(pieces);
    return list;
}

json_t *printout_to_json(const struct variant *variant, const void *state)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return json_string("");
    variant->steps.print(variant->rules, state, out);
    fclose(out);
    json_t *string = span_to_json(text, size);
    free(text);
    return string;
}

json_t *position_to_json(const struct variant *variant, const void *state)
{
    json_t *position = json_pack("{so}", "pieces", pieces_to_json(variant, state));
    if (!drawn_site_count(variant))
        json_object_set_new(position, "text", printout_to_json(variant, state));
    if (variant->steps.score) {
        double points[MAX_SEATS] = {0};
        json_t *score = json_array();
        variant->steps.score(variant->rules, state, points);
        for (int seat = 0; seat < 2 || seat < variant->players; seat++)
            json_array_append_new(score, json_real(points[seat]));
        json_object_set_new(position, "score", score);
    }
    return position;
}

json_t *move_to_json(const struct variant *variant, const void *state, move_t move)
{
    char text[MOVE_TEXT_SIZE];
    variant->steps.move_text(variant->rules, state, move, text);
    struct move_facts facts = {.from = SITE_NONE, .to = SITE_NONE};
    if (variant->steps.move_facts)
        facts = variant->steps.move_facts(variant->rules, state, move);
    json_t *object =
        json_pack("{so si si}", "text", text_to_json(text), "from", facts.from, "to", facts.to);
    if (facts.tags & TAG_SWAP_PLAYERS_DECISION)
        json_object_set_new(object, "swap", json_true());
    return object;
}
