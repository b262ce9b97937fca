/* The game `python`, whose rules are a user's class. */
#include "engines/python/game_steps.h"

#include <string.h>

/* States and move lists lie on the stack. */
enum { LARGEST_STATE = 1 << 17, MOST_MOVES = 1 << 17 };

static const struct param python_params[] = {
    PYTHON_FILE_PARAMS("file", "a file with one subclass of marathon.Game"),
};

static bool declare(const void *options, struct param_table *table, struct pool *pool,
                    struct error *error)
{
    if (!((const struct python_file *)options)->input)
        return error_set(error, "python needs a file, as in python:file=mine.py; `marathon init "
                                "havannah` writes one");
    return python_file_declare(options, GAME_ROLE, table, pool, error);
}

static bool prepare(struct spec *spec, struct inputs *inputs, const char *folder,
                    struct error *error)
{
    (void)folder;
    return python_file_prepare(spec, "file", inputs, error);
}

static const char *const *read_names(const json_t *list, struct pool *pool)
{
    const char **names = pool_alloc(pool, json_array_size(list) + 1, sizeof *names);
    for (size_t i = 0; i < json_array_size(list); i++)
        names[i] = json_string_value(json_array_get(list, i));
    return names;
}

static bool read_board(struct variant *variant, const json_t *facts, json_error_t *fault)
{
    const json_t *site_list = json_object_get(facts, "sites");
    const json_t *link_list = json_object_get(facts, "links");
    struct site *sites = pool_alloc(&variant->pool, json_array_size(site_list), sizeof *sites);
    struct link *links = pool_alloc(&variant->pool, json_array_size(link_list), sizeof *links);
    variant->board = (struct board){(int)json_array_size(site_list), sites,
                                    (int)json_array_size(link_list), links};
    for (int i = 0; i < variant->board.site_count; i++) {
        double x = 0;
        double y = 0;
        int shape = 0;
        const char *name = "";
        if (json_unpack_ex(json_array_get(site_list, (size_t)i), fault, 0, "[FFis]", &x, &y, &shape,
                           &name) != 0)
            return false;
        sites[i] = (struct site){(float)x, (float)y, (enum site_shape)shape};
        sites[i].aside = json_is_true(json_array_get(json_array_get(site_list, (size_t)i), 4));
        snprintf(sites[i].name, sizeof sites[i].name, "%s", name);
    }
    for (int i = 0; i < variant->board.link_count; i++)
        if (json_unpack_ex(json_array_get(link_list, (size_t)i), fault, 0, "[ii]", &links[i].from,
                           &links[i].to) != 0)
            return false;
    return true;
}

/* Its texts live in the facts. */
static bool read_facts(struct variant *variant, json_t *facts, struct error *error)
{
    int has_chance = false;
    int has_stakes = false;
    int tags_are_guessed = false;
    json_int_t move_range = 0;
    json_int_t move_tags = 0;
    struct payoff_range *range = &variant->payoff_range;
    json_error_t fault;
    if (json_unpack_ex(facts, &fault, 0, "{si s?i s?b s?b s?F s?I s?I s?b s?i s?i s?s s?[FFF]}",
                       "max_moves", &variant->max_moves, "players", &variant->players, "has_chance",
                       &has_chance, "has_stakes", &has_stakes, "score_scale", &variant->score_scale,
                       "move_range", &move_range, "move_tags", &move_tags, "tags_are_guessed",
                       &tags_are_guessed, "start_hand", &variant->start_hand, "piece_types",
                       &variant->piece_types, "concepts", &variant->concepts, "payoff_range",
                       &range->least, &range->most, &range->even) != 0 ||
        !read_board(variant, facts, &fault))
        return error_set(error, "the class declares something of the wrong type: %s", fault.text);
    variant->has_chance = has_chance;
    variant->has_stakes = has_stakes;
    variant->tags_are_guessed = tags_are_guessed;
    variant->move_range = (uint32_t)move_range;
    variant->move_tags = (uint32_t)move_tags;
    return true;
}

static bool check_limits(const struct game_link *link, struct error *error)
{
    const struct variant *variant = link->variant;
    if (link->record_size > LARGEST_STATE)
        return error_set(error, "its fields take %zu bytes, and the limit is %d", link->record_size,
                         LARGEST_STATE);
    if (variant->max_moves < 1 || variant->max_moves > MOST_MOVES)
        return error_set(error, "it allows %d moves in a position; that must be from 1 to %d",
                         variant->max_moves, MOST_MOVES);
    return (variant->players >= 1 && variant->players <= MAX_SEATS) ||
           error_set(error, "it has %d players; that must be from 1 to %d", variant->players,
                     MAX_SEATS);
}

static bool check_start(struct variant *variant, struct error *error)
{
    const void *state = variant_new_state(variant, &variant->pool);
    if (variant->steps.player(variant->rules, state) != PLAYER_FAILED)
        return true;
    variant_failure(variant, state, error);
    error->bad_input = true;
    return error_append(error, " of %s", variant->spec);
}

static bool fill_variant(struct variant *variant, struct game_link *link, struct error *error)
{
    struct pool *pool = &variant->pool;
    struct python_rules *rules = pool_alloc(pool, 1, sizeof *rules);
    *rules = (struct python_rules){
        link, .ending_names = read_names(json_object_get(link->facts, "endings"), pool),
        .move_kind_names = read_names(json_object_get(link->facts, "move_kinds"), pool)};
    python_steps_fill(variant, rules, json_object_get(link->facts, "payoff_range"));
    return check_start(variant, error);
}

static bool open_game(struct variant *variant, struct error *error)
{
    struct game_link *link = pool_alloc(&variant->pool, 1, sizeof *link);
    if (game_link_open(link, variant, error) && read_facts(variant, link->facts, error) &&
        check_limits(link, error) && fill_variant(variant, link, error))
        return true;
    game_link_close(link);
    return false;
}

static void close_game(struct variant *variant)
{
    struct error error;
    if (variant->more->has_fault(variant->rules, &error))
        fprintf(stderr, "%s\n", error.message);
    python_steps_forget(variant->rules);
    game_link_close(python_link_of(variant));
}

const struct game python_game = {
    .about = {.name = "python",
              .help = "your own game, from a class in Python",
              .revision = 1,
              ABOUT_PARAMS(struct python_file, python_params),
              .declare = declare,
              .prepare = prepare},
    .open = open_game,
    .close = close_game,
};
