#include "engines/play/move_list.h"

#include <stdlib.h>
#include <string.h>

void move_list_free(struct move_list *list)
{
    free(list->items);
    *list = (struct move_list){0};
}

void move_list_reserve(struct move_list *list, int capacity)
{
    if (capacity <= list->capacity)
        return;
    list->capacity = capacity + list->capacity / 2;
    list->items = memory_resize(list->items, (size_t)list->capacity, sizeof *list->items);
}

bool move_list_set_up(struct move_list *list, const struct variant *variant, const char *position,
                      void *state, struct error *error)
{
    list->count = 0;
    list->position[0] = '\0';
    if (!variant->more->position_parse)
        return error_set(error, "%s cannot start from a position", variant->game->about.name);
    if (!variant->more->position_parse(variant->rules, state, position, error)) {
        variant->steps.start(variant->rules, state);
        return false;
    }
    variant->more->position_text(variant->rules, state, list->position);
    return true;
}

void move_list_rewind(const struct move_list *list, const struct variant *variant, void *state)
{
    if (*list->position)
        variant->more->position_parse(variant->rules, state, list->position, &(struct error){0});
    else
        variant->steps.start(variant->rules, state);
}

/* Takes the position with which the text may begin. */
static bool take_start(struct move_list *list, const struct variant *variant, const char **text,
                       void *state, struct error *error)
{
    list->count = 0;
    list->position[0] = '\0';
    if (**text != '[' || !variant->more->position_parse) {
        variant->steps.start(variant->rules, state);
        return true;
    }
    size_t length = strcspn(*text, "]");
    if (!(*text)[length] || length > POSITION_TEXT_SIZE)
        return error_set(error, "the position lacks its ], or is too long");
    char position[POSITION_TEXT_SIZE] = "";
    memcpy(position, *text + 1, length - 1);
    *text += length + 1;
    return move_list_set_up(list, variant, position, state, error);
}

bool move_list_parse(struct move_list *list, const struct variant *variant, const char *text,
                     void *state, struct error *error)
{
    static const char blanks[] = " \t";
    text += strspn(text, blanks);
    if (!take_start(list, variant, &text, state, error))
        return false;
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        int length = (int)strcspn(text, blanks);
        char word[2 * MOVE_TEXT_SIZE];
        snprintf(word, sizeof word, "%.*s", length, text);
        text += length;
        move_t move = 0;
        if (!variant_parse_move(variant, state, word, &move, error))
            return error_prefix(error, "move %d: ", list->count + 1);
        move_list_add(list, move);
        if (variant->steps.apply(variant->rules, state, move) == PLAYER_FAILED)
            return variant_failure(variant, state, error);
    }
    return true;
}

void move_list_print(const struct move_list *list, const struct variant *variant, void *scratch,
                     struct bytes *out)
{
    move_list_rewind(list, variant, scratch);
    if (*list->position)
        bytes_printf(out, "[%s]", list->position);
    for (int i = 0; i < list->count; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, scratch, list->items[i], text);
        if (i > 0 || *list->position)
            bytes_put(out, " ", 1);
        bytes_put(out, text, strlen(text));
        variant->steps.apply(variant->rules, scratch, list->items[i]);
    }
}
