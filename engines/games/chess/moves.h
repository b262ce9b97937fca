/* The legal moves of a position, found from checks and pins without trying any, and their effect.
 */
#ifndef MARATHON_ENGINES_GAMES_CHESS_MOVES_H
#define MARATHON_ENGINES_GAMES_CHESS_MOVES_H

#include "engines/games/chess/position.h"

/* Where moves go. `lists` is a constant wherever this is inlined; without it they are counted. */
struct chess_sink {
    bool lists;
    move_t *moves;
    int count;
};

PLAYOUT_INLINE void chess_add(struct chess_sink *sink, int from, uint64_t targets, int special)
{
    if (!sink->lists)
        sink->count += word_count(targets);
    for (; sink->lists && targets; targets &= targets - 1)
        sink->moves[sink->count++] = chess_move(from, first_square(targets), special);
}

/* Each target is `step` beyond its pawn. */
PLAYOUT_INLINE void chess_add_pawns(struct chess_sink *sink, uint64_t targets, int step)
{
    uint64_t plain = targets & ~END_RANKS;
    if (!sink->lists)
        sink->count += word_count(plain);
    for (; sink->lists && plain; plain &= plain - 1)
        sink->moves[sink->count++] = chess_move(first_square(plain) - step, first_square(plain), 0);
    for (uint64_t left = targets & END_RANKS; left; left &= left - 1)
        for (int kind = QUEEN; kind >= KNIGHT; kind--)
            chess_add(sink, first_square(left) - step, left & -left, kind);
}

/* What its king's safety leaves to the mover's other pieces. */
struct chess_limits {
    uint64_t checkers;
    uint64_t targets;
    uint64_t straight_pins, diagonal_pins; /* from beside the king up to the pinning piece */
};

PLAYOUT_INLINE uint64_t chess_pins(const struct chess *chess, const struct chess_position *position,
                                   int king, uint64_t sliders, struct chess_limits *limits)
{
    uint64_t pins = 0;
    for (; sliders; sliders &= sliders - 1) {
        uint64_t path = chess->between[king][first_square(sliders)];
        uint64_t blockers = path & chess_occupied(position), slider = sliders & -sliders;
        if (!blockers) {
            limits->checkers |= slider;
            limits->targets &= path | slider;
        } else if (!(blockers & (blockers - 1))) {
            pins |= path | slider;
        }
    }
    return pins;
}

PLAYOUT_INLINE struct chess_limits
chess_find_limits(const struct chess *chess, const struct chess_position *position, uint32_t us)
{
    const uint64_t *kinds = position->kinds;
    int king = chess_king(position, us);
    const struct chess_square *at = &chess->squares[king];
    uint64_t enemy = position->colours[!us];
    uint64_t near = enemy & ((at->pawn[us] & kinds[PAWN]) | (at->knight & kinds[KNIGHT]));
    struct chess_limits limits = {.checkers = near,
                                  .targets = near ? near : ~position->colours[us]};
    uint64_t rooks = enemy & (kinds[ROOK] | kinds[QUEEN]) & (at->rank | at->file);
    uint64_t bishops = enemy & (kinds[BISHOP] | kinds[QUEEN]) & (at->rising | at->falling);
    limits.straight_pins = chess_pins(chess, position, king, rooks, &limits);
    limits.diagonal_pins = chess_pins(chess, position, king, bishops, &limits);
    return limits;
}

/* The mover's pawns that may capture en passant on the square. */
PLAYOUT_INLINE uint64_t chess_passers(const struct chess *chess,
                                      const struct chess_position *position, int square)
{
    uint32_t us = position->mover;
    uint64_t pawns =
        chess->squares[square].pawn[!us] & position->kinds[PAWN] & position->colours[us];
    uint64_t after = chess_occupied(position) ^ square_bit(square) ^ square_bit(square ^ 8);
    for (uint64_t left = pawns; left; left &= left - 1)
        if (chess_attacks(chess, position, !us, chess_king(position, us), after ^ (left & -left)))
            pawns ^= left & -left;
    return pawns;
}

PLAYOUT_INLINE void chess_pawn_moves(const struct chess *chess,
                                     const struct chess_position *position, uint32_t us,
                                     const struct chess_limits *limits, struct chess_sink *sink)
{
    uint64_t pawns = position->kinds[PAWN] & position->colours[us];
    uint64_t empty = ~chess_occupied(position), prey = position->colours[!us] & limits->targets;
    uint64_t straight = limits->straight_pins, diagonal = limits->diagonal_pins;
    uint64_t loose = chess_ahead(pawns & ~straight & ~diagonal, us);
    uint64_t once = (loose | (chess_ahead(pawns & straight, us) & straight)) & empty;
    uint64_t twice = chess_ahead(once & (us == WHITE ? 0xff0000U : 0xff0000000000U), us) & empty;
    uint64_t held = chess_ahead(pawns & diagonal, us);
    int step = us == WHITE ? 8 : -8;
    chess_add_pawns(sink, (loose >> 1 | (held >> 1 & diagonal)) & ~FILE_H & prey, step - 1);
    chess_add_pawns(sink, (loose << 1 | (held << 1 & diagonal)) & ~FILE_A & prey, step + 1);
    chess_add_pawns(sink, once & limits->targets, step);
    chess_add_pawns(sink, twice & limits->targets, 2 * step);
    int square = (int)position->en_passant;
    for (uint64_t left = square ? chess_passers(chess, position, square) : 0; left;
         left &= left - 1)
        chess_add(sink, first_square(left), square_bit(square), 0);
}

/* For a king that is not in check. */
PLAYOUT_INLINE bool chess_may_castle(const struct chess *chess,
                                     const struct chess_position *position, int king, int rook)
{
    int king_to = chess_castled_king(king, rook), rook_to = chess_castled_rook(king, rook);
    uint64_t others = chess_occupied(position) ^ square_bit(king) ^ square_bit(rook);
    uint64_t walk = chess->between[king][king_to] | square_bit(king_to);
    if (others & (walk | chess->between[rook][rook_to] | square_bit(rook_to)))
        return false;
    for (; walk; walk &= walk - 1)
        if (chess_attacks(chess, position, !position->mover, first_square(walk), others))
            return false;
    return true;
}

PLAYOUT_INLINE void chess_king_moves(const struct chess *chess,
                                     const struct chess_position *position, uint32_t us,
                                     bool in_check, struct chess_sink *sink)
{
    int king = chess_king(position, us);
    uint64_t others = chess_occupied(position) ^ square_bit(king);
    for (uint64_t left = chess->squares[king].king & ~position->colours[us]; left; left &= left - 1)
        if (!chess_attacks(chess, position, !us, first_square(left), others))
            chess_add(sink, king, left & -left, 0);
    for (uint64_t left = in_check ? 0 : position->castling & chess_home_rank(us); left;
         left &= left - 1)
        if (chess_may_castle(chess, position, king, first_square(left)))
            chess_add(sink, king, left & -left, CASTLES);
}

/* `us` is the mover, as a constant. */
PLAYOUT_INLINE int chess_moves_of(const struct chess *chess, const struct chess_position *position,
                                  uint32_t us, struct chess_sink sink)
{
    const uint64_t *kinds = position->kinds;
    struct chess_limits limits = chess_find_limits(chess, position, us);
    uint64_t own = position->colours[us], occupied = chess_occupied(position);
    uint64_t straight = limits.straight_pins, diagonal = limits.diagonal_pins;
    chess_pawn_moves(chess, position, us, &limits, &sink);
    for (uint64_t left = own & kinds[KNIGHT] & ~straight & ~diagonal; left; left &= left - 1)
        chess_add(&sink, first_square(left),
                  chess->squares[first_square(left)].knight & limits.targets, 0);
    for (uint64_t left = own & (kinds[BISHOP] | kinds[QUEEN]) & ~straight; left; left &= left - 1) {
        uint64_t targets = chess_diagonal(chess, first_square(left), occupied) & limits.targets;
        chess_add(&sink, first_square(left), left & -left & diagonal ? targets & diagonal : targets,
                  0);
    }
    for (uint64_t left = own & (kinds[ROOK] | kinds[QUEEN]) & ~diagonal; left; left &= left - 1) {
        uint64_t targets = chess_straight(chess, first_square(left), occupied) & limits.targets;
        chess_add(&sink, first_square(left), left & -left & straight ? targets & straight : targets,
                  0);
    }
    chess_king_moves(chess, position, us, limits.checkers != 0, &sink);
    return sink.count;
}

static inline int chess_list_moves(const struct chess *chess, const struct chess_position *position,
                                   move_t *moves)
{
    struct chess_sink sink = {.lists = true, .moves = moves};
    return position->mover == WHITE ? chess_moves_of(chess, position, WHITE, sink)
                                    : chess_moves_of(chess, position, BLACK, sink);
}

static inline int chess_count_moves(const struct chess *chess,
                                    const struct chess_position *position)
{
    struct chess_sink sink = {.lists = false};
    return position->mover == WHITE ? chess_moves_of(chess, position, WHITE, sink)
                                    : chess_moves_of(chess, position, BLACK, sink);
}

/* Returns whether it was a capture or a pawn's move. */
PLAYOUT_INLINE bool chess_make(const struct chess *chess, struct chess_position *position,
                               move_t move)
{
    uint32_t us = position->mover;
    int from = chess_from(move), to = chess_to(move), special = chess_special(move);
    int kind = chess_kind_at(position, from), passed = (int)position->en_passant;
    uint64_t origin = square_bit(from), target = square_bit(to);
    position->mover = !us;
    position->en_passant = 0;
    position->castling &= ~(origin | target | (kind == KING ? chess_home_rank(us) : 0));
    if (special == CASTLES) {
        uint64_t king = origin ^ square_bit(chess_castled_king(from, to));
        uint64_t rook = target ^ square_bit(chess_castled_rook(from, to));
        position->kinds[KING] ^= king;
        position->kinds[ROOK] ^= rook;
        position->colours[us] ^= king ^ rook;
        return false;
    }
    int victim = kind == PAWN && passed && to == passed ? to ^ 8 : to;
    uint64_t taken = position->colours[!us] & square_bit(victim);
    position->kinds[chess_kind_at(position, victim)] ^= taken;
    position->colours[!us] ^= taken;
    position->colours[us] ^= origin | target;
    position->kinds[kind] ^= origin;
    position->kinds[special ? special : kind] ^= target;
    if (kind == PAWN && (from ^ to) == 16 && chess_passers(chess, position, to ^ 8))
        position->en_passant = (uint32_t)to ^ 8;
    return kind == PAWN || taken;
}

#endif
