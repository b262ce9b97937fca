/* What marathon.robot asks: a game's sites and pieces, and the text of table files. */
#include "base/lines.h"
#include "engines/library/handle.h"
#include "engines/rules/real_board.h"
#include "engines/rules/steps.h"

#include <stdlib.h>

static const char *keep_text(struct marathon_game *game, struct bytes *text, bool is_whole)
{
    free(game->text);
    game->text = memory_text(bytes_text(text));
    bytes_free(text);
    return is_whole ? game->text : NULL;
}

const char *marathon_game_sites(struct marathon_game *game)
{
    if (!library_is_open(game))
        return NULL;
    const struct board *board = &game->variant->board;
    struct bytes text = {0};
    for (int i = 0; game->variant->steps.pieces && i < board->site_count; i++) {
        const struct site *site = &board->sites[i];
        bytes_printf(&text, "%.*s\t%g\t%g\n", (int)sizeof site->name, site->name, (double)site->x,
                     (double)site->y);
    }
    return keep_text(game, &text, true);
}

static void put_pieces(const struct variant *variant, const void *state, struct bytes *text)
{
    static const char *const owners[1 + MAX_SEATS] = {
        "neutral", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"};
    struct piece *pieces = memory_alloc((size_t)variant->board.site_count + 1, sizeof *pieces);
    variant->steps.pieces(variant->rules, state, pieces);
    for (const struct piece *piece = pieces; piece < pieces + variant->board.site_count; piece++) {
        bool is_owned = piece->owner >= 0 && piece->owner < MAX_SEATS;
        if (piece->count)
            bytes_printf(text, "%s\t%d\t%.*s", owners[is_owned ? piece->owner + 1 : 0],
                         piece->count, (int)sizeof piece->glyph, piece->glyph);
        bytes_printf(text, "\n");
    }
    free(pieces);
}

const char *library_pieces(struct marathon_game *game, const void *state)
{
    struct bytes text = {0};
    if (rules_file_of(game->variant))
        real_board_pieces(game->variant, state, &text);
    else if (game->variant->steps.pieces)
        put_pieces(game->variant, state, &text);
    return keep_text(game, &text, true);
}

const char *marathon_game_table(struct marathon_game *game, const char *path)
{
    if (!library_is_open(game))
        return NULL;
    struct bytes text = {0};
    if (!path)
        return keep_text(game, &text,
                         !rules_file_of(game->variant) ||
                             real_board_describe(game->variant, &text, library_error()));
    struct lines lines;
    bool done = lines_from_file(&lines, path, (struct text_kind){0}, library_error());
    for (const char *line; done && (line = lines_next(&lines));)
        bytes_printf(&text, "%s:%d\t%s\n", path, lines.number, line);
    lines_free(&lines);
    return keep_text(game, &text, done);
}
