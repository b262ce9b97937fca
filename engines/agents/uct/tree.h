/* The tree of UCT.
 *
 * UCT compares a node's children only once it has tried them all. Until then each child has had
 * one visit, so it is just a `sprout`: which move, and what it scored. The last sprout turns them
 * all into a `family`, whose columns are compared four at a time. So a node with a thousand moves
 * pays only for those that were tried.
 *
 *     node.link -> sprout -> sprout -> LINK_NONE           while moves are untried
 *     node.link -> family: count | quad | quad | ...       afterwards
 *
 * The first families of a tree also keep their states, so a descent makes only its last moves.
 */
#ifndef MARATHON_ENGINES_AGENTS_UCT_TREE_H
#define MARATHON_ENGINES_AGENTS_UCT_TREE_H

#include "engines/agents/search.h"

#include <math.h>

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

/* A link is one of these, or a quarter of an offset in the arena, plus 1 if a family is there. */
enum {
    LINK_NONE = 0,
    LINK_LOST = 2, /* for player 0: proven or, in plain UCT, the end of the game */
    LINK_DRAWN = 4,
    LINK_WON = 6,
    TREE_FIRST_OFFSET = 64,
};

enum { SPROUT_INDEX_BITS = 20, SPROUT_POINT_BITS = 12, TREE_CHUNK = 256 };

enum {
    TREE_NARROW = 32, /* a family of more children is wide */
    TREE_STATE_BYTES = 1 << 18,
};

/* Means that put a child first, and last. */
#define TREE_UNTRIED 1e9F
#define TREE_SHUNNED (-1e9F)

struct sprout {
    uint32_t older;
    uint32_t index : SPROUT_INDEX_BITS; /* in the parent's list of moves */
    uint32_t points : SPROUT_POINT_BITS;
};

/* Four children. A playout gives the player who made the move 2 points for a win, 1 for a draw. */
struct quad {
    float4 mean;   /* from 0 to 1 */
    float4 spread; /* 1 / sqrt(visits) */
    int4 visits;
    uint32_t points[4], link[4];
    move_t move[4];
};

/* All-moves-as-first statistics of four children. With RAVE, these follow a family's quads. */
struct amaf {
    float4 wins, playouts;
};

struct family {
    int count;
    uint32_t total_weight; /* of chance's moves */
    uint32_t chosen;       /* the child that a descent takes, as family_choose sets it */
    uint16_t kept;         /* where its state is, for tree_state; 0 if it is not kept */
    int8_t player;
    bool has_draw; /* with prove_draws: a child is a proven draw, and is shunned */
    struct quad quads[];
};

_Static_assert(sizeof(struct quad) / 4 + sizeof(struct sprout) <= 32, "32 bytes a node");
_Static_assert((sizeof(struct quad) + sizeof(struct amaf)) / 4 <= 32, "and with RAVE");
_Static_assert(sizeof(struct family) == 16, "offsets seed the order of moves, so they must stay");

struct uct_node {
    struct quad *quad;
    size_t lane;
};

struct tree {
    struct arena arena;
    size_t full_at;             /* beyond this, the largest family might not fit */
    bool has_amaf, has_squares; /* never both */
    size_t (*select_wide)(const struct family *family, float exploration);
    char *states;
    size_t states_size, states_used; /* in units of STATE_ALIGNMENT */
};

size_t tree_family_size(const struct tree *tree, int count);

/* Its children are untried, and their moves unset. The tree must not be full. */
uint32_t tree_add_family(struct tree *tree, int count);

static inline bool tree_is_full(const struct tree *tree)
{
    return tree->arena.used > tree->full_at;
}

static inline void *tree_at(const struct tree *tree, uint32_t link)
{
    return tree->arena.bytes + (size_t)(link & ~1U) * 4;
}

/* tree_at, for a link that is known to be a family's. */
static inline struct family *tree_family(const struct tree *tree, uint32_t link)
{
    return (struct family *)(tree->arena.bytes + ((size_t)link - 1) * 4);
}

static inline void *tree_state(const struct tree *tree, uint16_t kept)
{
    return tree->states + (size_t)(kept - 1) * STATE_ALIGNMENT;
}

static inline uint32_t tree_add_sprout(struct tree *tree, struct sprout sprout)
{
    uint32_t link = (uint32_t)(tree->arena.used / 4);
    *(struct sprout *)tree_at(tree, link) = sprout;
    tree->arena.used += sizeof sprout;
    return link;
}

static inline bool link_is_family(uint32_t link)
{
    return link & 1;
}

static inline bool link_is_proof(uint32_t link)
{
    return link == LINK_LOST || link == LINK_DRAWN || link == LINK_WON;
}

static inline uint32_t link_of_outcome(int outcome)
{
    return (uint32_t)(LINK_DRAWN + 2 * outcome);
}

/* The outcome of a proof, for player 0. */
static inline int link_outcome(uint32_t link)
{
    return ((int)link - LINK_DRAWN) / 2;
}

static inline int family_quad_count(const struct family *family)
{
    return (family->count + 3) / 4;
}

static inline struct amaf *family_amaf(struct family *family)
{
    return (struct amaf *)(family->quads + family_quad_count(family));
}

/* The mean square of each child's rewards, in a tree that has those. */
static inline float *family_squares(struct family *family)
{
    return (float *)(family->quads + family_quad_count(family));
}

static inline struct uct_node family_child(struct family *family, size_t index)
{
    return (struct uct_node){&family->quads[index / 4], index % 4};
}

/* Notes the bytes from the first child's entry in any column to this child's. */
static inline void family_choose(struct family *family, size_t index)
{
    family->chosen = (uint32_t)(index / 4 * sizeof(struct quad) + index % 4 * sizeof(uint32_t));
}

/* The chosen child's entry in a column of whole numbers, which is given by its offset in a quad. */
static inline uint32_t *family_chosen(struct family *family, size_t column)
{
    return (uint32_t *)((char *)family->quads + column + family->chosen);
}

#define CHOSEN(family, column) family_chosen(family, offsetof(struct quad, column))

static inline struct uct_node family_chosen_child(struct family *family)
{
    size_t in_column = family->chosen % sizeof(float4);
    return (struct uct_node){(struct quad *)((char *)family->quads + (family->chosen - in_column)),
                             in_column / sizeof(uint32_t)};
}

/* Counts a visit. `share` is 1 over the most points that one visit can give. */
static inline void node_visit(struct uct_node node, uint32_t points, float share)
{
    struct quad *quad = node.quad;
    float inverse = 1 / (float)++quad->visits[node.lane];
    quad->points[node.lane] += points;
    quad->mean[node.lane] = (float)quad->points[node.lane] * share * inverse;
    quad->spread[node.lane] = sqrtf(inverse);
}

static inline float4 float4_of(int4 whole)
{
    return (float4){(float)whole[0], (float)whole[1], (float)whole[2], (float)whole[3]};
}

static inline float4 float4_max(float4 a, float4 b)
{
#ifdef __SSE2__
    return __builtin_ia32_maxps(a, b);
#else
    int4 greater = a > b;
    return (float4)((greater & (int4)a) | (~greater & (int4)b));
#endif
}

/* The greatest of some scores is found without a branch: each carries its child's index, within
 * a chunk, in its lowest bits. Scores within 1 part in 2^15 are therefore tied, and ties fall by
 * the order of the children, which is random. */
static inline float4 score_tag(float4 scores, int4 indexes)
{
    return (float4)(((int4)scores & -TREE_CHUNK) | indexes);
}

static inline float4 score_greatest(float4 tagged)
{
    tagged = float4_max(tagged, (float4){tagged[2], tagged[3], tagged[0], tagged[1]});
    return float4_max(tagged, (float4){tagged[1], tagged[0], tagged[3], tagged[2]});
}

static inline size_t score_index(float4 greatest)
{
    return (size_t)((int4)greatest)[0] % TREE_CHUNK;
}

static inline float4 quads_greatest(const struct quad *quads, int count, float exploration)
{
    int4 indexes = {0, 1, 2, 3};
    float4 best = score_tag(quads->mean + exploration * quads->spread, indexes);
    for (int left = count - 4; left > 0; left -= 4) {
        quads++;
        indexes += 4;
        best = float4_max(best, score_tag(quads->mean + exploration * quads->spread, indexes));
    }
    return score_greatest(best);
}

/* A chunk at a time, each by `greatest_of`, which is as quads_greatest. */
static inline size_t family_select_by(const struct family *family, float exploration,
                                      float4 (*greatest_of)(const struct quad *, int, float))
{
    float best = -INFINITY;
    size_t index = 0;
    for (int first = 0; first < family->count; first += TREE_CHUNK) {
        int count = family->count - first < TREE_CHUNK ? family->count - first : TREE_CHUNK;
        float4 greatest = greatest_of(&family->quads[first / 4], count, exploration);
        if (first == 0 || greatest[0] > best) {
            best = greatest[0];
            index = (size_t)first + score_index(greatest);
        }
    }
    return index;
}

size_t family_select_wide(const struct family *family, float exploration);
size_t family_select_wide_avx2(const struct family *family, float exploration);

/* The child with the greatest mean + exploration / sqrt(visits). */
static inline size_t family_select(const struct tree *tree, const struct family *family,
                                   float exploration)
{
    if (family->count > TREE_NARROW)
        return tree->select_wide(family, exploration);
    return score_index(quads_greatest(family->quads, family->count, exploration));
}

#endif
