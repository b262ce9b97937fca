/* A growing sequence of moves from the start of a game, those of chance included. */
#ifndef MARATHON_ENGINES_PLAY_MOVE_LIST_H
#define MARATHON_ENGINES_PLAY_MOVE_LIST_H

#include "base/bytes.h"
#include "engines/api/game.h"

/* A zeroed one is empty. */
struct move_list {
    move_t *items;
    int count, capacity;
};

void move_list_free(struct move_list *list);

/* Makes room for at least `capacity` moves in all. */
void move_list_reserve(struct move_list *list, int capacity);

static inline void move_list_add(struct move_list *list, move_t move)
{
    if (list->count == list->capacity)
        move_list_reserve(list, list->count + 1);
    list->items[list->count++] = move;
}

/* Replaces the list with the moves of `text`, and leaves `state` after them. On failure it holds
 * those that were legal, the one that made the game fail included. */
bool move_list_parse(struct move_list *list, const struct variant *variant, const char *text,
                     void *state, struct error *error);

/* Appends the moves with spaces between them. `scratch` has room for a state. */
void move_list_print(const struct move_list *list, const struct variant *variant, void *scratch,
                     struct bytes *out);

#endif
