#include "engines/play/joined_moves.h"

#include <string.h>
#include <strings.h>

enum { MANY = 2, MOST_POSITIONS = 2000 };

struct search {
    const struct variant *variant;
    struct bytes path, *found;
    int readings, positions;
    struct pool pool;
};

static void read_rest(struct search *search, const void *state, const char *rest)
{
    const struct variant *variant = search->variant;
    if (!*rest && search->readings++ == 0)
        bytes_put(search->found, search->path.data, search->path.size);
    if (++search->positions > MOST_POSITIONS)
        search->readings = MANY;
    if (!*rest || variant->steps.player(variant->rules, state) < PLAYER_CHANCE)
        return;
    move_t *moves = variant_new_moves(variant, &search->pool);
    void *next = pool_alloc(&search->pool, 1, variant_state_stride(variant));
    int count = variant->steps.legal(variant->rules, state, moves);
    size_t mark = search->path.size;
    for (int i = 0; i < count && search->readings < MANY; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, state, moves[i], text);
        if (!*text || strncasecmp(rest, text, strlen(text)) != 0)
            continue;
        variant->steps.apply(variant->rules, memcpy(next, state, variant->state_size), moves[i]);
        bytes_printf(&search->path, "%s ", text);
        read_rest(search, next, rest + strlen(text));
        search->path.size = mark;
    }
}

int joined_moves_read(const struct variant *variant, const void *state, const char *word,
                      struct bytes *spaced)
{
    struct search search = {.variant = variant, .found = spaced};
    read_rest(&search, state, word);
    bytes_free(&search.path);
    pool_free(&search.pool);
    return search.readings < MANY ? search.readings : MANY;
}
