/* Chess games in Portable Game Notation, with the tags and comments that fastchess writes. */
#include "engines/games/chess/chess.h"
#include "results/records/record.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 79, LONGEST_WORD = 70 };

static void put_tag(const char *name, const char *value, struct bytes *out)
{
    bytes_printf(out, "[%s \"", name);
    for (; *value; value++) {
        if (*value == '"' || *value == '\\')
            bytes_put(out, "\\", 1);
        bytes_put(out, (unsigned char)*value < ' ' ? " " : value, 1);
    }
    bytes_printf(out, "\"]\n");
}

static const char *result_of(const struct game_record *record)
{
    return record->outcome > 0 ? "1-0" : record->outcome < 0 ? "0-1" : "1/2-1/2";
}

static const char *termination_of(enum trial_end end)
{
    switch (end) {
    case END_RULES:
    case END_RESIGNED:
        return "normal";
    case END_CAPPED:
    case END_ADJUDICATED:
        return "adjudication";
    case END_LOST_ON_TIME:
        return "time forfeit";
    case END_ILLEGAL_MOVE:
    case END_PROTOCOL:
        return "rules infraction";
    default:
        return "abandoned";
    }
}

static void put_clocks(const struct game_record *record, struct bytes *out)
{
    const char *white = record->seats[0].clock ? record->seats[0].clock : "-";
    const char *black = record->seats[1].clock ? record->seats[1].clock : "-";
    if (strcmp(white, black) == 0) {
        put_tag("TimeControl", white, out);
        return;
    }
    put_tag("WhiteTimeControl", white, out);
    put_tag("BlackTimeControl", black, out);
}

/* The state is at the start. */
static void put_tags(const struct game_record *record, struct bytes *out)
{
    const struct variant *variant = record->variant;
    const char *date = record->date ? record->date : "\?\?\?\?-\?\?-\?\?";
    char fen[POSITION_TEXT_SIZE];
    variant->more->position_text(variant->rules, record->state, fen);
    put_tag("Event", record->event, out);
    put_tag("Site", "?", out);
    bytes_printf(out, "[Date \"%.4s.%.2s.%.2s\"]\n", date, date + 5, date + 8);
    bytes_printf(out, "[Round \"%" PRId64 "\"]\n", record->rotation + 1);
    put_tag("White", record->seats[0].name, out);
    put_tag("Black", record->seats[1].name, out);
    put_tag("Result", result_of(record), out);
    if (chess_is_960(variant))
        put_tag("Variant", "Chess960", out);
    if (strcmp(fen, CHESS_START_FEN) != 0) {
        put_tag("SetUp", "1", out);
        put_tag("FEN", fen, out);
    }
    put_clocks(record, out);
    bytes_printf(out, "[PlyCount \"%d\"]\n", record->moves->count);
    put_tag("Termination", termination_of(record->end), out);
    put_tag("Match", record->match, out);
    bytes_printf(out, "[Trial \"%" PRId64 "\"]\n\n", record->trial);
}

struct movetext {
    struct bytes *out;
    size_t line_start;
    struct bytes piece; /* what goes in next */
};

/* Keeps the piece on one line where it can. A line must not start with %, which would hide it. */
static void put_piece(struct movetext *text)
{
    const char *piece = bytes_text(&text->piece);
    while (*piece) {
        size_t length = strlen(piece), column = text->out->size - text->line_start;
        if (length > LONGEST_WORD)
            length = strcspn(piece, " ");
        if (column > 0 && column + 1 + length > LINE_WIDTH && !strchr("%[", *piece)) {
            bytes_put(text->out, "\n", 1);
            text->line_start = text->out->size;
        } else if (column > 0) {
            bytes_put(text->out, " ", 1);
        }
        bytes_put(text->out, piece, length);
        piece += length + strspn(piece + length, " ");
    }
    text->piece.size = 0;
}

/* Makes the piece a comment, whatever an engine has put into it. */
static void put_comment(struct movetext *text)
{
    struct bytes *piece = &text->piece;
    if (piece->size == 0)
        return;
    for (uint8_t *at = piece->data; at < piece->data + piece->size; at++)
        *at = *at == '{' ? '(' : *at == '}' ? ')' : *at < ' ' ? ' ' : *at;
    bytes_put(piece, "}}", 2);
    memmove(piece->data + 1, piece->data, piece->size - 2);
    piece->data[0] = '{';
    put_piece(text);
}

static void put_end(const struct game_record *record, struct movetext *text)
{
    if (text->piece.size)
        bytes_printf(&text->piece, ", ");
    if (record->variant->steps.player(record->variant->rules, record->state) == PLAYER_NONE)
        bytes_printf(&text->piece, "%s", chess_end_text(record->state));
    else
        record_describe_end(record, (const char *const[]){"White", "Black"}, &text->piece);
    put_comment(text);
    bytes_printf(&text->piece, "%s", result_of(record));
    put_piece(text);
}

void record_write_pgn(const struct game_record *record, struct bytes *out)
{
    const struct variant *variant = record->variant;
    move_list_rewind(record->moves, variant, record->state);
    put_tags(record, out);
    struct movetext text = {out, out->size};
    for (int i = 0; i < record->moves->count; i++) {
        char san[MOVE_TEXT_SIZE];
        bool is_white = variant->steps.player(variant->rules, record->state) == 0;
        bool needs_number = is_white || i == 0 || text.piece.size > 0;
        put_comment(&text);
        if (needs_number)
            bytes_printf(&text.piece, "%d%s ", chess_move_number(record->state),
                         is_white ? "." : "...");
        chess_san(variant->rules, record->state, record->moves->items[i], san);
        bytes_put(&text.piece, san, strlen(san));
        put_piece(&text);
        variant->steps.apply(variant->rules, record->state, record->moves->items[i]);
        if (record->notes)
            record_describe_note(&record->notes[i], &text.piece);
    }
    put_end(record, &text);
    bytes_printf(out, "\n\n");
    bytes_free(&text.piece);
}
