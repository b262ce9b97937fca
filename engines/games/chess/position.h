/* A chess position as sets of squares, numbered along ranks from a1, and what its pieces attack. */
#ifndef MARATHON_ENGINES_GAMES_CHESS_POSITION_H
#define MARATHON_ENGINES_GAMES_CHESS_POSITION_H

#include "engines/games/bitset.h"
#include "engines/games/chess/chess.h"
#include "engines/games/kit.h"

enum chess_colour { WHITE, BLACK };
enum chess_kind { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, CHESS_KINDS };

#define CHESS_LETTERS "PNBRQK"
#define FILE_A 0x0101010101010101U
#define FILE_H (FILE_A << 7)
#define END_RANKS 0xff000000000000ffU
#define DARK_SQUARES 0xaa55aa55aa55aa55U

enum {
    CHESS_QUIET_LIMIT = 100, /* plies without a capture or a pawn's move that draw */
    /* Nine queens and the other pieces, each on an empty board, and castling. */
    CHESS_MAX_MOVES = 9 * 27 + 2 * 14 + 2 * 13 + 2 * 8 + 8 + 2,
};

struct chess_position {
    uint64_t colours[2], kinds[CHESS_KINDS];
    uint64_t castling;   /* the rooks that may still castle */
    uint32_t en_passant; /* the square that a pawn can legally capture on, or 0 */
    uint32_t mover;
};

enum chess_end {
    CHESS_RUNNING,
    CHESS_MATE,
    CHESS_STALEMATE,
    CHESS_BARE,
    CHESS_FIFTY_MOVES,
    CHESS_REPETITION,
};

struct chess_state {
    struct chess_position position;
    int32_t move_number;
    uint16_t quiet_plies;
    uint8_t end;
    uint8_t newest; /* of the keys */
    /* Of each position since the last capture, pawn's move or set-up. */
    uint64_t keys[CHESS_QUIET_LIMIT + 1];
};

/* Sliders use "kindergarten" tables: a multiplication gathers the six inner squares of a line. */
struct chess {
    struct chess_square {
        uint64_t knight, king, pawn[2];
        uint64_t rank, file, rising, falling; /* its lines, without itself */
    } squares[64];
    uint64_t across[8][64];  /* by file and blockers: the attacks, on every rank */
    uint64_t upright[8][64]; /* by rank and blockers: the attacks, on the a-file */
    uint64_t between[64][64];
    bool is_960;
    struct chess_state start;
};

/* A move is from, to and a special: 0, the kind that a pawn promotes to, or CASTLES. To castle,
 * the king moves to its rook's square. */
enum { CASTLES = KING, CHESS_MOVE_RANGE = (CASTLES + 1) << 12 };

PLAYOUT_INLINE move_t chess_move(int from, int to, int special)
{
    return (move_t)(to | from << 6 | special << 12);
}

PLAYOUT_INLINE int chess_from(move_t move)
{
    return (int)(move >> 6 & 63);
}

PLAYOUT_INLINE int chess_to(move_t move)
{
    return (int)(move & 63);
}

PLAYOUT_INLINE int chess_special(move_t move)
{
    return (int)(move >> 12);
}

PLAYOUT_INLINE uint64_t square_bit(int square)
{
    return (uint64_t)1 << square;
}

PLAYOUT_INLINE int first_square(uint64_t squares)
{
    return __builtin_ctzll(squares);
}

PLAYOUT_INLINE uint64_t chess_home_rank(uint32_t colour)
{
    return (uint64_t)0xff << 56 * colour;
}

PLAYOUT_INLINE uint64_t chess_ahead(uint64_t squares, uint32_t colour)
{
    return colour == WHITE ? squares << 8 : squares >> 8;
}

PLAYOUT_INLINE int chess_castled_king(int king, int rook)
{
    return (king & 56) + (rook > king ? 6 : 2);
}

PLAYOUT_INLINE int chess_castled_rook(int king, int rook)
{
    return (king & 56) + (rook > king ? 5 : 3);
}

PLAYOUT_INLINE uint64_t chess_occupied(const struct chess_position *position)
{
    return position->colours[WHITE] | position->colours[BLACK];
}

PLAYOUT_INLINE int chess_king(const struct chess_position *position, uint32_t colour)
{
    return first_square(position->kinds[KING] & position->colours[colour]);
}

/* Of an occupied square. */
PLAYOUT_INLINE int chess_kind_at(const struct chess_position *position, int square)
{
    const uint64_t *kinds = position->kinds;
    return (int)(((kinds[KNIGHT] | kinds[ROOK] | kinds[KING]) >> square & 1) |
                 ((kinds[BISHOP] | kinds[ROOK]) >> square & 1) << 1 |
                 ((kinds[QUEEN] | kinds[KING]) >> square & 1) << 2);
}

PLAYOUT_INLINE uint64_t chess_across_index(uint64_t blockers)
{
    return blockers * (FILE_A << 1) >> 58;
}

PLAYOUT_INLINE uint64_t chess_upright_index(uint64_t blockers)
{
    return (blockers & FILE_A) * 0x0080402010080400U >> 58;
}

PLAYOUT_INLINE uint64_t chess_along(const struct chess *chess, int square, uint64_t line,
                                    uint64_t occupied)
{
    return chess->across[square & 7][chess_across_index(occupied & line)] & line;
}

PLAYOUT_INLINE uint64_t chess_diagonal(const struct chess *chess, int square, uint64_t occupied)
{
    return chess_along(chess, square, chess->squares[square].rising, occupied) |
           chess_along(chess, square, chess->squares[square].falling, occupied);
}

PLAYOUT_INLINE uint64_t chess_straight(const struct chess *chess, int square, uint64_t occupied)
{
    int file = square & 7;
    return chess_along(chess, square, chess->squares[square].rank, occupied) |
           chess->upright[square >> 3][chess_upright_index(occupied >> file)] << file;
}

/* Whether a piece of the colour attacks the square, if only `occupied` held pieces. */
PLAYOUT_INLINE bool chess_attacks(const struct chess *chess, const struct chess_position *position,
                                  uint32_t colour, int square, uint64_t occupied)
{
    const struct chess_square *at = &chess->squares[square];
    const uint64_t *kinds = position->kinds;
    uint64_t army = position->colours[colour] & occupied;
    if (army & ((at->pawn[!colour] & kinds[PAWN]) | (at->knight & kinds[KNIGHT]) |
                (at->king & kinds[KING])))
        return true;
    uint64_t bishops = army & (kinds[BISHOP] | kinds[QUEEN]) & (at->rising | at->falling);
    uint64_t rooks = army & (kinds[ROOK] | kinds[QUEEN]) & (at->rank | at->file);
    return (bishops && (bishops & chess_diagonal(chess, square, occupied))) ||
           (rooks && (rooks & chess_straight(chess, square, occupied)));
}

PLAYOUT_INLINE bool chess_is_in_check(const struct chess *chess,
                                      const struct chess_position *position, uint32_t colour)
{
    return chess_attacks(chess, position, !colour, chess_king(position, colour),
                         chess_occupied(position));
}

void chess_build_tables(struct chess *chess);

bool chess_read_fen(const void *rules, void *state, const char *text, struct error *error);
void chess_write_fen(const void *rules, const void *state, char out[POSITION_TEXT_SIZE]);

/* One of the 960 starts, by Scharnagl's numbering, in which 518 is that of ordinary chess. */
void chess_set_start(const struct chess *chess, struct chess_state *state, int number);

/* UCI's notation; the reader takes SAN too. */
void chess_move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE]);
bool chess_move_parse(const void *rules, const void *state, const char *text, move_t *out);

/* Where the move's piece is said to go: in ordinary chess, a castling king goes where it lands. */
int chess_shown_target(const struct chess *chess, move_t move);
bool chess_is_capture(const struct chess_position *position, move_t move);

#endif
