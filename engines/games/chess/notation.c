/* Moves as text: UCI's coordinates, and Standard Algebraic Notation (SAN). */
#include "engines/games/chess/steps.h"

#include <ctype.h>
#include <strings.h>

enum { ANY = -1, LONGEST_MOVE = 16 };

int chess_shown_target(const struct chess *chess, move_t move)
{
    return chess_special(move) == CASTLES && !chess->is_960
               ? chess_castled_king(chess_from(move), chess_to(move))
               : chess_to(move);
}

bool chess_is_capture(const struct chess_position *position, move_t move)
{
    int from = chess_from(move), to = chess_to(move);
    return (position->colours[!position->mover] & square_bit(to)) ||
           (chess_kind_at(position, from) == PAWN && from % 8 != to % 8);
}

static char *write_square(int square, char *out)
{
    *out++ = (char)('a' + square % 8);
    *out++ = (char)('1' + square / 8);
    return out;
}

void chess_move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    (void)state;
    char *at = write_square(chess_shown_target(rules, move), write_square(chess_from(move), out));
    if (chess_special(move) && chess_special(move) != CASTLES)
        *at++ = " nbrq"[chess_special(move)];
    *at = '\0';
}

/* As little of a piece's square as tells it from its fellows that could make the move. */
static char *write_origin(const struct chess *chess, const struct chess_position *position,
                          move_t move, char *out)
{
    move_t moves[CHESS_MAX_MOVES];
    int from = chess_from(move);
    uint64_t rivals = 0;
    for (int i = chess_list_moves(chess, position, moves) - 1; i >= 0; i--)
        if (chess_to(moves[i]) == chess_to(move) && moves[i] != move)
            rivals |= square_bit(chess_from(moves[i]));
    rivals &= position->kinds[chess_kind_at(position, from)];
    const struct chess_square *at = &chess->squares[from];
    if (rivals && (!(rivals & at->file) || (rivals & at->rank)))
        *out++ = (char)('a' + from % 8);
    if (rivals & at->file)
        *out++ = (char)('1' + from / 8);
    return out;
}

void chess_san(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    struct chess_position position = ((const struct chess_state *)state)->position;
    int from = chess_from(move), kind = chess_kind_at(&position, from);
    char *at = out;
    if (chess_special(move) == CASTLES) {
        at = stpcpy(at, chess_to(move) > from ? "O-O" : "O-O-O");
    } else {
        bool captures = chess_is_capture(&position, move);
        if (kind != PAWN) {
            *at++ = CHESS_LETTERS[kind];
            at = write_origin(rules, &position, move, at);
        } else if (captures) {
            *at++ = (char)('a' + from % 8);
        }
        at = write_square(chess_to(move), stpcpy(at, captures ? "x" : ""));
        if (chess_special(move)) {
            *at++ = '=';
            *at++ = CHESS_LETTERS[chess_special(move)];
        }
    }
    chess_make(rules, &position, move);
    if (chess_is_in_check(rules, &position, position.mover))
        *at++ = chess_count_moves(rules, &position) ? '+' : '#';
    *at = '\0';
}

/* What a text says of a move. */
struct pattern {
    int kind, file, rank, to, special;
};

static int kind_of_letter(char letter)
{
    const char *found = letter ? strchr(CHESS_LETTERS, toupper((unsigned char)letter)) : NULL;
    return found ? (int)(found - CHESS_LETTERS) : ANY;
}

/* Takes the last letter if it is one of the eight from `first`. */
static int take_last(const char *text, int *length, char first)
{
    int index = *length > 0 ? text[*length - 1] - first : ANY;
    if (index < 0 || index > 7)
        return ANY;
    --*length;
    return index;
}

/* Reads what follows the piece's letter, from its end: [file][rank]square[promotion]. */
static bool read_pattern(const char *text, int kind, struct pattern *pattern)
{
    int length = (int)strlen(text);
    int special = length > 0 ? kind_of_letter(text[length - 1]) : ANY;
    length -= special != ANY;
    int to_rank = take_last(text, &length, '1'), to_file = take_last(text, &length, 'a');
    int rank = take_last(text, &length, '1'), file = take_last(text, &length, 'a');
    if (kind == ANY && (file == ANY || rank == ANY))
        kind = PAWN;
    *pattern = (struct pattern){kind, kind == PAWN && file == ANY ? to_file : file, rank,
                                8 * to_rank + to_file, special == ANY ? 0 : special};
    return length == 0 && to_rank != ANY && to_file != ANY && special != PAWN && special != KING;
}

static bool fits(const struct chess *chess, const struct chess_position *position, move_t move,
                 const struct pattern *pattern)
{
    int from = chess_from(move);
    bool castles = chess_special(move) == CASTLES;
    return (chess_to(move) == pattern->to || chess_shown_target(chess, move) == pattern->to) &&
           (pattern->file == ANY || pattern->file == from % 8) &&
           (pattern->rank == ANY || pattern->rank == from / 8) &&
           (pattern->kind == ANY || (!castles && pattern->kind == chess_kind_at(position, from))) &&
           pattern->special == (castles ? 0 : chess_special(move));
}

/* Leaves out the signs that say nothing of which move it is: Ng1-f3+! becomes Ng1f3. */
static bool strip(const char *text, char out[LONGEST_MOVE])
{
    int length = 0;
    for (; *text && strcmp(text, "e.p.") != 0 && length < LONGEST_MOVE - 1; text++)
        if (isalnum((unsigned char)*text) ? *text != 'x' : !strchr("-:=+#!?", *text))
            out[length++] = (char)(*text == '0' || *text == 'o' ? 'O' : *text);
    out[length] = '\0';
    return length < LONGEST_MOVE - 1;
}

bool chess_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    const struct chess_position *position = &((const struct chess_state *)state)->position;
    char bare[LONGEST_MOVE];
    if (!strip(text, bare))
        return false;
    move_t moves[CHESS_MAX_MOVES];
    int count = chess_list_moves(rules, position, moves), found = 0;
    if (strcmp(bare, "OO") == 0 || strcmp(bare, "OOO") == 0) {
        for (int i = 0; i < count; i++) {
            *out = moves[i];
            if (chess_special(*out) == CASTLES && (chess_to(*out) > chess_from(*out)) == !bare[2])
                return true;
        }
        return false;
    }
    /* A small b is a file if it can be, and else a bishop. */
    for (int lettered = 0; lettered <= (kind_of_letter(bare[0]) != ANY) && !found; lettered++) {
        struct pattern pattern;
        if (!read_pattern(bare + lettered, lettered ? kind_of_letter(bare[0]) : ANY, &pattern))
            continue;
        for (int i = 0; i < count; i++) {
            if (fits(rules, position, moves[i], &pattern)) {
                *out = moves[i];
                found++;
            }
        }
    }
    return found == 1;
}
