/* The hot steps of chess, and the rules that end a game. */
#ifndef MARATHON_ENGINES_GAMES_CHESS_STEPS_H
#define MARATHON_ENGINES_GAMES_CHESS_STEPS_H

#include "engines/games/chess/moves.h"

void chess_tune_avx2(struct variant *variant);

static inline uint64_t chess_key(const struct chess_position *position)
{
    const uint64_t *kinds = position->kinds;
    uint64_t rights = position->castling | position->en_passant << 8 | position->mover << 16;
    return hash_mix(position->colours[WHITE] + HASH_GOLDEN) ^
           hash_mix((kinds[PAWN] | kinds[BISHOP] | kinds[QUEEN]) + 2 * HASH_GOLDEN) ^
           hash_mix((kinds[KNIGHT] | kinds[BISHOP] | kinds[KING]) + 3 * HASH_GOLDEN) ^
           hash_mix((kinds[ROOK] | kinds[QUEEN] | kinds[KING]) + 4 * HASH_GOLDEN) ^
           hash_mix(rights + 5 * HASH_GOLDEN);
}

/* How often the position has stood before. */
static inline int chess_repeats(const struct chess_state *now)
{
    int repeats = 0;
    for (int i = now->newest - 4; i >= 0; i -= 2)
        repeats += now->keys[i] == now->keys[now->newest];
    return repeats;
}

/* No mate can come about: beside the kings is one knight, or only bishops on one colour. */
static inline bool chess_is_bare(const struct chess_position *position)
{
    const uint64_t *kinds = position->kinds;
    if (kinds[PAWN] | kinds[ROOK] | kinds[QUEEN])
        return false;
    if (kinds[KNIGHT])
        return word_count(kinds[KNIGHT] | kinds[BISHOP]) == 1;
    return !(kinds[BISHOP] & DARK_SQUARES) || !(kinds[BISHOP] & ~DARK_SQUARES);
}

/* Mostly a pawn that is on none of its king's diagonals or its rank can advance. */
static inline bool chess_can_move(const struct chess *chess, const struct chess_position *position,
                                  bool in_check)
{
    const struct chess_square *at = &chess->squares[chess_king(position, position->mover)];
    uint64_t loose = position->kinds[PAWN] & position->colours[position->mover] &
                     ~(at->rank | at->rising | at->falling);
    return (!in_check && (chess_ahead(loose, position->mover) & ~chess_occupied(position))) ||
           chess_count_moves(chess, position) > 0;
}

/* Notes the position that has just come about, and whether it ends the game. */
static inline void chess_judge(const struct chess *chess, struct chess_state *now)
{
    const struct chess_position *position = &now->position;
    bool in_check = chess_is_in_check(chess, position, position->mover);
    now->keys[now->newest] = chess_key(position);
    if (!chess_can_move(chess, position, in_check))
        now->end = in_check ? CHESS_MATE : CHESS_STALEMATE;
    else if (chess_is_bare(position))
        now->end = CHESS_BARE;
    else if (now->quiet_plies >= CHESS_QUIET_LIMIT)
        now->end = CHESS_FIFTY_MOVES;
    else
        now->end = chess_repeats(now) >= 2 ? CHESS_REPETITION : CHESS_RUNNING;
}

static inline int chess_player(const void *rules, const void *state)
{
    (void)rules;
    const struct chess_state *now = state;
    return now->end == CHESS_RUNNING ? (int)now->position.mover : PLAYER_NONE;
}

static inline int chess_legal(const void *rules, const void *state, move_t *moves)
{
    const struct chess_state *now = state;
    return chess_list_moves(rules, &now->position, moves);
}

static inline int chess_apply(const void *rules, void *state, move_t move)
{
    struct chess_state *now = state;
    now->move_number += now->position.mover == BLACK;
    bool irreversible = chess_make(rules, &now->position, move);
    now->quiet_plies = irreversible ? 0 : now->quiet_plies + 1;
    now->newest = irreversible ? 0 : now->newest + 1;
    chess_judge(rules, now);
    return chess_player(rules, state);
}

static inline int chess_outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct chess_state *now = state;
    return now->end == CHESS_MATE ? kit_win_for(!now->position.mover) : 0;
}

static inline int chess_playout(const void *rules, const void *state, struct rng *rng)
{
    struct chess_state scratch;
    move_t moves[CHESS_MAX_MOVES];
    return kit_playout(KIT_LOOP(chess, sizeof scratch), rules, state, &scratch, moves, rng);
}

static inline void chess_traced_playouts(const void *rules, const void *state,
                                         const struct playouts *batch)
{
    struct chess_state scratch;
    move_t moves[CHESS_MAX_MOVES];
    playout_loop_batch(KIT_LOOP(chess, sizeof scratch), rules, state, &scratch, moves, batch);
}

static inline int64_t chess_count_lines(const struct chess *chess,
                                        const struct chess_position *position, int depth)
{
    move_t moves[CHESS_MAX_MOVES];
    int64_t lines = 0;
    for (int i = 0, count = chess_list_moves(chess, position, moves); i < count; i++) {
        struct chess_position next = *position;
        chess_make(chess, &next, moves[i]);
        lines += depth == 2 ? chess_count_moves(chess, &next)
                            : chess_count_lines(chess, &next, depth - 1);
    }
    return lines;
}

/* As chess programs count: only mate and stalemate end a line. */
static inline int64_t chess_perft(const void *rules, const void *state, int depth)
{
    const struct chess_state *now = state;
    return depth == 1 ? chess_count_moves(rules, &now->position)
                      : chess_count_lines(rules, &now->position, depth);
}

#endif
