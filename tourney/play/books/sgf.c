/* Reads Go games in the Smart Game Format: of each, the stones that are set up and the moves of the
 * main line, which is the first variation at every fork. */
#include "engines/games/go/go.h"
#include "tourney/play/books/book.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 4, VALUE_SIZE = 8, NOBODY = -1 };

/* From the top left. A pass is off the board. */
struct sgf_point {
    uint8_t column, row;
};

struct sgf_game {
    int line, size;
    int depth;
    bool is_past_main_line;
    int first; /* the player who moves first, or NOBODY */
    int move_count;
    char stones[GO_MAX_SIZE][GO_MAX_SIZE]; /* X, O or 0 */
};

struct sgf_reader {
    struct book *book;
    struct lines *lines;
    struct sgf_game game;
    struct bytes moves;                      /* of struct sgf_point */
    char name[NAME_SIZE], value[VALUE_SIZE]; /* both cut short */
    size_t name_length, value_length;
    bool name_is_used, is_escaped;
    int value_line; /* where the open value began, or 0 */
    struct error *error;
};

static bool read_point(const char *text, struct sgf_point *point)
{
    if (text[0] < 'a' || text[0] >= 'a' + GO_MAX_SIZE || text[1] < 'a' ||
        text[1] >= 'a' + GO_MAX_SIZE)
        return false;
    *point = (struct sgf_point){(uint8_t)(text[0] - 'a'), (uint8_t)(text[1] - 'a')};
    return true;
}

static bool refuse_value(const struct sgf_reader *reader, const char *fault)
{
    return error_set(reader->error, "%s[%s] %s", reader->name, reader->value, fault);
}

/* A player who moves twice in a row is given a pass of the other's in between. */
static bool take_move(struct sgf_reader *reader, int player)
{
    struct sgf_game *game = &reader->game;
    struct sgf_point pass = {UINT8_MAX, UINT8_MAX}, point = pass;
    if (reader->value_length && strcmp(reader->value, "tt") != 0 &&
        (reader->value_length != 2 || !read_point(reader->value, &point)))
        return refuse_value(reader, "is no point of a board up to 19 by 19");
    if (game->move_count == 0)
        game->first = player;
    if (player != (game->first + game->move_count) % 2) {
        bytes_put(&reader->moves, &pass, sizeof pass);
        game->move_count++;
    }
    bytes_put(&reader->moves, &point, sizeof point);
    game->move_count++;
    return true;
}

/* A point, or a rectangle such as aa:cc. */
static bool take_stones(struct sgf_reader *reader, char stone)
{
    struct sgf_point from, to;
    bool is_range = reader->value_length == 5 && reader->value[2] == ':';
    if (reader->value_length == 0)
        return true;
    if ((reader->value_length != 2 && !is_range) || !read_point(reader->value, &from) ||
        !read_point(reader->value + (is_range ? 3 : 0), &to))
        return refuse_value(reader, "is no point of a board up to 19 by 19");
    if (reader->game.move_count > 0)
        return refuse_value(reader,
                            "changes the board after a move; cut the game short with plies");
    for (int row = from.row; row <= to.row; row++)
        for (int column = from.column; column <= to.column; column++)
            reader->game.stones[row][column] = stone;
    return true;
}

static bool take_value(struct sgf_reader *reader)
{
    struct sgf_game *game = &reader->game;
    const char *name = reader->name;
    char *end = NULL;
    if (game->is_past_main_line || (reader->book->plies && game->move_count >= reader->book->plies))
        return true;
    if (strcmp(name, "B") == 0 || strcmp(name, "W") == 0)
        return take_move(reader, name[0] == 'W');
    if (strcmp(name, "AB") == 0 || strcmp(name, "AW") == 0 || strcmp(name, "AE") == 0)
        return take_stones(reader, (char)(name[1] == 'B' ? 'X' : name[1] == 'W' ? 'O' : '\0'));
    if (strcmp(name, "PL") == 0 && game->move_count == 0)
        game->first = toupper((unsigned char)reader->value[0]) == 'W' || reader->value[0] == '2';
    if (strcmp(name, "HA") == 0 && game->first == NOBODY && strtol(reader->value, NULL, 10) > 1)
        game->first = 1;
    if (strcmp(name, "GM") == 0 && strcmp(reader->value, "1") != 0)
        return refuse_value(reader, "is not Go, which is GM[1]");
    if (strcmp(name, "SZ") != 0)
        return true;
    game->size = (int)strtol(reader->value, &end, 10);
    return (game->size >= 2 && game->size <= GO_MAX_SIZE &&
            (!*end || (*end == ':' && strtol(end + 1, NULL, 10) == game->size))) ||
           refuse_value(reader, "is no square board from 2 by 2 to 19 by 19");
}

static bool refuse_stray(struct sgf_reader *reader)
{
    reader->lines->number = reader->game.line;
    return error_set(reader->error, "this game has a stone off its board of %d by %d",
                     reader->game.size, reader->game.size);
}

static bool put_position(struct sgf_reader *reader)
{
    const struct sgf_game *game = &reader->game;
    bool is_needed = game->first == 1;
    for (int row = 0; row < GO_MAX_SIZE; row++) {
        for (int column = 0; column < GO_MAX_SIZE; column++) {
            if (game->stones[row][column] && (row >= game->size || column >= game->size))
                return refuse_stray(reader);
            is_needed |= game->stones[row][column] != 0;
        }
    }
    for (int row = 0; is_needed && row < game->size; row++) {
        bytes_put(&reader->book->texts, row ? "/" : "[", 1);
        for (int column = 0; column < game->size; column++)
            bytes_put(&reader->book->texts,
                      game->stones[row][column] ? &game->stones[row][column] : ".", 1);
    }
    if (is_needed)
        bytes_printf(&reader->book->texts, " %c]", game->first == 1 ? 'w' : 'b');
    return true;
}

static bool end_game(struct sgf_reader *reader)
{
    const struct sgf_game *game = &reader->game;
    struct book_entry entry = {reader->book->texts.size, game->line, game->size};
    if (!put_position(reader))
        return false;
    for (int i = 0; i < game->move_count; i++) {
        struct sgf_point point = ((const struct sgf_point *)reader->moves.data)[i];
        if (point.row == UINT8_MAX)
            bytes_printf(&reader->book->texts, " pass");
        else if (point.row >= game->size || point.column >= game->size)
            return refuse_stray(reader);
        else
            bytes_printf(&reader->book->texts, " %c%d", GO_COLUMNS[point.column],
                         game->size - point.row);
    }
    book_add(reader->book, entry);
    return true;
}

static bool take_within_value(struct sgf_reader *reader, char letter)
{
    bool was_escaped = reader->is_escaped;
    reader->is_escaped = letter == '\\' && !was_escaped;
    if (letter == ']' && !was_escaped) {
        reader->value[reader->value_length] = reader->name[reader->name_length] = '\0';
        reader->value_line = 0;
        return take_value(reader);
    }
    if (!isspace((unsigned char)letter) && reader->value_length < VALUE_SIZE - 1)
        reader->value[reader->value_length++] = letter;
    return true;
}

/* A game begins at "(;". Text between games is passed over, as are a name's small letters. */
static bool take_letter(struct sgf_reader *reader, const char *at)
{
    struct sgf_game *game = &reader->game;
    if (reader->value_line)
        return take_within_value(reader, *at);
    if (game->depth == 0) {
        if (*at == '(' && strchr(";", at[1 + strspn(at + 1, " \t")])) {
            *game = (struct sgf_game){reader->lines->number, GO_MAX_SIZE, 1, .first = NOBODY};
            reader->moves.size = 0;
        }
    } else if (*at == '[') {
        reader->value_line = reader->lines->number;
        reader->value_length = 0;
        reader->name_is_used = true;
    } else if (*at >= 'A' && *at <= 'Z') {
        reader->name_length = reader->name_is_used ? 0 : reader->name_length;
        reader->name_is_used = false;
        if (reader->name_length < NAME_SIZE - 1)
            reader->name[reader->name_length++] = *at;
    } else if (*at == '(') {
        game->depth++;
    } else if (*at == ')') {
        game->is_past_main_line = true;
        return --game->depth > 0 || end_game(reader);
    }
    return true;
}

bool book_read_sgf(struct book *book, struct lines *lines, struct error *error)
{
    struct sgf_reader reader = {.book = book, .lines = lines, .error = error};
    bool read = true;
    for (const char *at; read && (at = lines_next(lines)); reader.is_escaped = false)
        for (; read && *at; at++)
            read = take_letter(&reader, at);
    bytes_free(&reader.moves);
    if (!read || reader.game.depth == 0)
        return read;
    lines->number = reader.value_line ? reader.value_line : reader.game.line;
    return error_set(error, "the %s that begins here is never closed",
                     reader.value_line ? "value" : "game");
}
