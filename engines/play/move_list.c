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

bool move_list_parse(struct move_list *list, const struct variant *variant, const char *text,
                     void *state, struct error *error)
{
    static const char blanks[] = " \t";
    list->count = 0;
    variant->steps.start(variant->rules, state);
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
    variant->steps.start(variant->rules, scratch);
    for (int i = 0; i < list->count; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, scratch, list->items[i], text);
        if (i > 0)
            bytes_put(out, " ", 1);
        bytes_put(out, text, strlen(text));
        variant->steps.apply(variant->rules, scratch, list->items[i]);
    }
}
