#include "engines/agents/uct/tree.h"

size_t tree_family_size(const struct tree *tree, int count)
{
    size_t each = sizeof(struct quad) + (tree->has_amaf ? sizeof(struct amaf) : 0) +
                  (tree->has_squares ? sizeof(float4) : 0);
    return sizeof(struct family) + (size_t)(count + 3) / 4 * each;
}

/* Field by field: GCC clears a whole quad by a string instruction, which is slow to start. */
static void quad_clear(struct quad *quad)
{
    quad->mean = (float4){0} + TREE_UNTRIED;
    quad->spread = (float4){0} + 1;
    quad->visits = (int4){0};
    memset(quad->points, 0, sizeof quad->points);
    memset(quad->link, 0, sizeof quad->link);
    memset(quad->move, 0, sizeof quad->move);
}

uint32_t tree_add_family(struct tree *tree, int count)
{
    static const struct amaf even = {{0.5F, 0.5F, 0.5F, 0.5F}, {1, 1, 1, 1}};
    static const int4 lanes = {0, 1, 2, 3};

    size_t offset = tree->arena.used + -tree->arena.used % _Alignof(struct family);
    tree->arena.used = offset + tree_family_size(tree, count);
    uint32_t link = (uint32_t)(offset / 4) + 1;
    struct family *family = tree_at(tree, link);
    *family = (struct family){.count = count};
    int quads = family_quad_count(family);
    for (int i = 0; i < quads; i++)
        quad_clear(&family->quads[i]);
    for (int i = 0; tree->has_amaf && i < quads; i++)
        family_amaf(family)[i] = even;
    if (tree->has_squares)
        memset(family_squares(family), 0, (size_t)quads * sizeof(float4));
    /* The lanes past the last child look like moves that were tried, and lose. */
    struct quad *last = &family->quads[quads - 1];
    last->visits = -(lanes > (count - 1) % 4);
    last->mean += 2 * TREE_SHUNNED * float4_of(last->visits);
    return link;
}

size_t family_select_wide(const struct family *family, float exploration)
{
    return family_select_by(family, exploration, quads_greatest);
}
