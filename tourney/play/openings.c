#include "tourney/play/openings.h"

#include "base/lines.h"
#include "base/text.h"
#include "engines/api/playout.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 10000, LONGEST_CHANCE_RUN = 1 << 20 };

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static void add_line(struct openings *openings, const char *text, int number)
{
    size_t end = 0;
    for (size_t i = 0; text[i] && !(text[i] == '#' && (i == 0 || is_blank(text[i - 1]))); i++)
        if (!is_blank(text[i]))
            end = i + 1;
    if (end == 0)
        return;
    openings->lines = memory_extend(openings->lines, openings->count, sizeof *openings->lines);
    openings->lines[openings->count++] =
        (struct opening_line){pool_span(&openings->pool, text, end), number};
}

bool openings_read(struct openings *openings, const struct input *file, struct error *error)
{
    openings->file = pool_text(&openings->pool, file->name);
    struct lines lines;
    bool read = lines_from_bytes(&lines, file->name, file->content, file->size,
                                 (struct text_kind){.unchecked = true}, error);
    for (const char *line; read && (line = lines_next(&lines));)
        add_line(openings, line, lines.number);
    lines_free(&lines);
    if (!read || openings->count > 0)
        return read;
    error_set(error, "it holds no opening; write one on each line, as moves with spaces between");
    return error_locate(error, file->name, 1);
}

void openings_free(struct openings *openings)
{
    free(openings->lines);
    pool_free(&openings->pool);
    *openings = (struct openings){0};
}

/* Returns the player to move after them. */
static int add_random_moves(const struct variant *variant, int plies, struct rng *rng, void *state,
                            struct move_list *moves)
{
    const struct game_steps *steps = &variant->steps;
    move_t legal[variant->max_moves + MOVE_SLACK];
    int player = steps->player(variant->rules, state);
    for (int run = 0; plies > 0 && player >= PLAYER_CHANCE && run < LONGEST_CHANCE_RUN;) {
        bool by_chance = player == PLAYER_CHANCE;
        int count = steps->legal(variant->rules, state, legal);
        move_t move = playout_draw(by_chance ? steps->weight : NULL, variant->rules, state, legal,
                                   count, rng);
        move_list_add(moves, move);
        plies -= !by_chance;
        run = by_chance ? run + 1 : 0;
        player = steps->apply(variant->rules, state, move);
    }
    return player;
}

static bool extend_at_random(const struct openings *openings, const struct variant *variant,
                             uint64_t seed, void *state, struct move_list *moves,
                             struct error *error)
{
    struct rng rng = rng_seeded(seed);
    int fixed = moves->count;
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        int player = add_random_moves(variant, openings->random_plies, &rng, state, moves);
        /* A game that fails is for the trial to report, with its moves. */
        if (player != PLAYER_NONE)
            return true;
        moves->count = fixed;
        variant->steps.start(variant->rules, state);
        for (int i = 0; i < fixed; i++)
            variant->steps.apply(variant->rules, state, moves->items[i]);
    }
    return error_set(error, "%d random moves ended %s in each of %d tries; lower opening_plies",
                     openings->random_plies, variant->spec, MOST_DRAWS);
}

static bool follow_line(const struct variant *variant, const char *text, void *state,
                        struct move_list *moves, struct error *error)
{
    if (text_valid_prefix(text, strlen(text)) < strlen(text))
        return error_set(error, "this line is not UTF-8; save the file as UTF-8");
    if (!move_list_parse(moves, variant, text, state, error))
        return error_prefix(error, "on %s, ", variant->spec);
    if (moves->count > 0 && variant->steps.player(variant->rules, state) == PLAYER_NONE)
        return error_set(error, "this opening ends the game of %s; shorten or remove it",
                         variant->spec);
    return true;
}

bool openings_draw(const struct openings *openings, const struct variant *variant,
                   struct opening_choice choice, void *state, struct move_list *moves,
                   struct error *error)
{
    const struct opening_line *line =
        openings->count ? &openings->lines[choice.pair % openings->count] : NULL;
    if (follow_line(variant, line ? line->moves : "", state, moves, error) &&
        (openings->random_plies == 0 ||
         extend_at_random(openings, variant, choice.seed, state, moves, error)))
        return true;
    return line && error_locate(error, openings->file, line->number);
}

bool openings_check(const struct openings *openings, const struct variant *variant,
                    struct error *error)
{
    struct pool pool = {0};
    struct move_list moves = {0};
    void *state = variant_new_state(variant, &pool);
    bool good = true;
    for (int pair = 0; good && (pair == 0 || pair < openings->count); pair++)
        good = openings_draw(openings, variant, (struct opening_choice){.pair = pair}, state,
                             &moves, error);
    move_list_free(&moves);
    pool_free(&pool);
    return good;
}
