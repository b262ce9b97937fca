/* Positions as text, in Forsyth-Edwards Notation, and the starts of Chess960. */
#include "base/text.h"
#include "engines/games/chess/steps.h"

#include <ctype.h>

enum { FEN_FIELDS = 6, MOST_COUNTED = 30000 };

static const char *const colour_names[] = {"White", "Black"};

static void put(struct chess_position *position, int square, int colour, int kind)
{
    position->colours[colour] |= square_bit(square);
    position->kinds[kind] |= square_bit(square);
}

static bool read_board(struct chess_position *position, const char *text, struct error *error)
{
    static const char letters[] = CHESS_LETTERS "pnbrqk";
    for (int rank = 7; rank >= 0; rank--) {
        int file = 0;
        for (; *text && *text != '/'; text++) {
            const char *letter = strchr(letters, *text);
            if (!letter && (*text < '1' || *text > '8'))
                return error_set(error, "rank %d holds what is neither a piece nor a count",
                                 rank + 1);
            if (letter && file < 8)
                put(position, 8 * rank + file, (int)(letter - letters) / CHESS_KINDS,
                    (int)(letter - letters) % CHESS_KINDS);
            file += letter ? 1 : *text - '0';
        }
        if (file != 8)
            return error_set(error, "rank %d has %d squares, not 8", rank + 1, file);
        if ((*text == '/') != (rank > 0))
            return error_set(error, "the board must have 8 ranks, with / between them");
        text += rank > 0;
    }
    return true;
}

static bool check_army(const struct chess_position *position, int colour, struct error *error)
{
    static const int at_start[] = {[KNIGHT] = 2, [BISHOP] = 2, [ROOK] = 2, [QUEEN] = 1};
    uint64_t army = position->colours[colour];
    int kings = word_count(army & position->kinds[KING]), once_pawns = 0;
    for (int kind = PAWN; kind < KING; kind++) {
        int more = word_count(army & position->kinds[kind]) - at_start[kind];
        once_pawns += more > 0 ? more : 0;
    }
    if (kings != 1)
        return error_set(error, "%s has %d kings", colour_names[colour], kings);
    if (army & position->kinds[PAWN] & END_RANKS)
        return error_set(error, "%s has a pawn on the first or last rank", colour_names[colour]);
    return once_pawns <= 8 ||
           error_set(error, "%s has more than 8 pawns and promoted pieces", colour_names[colour]);
}

/* K and Q name the outermost rook on that side, and A to H the rook on that file. */
static bool read_right(const struct chess *chess, struct chess_position *position, char letter,
                       struct error *error)
{
    uint32_t colour = islower((unsigned char)letter) != 0;
    int side = toupper((unsigned char)letter), king = chess_king(position, colour);
    uint64_t rooks = position->kinds[ROOK] & position->colours[colour] & chess_home_rank(colour);
    if (side == 'K' || side == 'Q')
        rooks &= side == 'K' ? -square_bit(king) : square_bit(king) - 1;
    else if (side >= 'A' && side <= 'H')
        rooks &= FILE_A << (side - 'A');
    else
        return error_set(error, "the castling rights must be -, or letters such as KQkq");
    if (!rooks || !(square_bit(king) & chess_home_rank(colour)))
        return error_set(error, "the castling right %c has no king and rook at home", letter);
    int rook = side == 'K' ? 63 - __builtin_clzll(rooks) : first_square(rooks);
    if (!chess->is_960 && (king % 8 != 4 || !(square_bit(rook) & (FILE_A | FILE_H))))
        return error_set(error, "the castling right %c is one of Chess960; set chess960=true",
                         letter);
    uint64_t wing =
        chess_home_rank(colour) & (rook > king ? -square_bit(king) : square_bit(king) - 1);
    if (position->castling & wing & ~square_bit(rook))
        return error_set(error, "%s has two castling rights on one side", colour_names[colour]);
    position->castling |= square_bit(rook);
    return true;
}

/* Many programs name the square after every double step. It counts only if a capture is legal. */
static bool read_en_passant(const struct chess *chess, struct chess_position *position,
                            const char *text, struct error *error)
{
    if (strcmp(text, "-") == 0)
        return true;
    int file = tolower((unsigned char)text[0]) - 'a', rank = position->mover == WHITE ? 5 : 2;
    if (file < 0 || file > 7 || text[1] != '1' + rank || text[2])
        return error_set(error, "the en passant square must be -, or one on rank %d", rank + 1);
    int square = 8 * rank + file;
    uint64_t path = square_bit(square) | chess_ahead(square_bit(square), position->mover);
    if (!(position->kinds[PAWN] & position->colours[!position->mover] & square_bit(square ^ 8)) ||
        (path & chess_occupied(position)))
        return error_set(error, "no pawn can just have passed %s", text);
    position->en_passant = chess_passers(chess, position, square) ? (uint32_t)square : 0;
    return true;
}

static bool read_counters(struct chess_state *now, const char *quiet, const char *number,
                          struct error *error)
{
    int64_t plies = 0, moves = 1;
    if ((quiet && !text_to_integer(quiet, &plies)) ||
        (number && !text_to_integer(number, &moves)) || plies < 0 || plies > MOST_COUNTED ||
        moves < 0 || moves > MOST_COUNTED)
        return error_set(error, "the two counters must be whole numbers from 0 to %d",
                         MOST_COUNTED);
    now->quiet_plies = (uint16_t)plies;
    now->move_number = moves ? (int32_t)moves : 1;
    return true;
}

static bool read_fields(const struct chess *chess, struct chess_state *now, char **fields,
                        struct error *error)
{
    struct chess_position *position = &now->position;
    if (!read_board(position, fields[0], error) || !check_army(position, WHITE, error) ||
        !check_army(position, BLACK, error))
        return false;
    if (!strchr("wbWB", fields[1][0]) || fields[1][1])
        return error_set(error, "the side to move must be w or b");
    position->mover = tolower((unsigned char)fields[1][0]) == 'b';
    if (chess_is_in_check(chess, position, !position->mover))
        return error_set(error, "%s is in check, but is not to move",
                         colour_names[!position->mover]);
    for (const char *right = fields[2]; *right && strcmp(fields[2], "-") != 0; right++)
        if (!read_right(chess, position, *right, error))
            return false;
    return read_en_passant(chess, position, fields[3], error) &&
           read_counters(now, fields[4], fields[5], error);
}

bool chess_read_fen(const void *rules, void *state, const char *text, struct error *error)
{
    char copy[POSITION_TEXT_SIZE] = "", *rest = NULL, *fields[FEN_FIELDS + 1] = {NULL};
    if (strlen(text) < sizeof copy)
        memcpy(copy, text, strlen(text) + 1);
    int count = 0;
    while (count <= FEN_FIELDS && (fields[count] = strtok_r(count ? NULL : copy, " \t", &rest)))
        count++;
    if (count < 4 || count > FEN_FIELDS)
        return error_set(error, "a FEN has 4 to 6 fields, as in \"%s\"", CHESS_START_FEN);
    memset(state, 0, sizeof(struct chess_state));
    if (!read_fields(rules, state, fields, error))
        return error_prefix(error, "in the FEN, ");
    chess_judge(rules, state);
    return true;
}

static char *write_board(const struct chess_position *position, char *out)
{
    for (int rank = 7; rank >= 0; rank--) {
        for (int square = 8 * rank; square < 8 * rank + 8; square++) {
            char letter = CHESS_LETTERS[chess_kind_at(position, square)];
            if (position->colours[WHITE] & square_bit(square))
                *out++ = letter;
            else if (position->colours[BLACK] & square_bit(square))
                *out++ = (char)tolower(letter);
            else if (square % 8 && isdigit(out[-1]))
                out[-1]++;
            else
                *out++ = '1';
        }
        *out++ = rank ? '/' : ' ';
    }
    return out;
}

/* Chess960's rights are written as files, which is never ambiguous. */
static char *write_rights(const struct chess *chess, uint64_t rooks, char *out)
{
    const char *letters = chess->is_960 ? "ABCDEFGHabcdefgh" : "Q......Kq......k";
    for (int colour = WHITE; colour <= BLACK; colour++)
        for (int file = 7; file >= 0; file--)
            if (rooks & square_bit(56 * colour + file))
                *out++ = letters[8 * colour + file];
    if (!rooks)
        *out++ = '-';
    return out;
}

void chess_write_fen(const void *rules, const void *state, char out[POSITION_TEXT_SIZE])
{
    const struct chess_state *now = state;
    const struct chess_position *position = &now->position;
    char *at = write_board(position, out);
    *at++ = "wb"[position->mover];
    *at++ = ' ';
    at = write_rights(rules, position->castling, at);
    char passed[3] = {(char)('a' + position->en_passant % 8),
                      (char)('1' + position->en_passant / 8)};
    snprintf(at, (size_t)(out + POSITION_TEXT_SIZE - at), " %s %d %d",
             position->en_passant ? passed : "-", now->quiet_plies, now->move_number);
}

/* On a file for both colours, with its pawns. */
static void put_pair(struct chess_position *position, int file, int kind)
{
    put(position, file, WHITE, kind);
    put(position, 8 + file, WHITE, PAWN);
    put(position, 48 + file, BLACK, PAWN);
    put(position, 56 + file, BLACK, kind);
}

static int free_file(const struct chess_position *position, int skipped)
{
    return first_square(word_select(~chess_occupied(position), (uint32_t)skipped));
}

void chess_set_start(const struct chess *chess, struct chess_state *state, int number)
{
    static const uint8_t knights[][2] = {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 2},
                                         {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}};
    memset(state, 0, sizeof *state);
    struct chess_position *position = &state->position;
    put_pair(position, number % 4 * 2 + 1, BISHOP);
    put_pair(position, number / 4 % 4 * 2, BISHOP);
    put_pair(position, free_file(position, number / 16 % 6), QUEEN);
    put_pair(position, free_file(position, knights[number / 96][1]), KNIGHT);
    put_pair(position, free_file(position, knights[number / 96][0]), KNIGHT);
    put_pair(position, free_file(position, 0), ROOK);
    put_pair(position, free_file(position, 0), KING);
    put_pair(position, free_file(position, 0), ROOK);
    position->castling = position->kinds[ROOK];
    state->move_number = 1;
    chess_judge(chess, state);
}
