#include "engines/play/move_list.h"

#include "engines/play/joined_moves.h"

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

static const char blanks[] = " \t\r\n";

static bool take_words(struct move_list *list, const struct variant *variant, const char *text,
                       void *state, struct error *error)
{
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

/* For a text whose first word is no move; `error` says so. Among other words, it is a slip. */
static bool take_joined(struct move_list *list, const struct variant *variant, const char *text,
                        void *state, struct error *error)
{
    text += strspn(text, blanks);
    size_t length = strcspn(text, blanks);
    if (text[length + strspn(text + length, blanks)])
        return false;
    char *word = memory_format("%.*s", (int)length, text);
    struct bytes spaced = {0};
    int readings = joined_moves_read(variant, state, word, &spaced);
    if (readings > 1)
        error_set(error, "\"%.60s\" can be read in several ways; put spaces between moves", word);
    else if (readings == 0 && length > 2)
        error_append(error, "; if it is several moves, put spaces between them");
    bool taken = readings == 1 && take_words(list, variant, bytes_text(&spaced), state, error);
    bytes_free(&spaced);
    free(word);
    return taken;
}

bool move_list_parse(struct move_list *list, const struct variant *variant, const char *text,
                     void *state, struct error *error)
{
    text += strspn(text, blanks);
    return take_start(list, variant, &text, state, error) &&
           (take_words(list, variant, text, state, error) ||
            (list->count == 0 && take_joined(list, variant, text, state, error)));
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
