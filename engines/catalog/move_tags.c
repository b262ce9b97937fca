#include "engines/catalog/move_tags.h"

#include "engines/play/tags_in_play.h"
#include "engines/python/helper.h"

uint32_t variant_move_tags(const struct variant *variant)
{
    uint32_t tags = variant->move_tags;
    if (variant->tags_are_guessed && !helper_find_tags(variant, &tags))
        tags = tags_in_play(variant);
    return tags;
}
