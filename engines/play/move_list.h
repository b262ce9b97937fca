/* A growing sequence of moves from the start of a game or from a position, those of chance
 * included. As text, the position stands first, in brackets: "[4k3/8/8/8/8/8/4P3/4K3 w - - 0 1]
 * e2e4". */
#ifndef MARATHON_ENGINES_PLAY_MOVE_LIST_H
#define MARATHON_ENGINES_PLAY_MOVE_LIST_H

#include "base/bytes.h"
#include "engines/api/game.h"

/* A zeroed one is empty. */
struct move_list {
    move_t *items;
    int count, capacity;
    char position[POSITION_TEXT_SIZE]; /* as the variant writes it, or "" for the variant's start */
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

/* Empties the list, and sets it and `state` to a position that a user or an engine wrote. */
bool move_list_set_up(struct move_list *list, const struct variant *variant, const char *position,
                      void *state, struct error *error);

/* Sets `state` to where the list's first move is made. */
void move_list_rewind(const struct move_list *list, const struct variant *variant, void *state);

/* Replaces the list with the moves of `text`, and leaves `state` after them. On failure it holds
 * those that were legal, the one that made the game fail included. A text of one word may
 * join its moves, if it has only one legal reading. */
bool move_list_parse(struct move_list *list, const struct variant *variant, const char *text,
                     void *state, struct error *error);

/* Appends the moves with spaces between them. `scratch` has room for a state. */
void move_list_print(const struct move_list *list, const struct variant *variant, void *scratch,
                     struct bytes *out);

#endif
