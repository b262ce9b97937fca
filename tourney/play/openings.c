#include "tourney/play/openings.h"

#include "base/text.h"
#include "engines/api/playout.h"
#include "engines/games/chess/chess.h"
#include "engines/games/go/go.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 10000, LONGEST_CHANCE_RUN = 1 << 20 };

struct openings openings_for(const struct settings *settings)
{
    return (struct openings){
        .random_plies = settings->opening_plies,
        .is_shuffled = settings->book.is_random,
        .book.plies = settings->book.plies,
        .seed = (uint64_t)settings->seed,
    };
}

static void shuffle(struct book *book, uint64_t seed)
{
    struct rng rng = rng_seeded(hash_text(seed, "book"));
    for (int left = book->count; left > 1; left--) {
        struct book_entry *drawn = &book->entries[rng_below(&rng, (uint32_t)left)], kept = *drawn;
        *drawn = book->entries[left - 1];
        book->entries[left - 1] = kept;
    }
}

bool openings_read(struct openings *openings, const struct input *file, struct error *error)
{
    free(openings->file);
    openings->file = memory_text(file->name);
    if (!book_read(&openings->book, file, error))
        return false;
    if (openings->is_shuffled)
        shuffle(&openings->book, openings->seed);
    openings->count = openings->book.count;
    return true;
}

int openings_count(const struct settings *settings, const struct inputs *inputs)
{
    const struct input *file = inputs_find(inputs, settings->openings);
    struct openings openings = {0};
    int count = file && openings_read(&openings, file, &(struct error){0}) ? openings.count : 0;
    openings_free(&openings);
    return count;
}

void openings_free(struct openings *openings)
{
    book_free(&openings->book);
    free(openings->file);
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
        move_list_rewind(moves, variant, state);
        for (int i = 0; i < fixed; i++)
            variant->steps.apply(variant->rules, state, moves->items[i]);
    }
    return error_set(error, "%d random moves ended %s in each of %d tries; lower opening_plies",
                     openings->random_plies, variant->spec, MOST_DRAWS);
}

static bool check_format(const struct book *book, const struct book_entry *entry,
                         const struct variant *variant, struct error *error)
{
    if (book->format == BOOK_PGN && !chess_is(variant))
        return error_set(error, "a PGN book is for chess, not for %s", variant->spec);
    if (book->format == BOOK_SGF && !(go_is(variant) && go_size(variant) == entry->size))
        return error_set(error, "this opening is for go:size=%d, not for %s", entry->size,
                         variant->spec);
    return true;
}

/* Ends the text after its position and so many moves. */
static void cut_moves(struct bytes *text, int plies)
{
    const char *start = bytes_text(text), *at = start + strspn(start, " \t");
    if (*at == '[' && strchr(at, ']'))
        at = strchr(at, ']') + 1;
    for (; plies > 0; plies--) {
        at += strspn(at, " \t");
        at += strcspn(at, " \t");
    }
    text->size = (size_t)(at - start);
}

static bool follow_text(const struct variant *variant, const char *text, void *state,
                        struct move_list *moves, struct error *error)
{
    if (text_valid_prefix(text, strlen(text)) < strlen(text))
        return error_set(error, "this line is not UTF-8; save the file as UTF-8");
    if (!move_list_parse(moves, variant, text, state, error))
        return error_prefix(error, "on %s, ", variant->spec);
    if (variant->steps.player(variant->rules, state) != PLAYER_NONE)
        return true;
    if (moves->count > 0)
        return error_set(error, "this opening ends the game of %s; shorten or remove it%s",
                         variant->spec,
                         variant->more->position_parse ? ", or set book = { plies = N; }" : "");
    return !*moves->position || error_set(error, "the game is over in this position; remove it");
}

static bool follow_entry(const struct book *book, const struct book_entry *entry,
                         const struct variant *variant, void *state, struct move_list *moves,
                         struct error *error)
{
    const char *line = (const char *)book->texts.data + entry->offset;
    struct bytes text = {0};
    if (!(book->format == BOOK_LINES && chess_is(variant) && book_convert_epd(line, &text)))
        bytes_put(&text, line, strlen(line));
    if (book->plies)
        cut_moves(&text, book->plies);
    bool followed = check_format(book, entry, variant, error) &&
                    follow_text(variant, bytes_text(&text), state, moves, error);
    bytes_free(&text);
    return followed;
}

/* Without a book: the variant's start, or one that it draws. */
static void begin(const struct variant *variant, uint64_t seed, void *state,
                  struct move_list *moves)
{
    moves->count = 0;
    moves->position[0] = '\0';
    variant->steps.start(variant->rules, state);
    if (!variant->more->random_start)
        return;
    struct rng rng = rng_seeded(hash_mix(seed));
    variant->more->random_start(variant->rules, state, &rng);
    variant->more->position_text(variant->rules, state, moves->position);
}

bool openings_draw(const struct openings *openings, const struct variant *variant,
                   struct opening_choice choice, void *state, struct move_list *moves,
                   struct error *error)
{
    const struct book_entry *entry =
        openings->count ? &openings->book.entries[choice.pair % openings->count] : NULL;
    if (!entry)
        begin(variant, choice.seed, state, moves);
    if ((!entry || follow_entry(&openings->book, entry, variant, state, moves, error)) &&
        (openings->random_plies == 0 ||
         extend_at_random(openings, variant, choice.seed, state, moves, error)))
        return true;
    return entry && error_locate(error, openings->file, entry->line);
}

static bool check_range(const struct openings *openings, const struct variant *variant, int first,
                        int limit, struct error *error)
{
    struct pool pool = {0};
    struct move_list moves = {0};
    void *state = variant_new_state(variant, &pool);
    bool good = true;
    for (int pair = first; good && pair < limit && (pair == 0 || pair < openings->count); pair++)
        good = openings_draw(openings, variant, (struct opening_choice){.pair = pair}, state,
                             &moves, error);
    move_list_free(&moves);
    pool_free(&pool);
    return good;
}

bool openings_check(const struct openings *openings, const struct variant *variant,
                    struct error *error)
{
    return check_range(openings, variant, 0, OPENINGS_ALWAYS_CHECKED, error);
}

bool openings_check_rest(const struct openings *openings, const struct variant *variant,
                         struct error *error)
{
    return check_range(openings, variant, OPENINGS_ALWAYS_CHECKED, openings->count, error);
}
