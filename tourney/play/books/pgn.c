/* Reads Portable Game Notation: of each game, the FEN tag and the moves of the main line. */
#include "tourney/play/books/book.h"

#include <string.h>
#include <strings.h>

struct pgn_reader {
    struct book *book;
    struct lines *lines;
    struct book_entry game; /* its line is 0 between games */
    bool is_plainly_a_game; /* it has a tag or a move's number */
    bool has_movetext;
    int moves;
    int depth;                        /* of variations */
    int variation_line, comment_line; /* where the open one began, or 0 */
    struct error *error;
};

static void begin_game(struct pgn_reader *reader)
{
    if (!reader->game.line)
        reader->game = (struct book_entry){reader->book->texts.size, reader->lines->number};
}

static void end_game(struct pgn_reader *reader, bool is_kept)
{
    if (reader->game.line && is_kept)
        book_add(reader->book, reader->game);
    else if (reader->game.line)
        reader->book->texts.size = reader->game.offset;
    reader->game.line = reader->moves = 0;
    reader->is_plainly_a_game = reader->has_movetext = false;
}

static bool refuse_open(struct pgn_reader *reader, const char *what, int line)
{
    reader->lines->number = line;
    return error_set(reader->error, "the %s that begins here is never closed", what);
}

/* Returns what follows the tag, or NULL. Words before a game's tags are a title. */
static const char *take_tag(struct pgn_reader *reader, const char *at)
{
    if (reader->depth > 0) {
        refuse_open(reader, "variation", reader->variation_line);
        return NULL;
    }
    if (reader->has_movetext)
        end_game(reader, reader->is_plainly_a_game);
    begin_game(reader);
    reader->is_plainly_a_game = true;
    const char *name = at + 1 + strspn(at + 1, " \t"), *value = strchr(name, '"'), *end = value;
    /* Quotes within a value are often not escaped, so it ends at the one before a bracket. */
    while (end && (end = strchr(end + 1, '"')) && end[1 + strspn(end + 1, " \t")] != ']')
        continue;
    if (!end) {
        error_set(reader->error, "a tag must be of the form [Name \"value\"]");
        return NULL;
    }
    if (strcspn(name, " \t\"") == 3 && strncasecmp(name, "FEN", 3) == 0 && end > value + 1) {
        reader->book->texts.size = reader->game.offset;
        bytes_printf(&reader->book->texts, "[%.*s]", (int)(end - value - 1), value + 1);
    }
    return strchr(end, ']') + 1;
}

static bool is_one_of(const char *word, size_t length, const char *const *list, int count)
{
    for (int i = 0; i < count; i++)
        if (word[0] == list[i][0] && strlen(list[i]) == length &&
            memcmp(word, list[i], length) == 0)
            return true;
    return false;
}

static void take_word(struct pgn_reader *reader, const char *word, size_t length)
{
    static const char *const results[] = {"1-0", "0-1", "1/2-1/2", "*", "½-½", "1/2"};
    static const char *const asides[] = {"e.p.", "ep", "N", "∞", "±", "∓", "⩲", "⩱", "…"};
    if (is_one_of(word, length, results, COUNT_OF(results))) {
        end_game(reader, true);
        return;
    }
    size_t digits = 0;
    while (digits < length && word[digits] >= '0' && word[digits] <= '9')
        digits++;
    bool is_numbered = digits > 0 && (digits == length || word[digits] == '.');
    /* Games may stand one on each line, without tags or results. */
    if (is_numbered && digits == 1 && word[0] == '1' && reader->moves > 0 &&
        strncmp(word, "1..", 3) != 0 && strncmp(word, "1. ..", 5) != 0)
        end_game(reader, reader->is_plainly_a_game);
    size_t start = is_numbered ? digits : 0;
    while (start < length && word[start] == '.')
        start++;
    begin_game(reader);
    reader->has_movetext = true;
    reader->is_plainly_a_game |= is_numbered;
    word += start;
    length -= start;
    bool is_null_move = length == 2 && memcmp(word, "--", 2) == 0;
    if (length == 0 || (strchr("$!?+-=", *word) && !is_null_move) ||
        is_one_of(word, length, asides, COUNT_OF(asides)))
        return;
    if (reader->moves++ < reader->book->plies || !reader->book->plies) {
        uint8_t *room = bytes_extend(&reader->book->texts, length + 1);
        room[0] = ' ';
        memcpy(room + 1, word, length);
    }
}

/* Returns what follows the token at `at`, or NULL after a fault. */
static const char *take_token(struct pgn_reader *reader, const char *at)
{
    if (reader->comment_line || *at == '{') {
        const char *end = strchrnul(at, '}');
        reader->comment_line = *end                   ? 0
                               : reader->comment_line ? reader->comment_line
                                                      : reader->lines->number;
        return *end ? end + 1 : end;
    }
    switch (*at) {
    case ' ':
    case '\t':
        return at + 1;
    case ';':
        return "";
    case '[':
        return take_tag(reader, at);
    case '(':
        reader->variation_line = reader->depth++ ? reader->variation_line : reader->lines->number;
        return at + 1;
    case ')':
    case '}':
        if (*at == ')' && reader->depth-- > 0)
            return at + 1;
        error_set(reader->error, "this %c closes nothing", *at);
        return NULL;
    default: {
        size_t length = 1 + strcspn(at + 1, " \t{}();[$");
        if (reader->depth == 0)
            take_word(reader, at, length);
        return at + length;
    }
    }
}

bool book_read_pgn(struct book *book, struct lines *lines, struct error *error)
{
    struct pgn_reader reader = {.book = book, .lines = lines, .error = error};
    for (const char *at; (at = lines_next(lines));) {
        if (reader.comment_line && strncmp(at, "[Event \"", strlen("[Event \"")) == 0)
            break;
        if (!reader.comment_line && (*at == '%' || *at == '#'))
            continue;
        while (*at)
            if (!(at = take_token(&reader, at)))
                return false;
    }
    if (reader.comment_line)
        return refuse_open(&reader, "comment", reader.comment_line);
    if (reader.depth > 0)
        return refuse_open(&reader, "variation", reader.variation_line);
    end_game(&reader, true);
    return true;
}
