/* MyoGo Renju (Liu, Fu, Khalid and Iida): two players fill a board with hiragana, and share each
 * word by the kana that they wrote. This file turns its parameters into rules. */
#include "engines/games/myogo/myogo.h"

#include "engines/games/myogo/edict.h"

#include <string.h>

enum { MODE_GENERAL, MODE_TWO_HAND };

struct myogo_options {
    int size, min_len, blocks;
    int length_set, level_set, norepeat_set;
    int mode, hand, directions;
    const struct input *words, *default_words;
    const char *encoding;
};

static const struct param myogo_params[] = {
    PARAM_INT(struct myogo_options, size, 5, 4, MYOGO_MAX_SIZE, "cells along each side"),
    PARAM_INT(struct myogo_options, min_len, 3, WORD_SHORTEST, 3, "kana in the shortest word"),
    PARAM_INT(struct myogo_options, blocks, 3, 0, MYOGO_MAX_SITES - 1, "cells blocked at random"),
    PARAM_INT(struct myogo_options, length_set, 1, 1, 3,
              "points for 2 to 5 kana: 2/3/4/5, 2/5/12/20 or 2/8/20/40"),
    PARAM_INT(struct myogo_options, level_set, 1, 1, 3,
              "multipliers for N1 and N2 words: 1.2/1.1, 1.5/1.2 or 1.5/1.25"),
    PARAM_INT(struct myogo_options, norepeat_set, 1, 1, 2,
              "multiplier for never repeating a kana: 1.5 or 2"),
    PARAM_CHOICE(struct myogo_options, mode, "general", "general two-hand",
                 "one placement a turn, or two after the first turn"),
    PARAM_INT(struct myogo_options, hand, 0, 0, KANA_COUNT, "kana dealt for each turn; 0 for all"),
    PARAM_INT(struct myogo_options, directions, 4, 2, MYOGO_MAX_DIRECTIONS,
              "2 for right and down, 4 with the diagonals, 8 with backwards too"),
    PARAM_FILE(struct myogo_options, words,
               "lines of reading, tab, JLPT level; without it, EDICT with estimated levels"),
    PARAM_TEXT(struct myogo_options, encoding, "",
               "of a list that is not Unicode; CP932 by default",
               .flags = PARAM_LOCAL | PARAM_UNLISTED),
    PARAM_FILE(struct myogo_options, default_words, "the list built from EDICT",
               .flags = PARAM_INTERNAL),
};

static const struct measure myogo_measures[] = {
    {"words", "words scored in a trial; one that both players share counts once", false},
};

/* The paper's Table 2. Multipliers for levels are in twentieths. */
static const int length_points[][WORD_LONGEST + 1] = {
    {0, 0, 2, 3, 4, 5}, {0, 0, 2, 5, 12, 20}, {0, 0, 2, 8, 20, 40}};
static const int level_twentieths[][LEVEL_EASIEST + 1] = {
    {0, 24, 22, 20, 20, 20}, {0, 30, 24, 20, 20, 20}, {0, 30, 25, 20, 20, 20}};
static const int norepeat_halves[] = {3, 4};

/* A lead of so many words of three is seldom lost. */
enum { WORDS_IN_A_CLEAR_LEAD = 4 };

static const struct {
    int across, down;
} directions[MYOGO_MAX_DIRECTIONS] = {{1, 0},  {0, 1},  {1, 1},   {-1, 1},
                                      {-1, 0}, {0, -1}, {-1, -1}, {1, -1}};

static void set_values(struct myogo *myogo, const struct myogo_options *options)
{
    const int *points = length_points[options->length_set - 1];
    const int *twentieths = level_twentieths[options->level_set - 1];
    for (int length = WORD_SHORTEST; length <= WORD_LONGEST; length++)
        for (int level = LEVEL_HARDEST; level <= LEVEL_EASIEST; level++)
            myogo->shares[length][level] =
                MYOGO_POINT / 2 * points[length] * twentieths[level] / (20 * length);
    myogo->bonus_halves = norepeat_halves[options->norepeat_set - 1];
    myogo->clear_lead = WORDS_IN_A_CLEAR_LEAD * points[3];
}

static void set_turns(struct myogo *myogo, const struct myogo_options *options)
{
    myogo->placements = options->size * options->size - options->blocks;
    for (int i = 0; i < myogo->placements; i++)
        myogo->turns[i] = (uint8_t)(options->mode == MODE_TWO_HAND ? (i + 1) / 2 : i);
    myogo->hand = options->hand == KANA_COUNT ? 0 : options->hand;
    myogo->deal_size = myogo->hand * (myogo->turns[myogo->placements - 1] + 1);
    for (int i = 0; i < KANA_COUNT; i++)
        myogo->alphabet[i] = (uint8_t)(i + 1);
}

static bool fits(const struct myogo *myogo, int site, int direction, int length)
{
    int column = site % myogo->size + (length - 1) * directions[direction].across;
    int row = site / myogo->size + (length - 1) * directions[direction].down;
    return column >= 0 && column < myogo->size && row >= 0 && row < myogo->size;
}

static void set_lines(struct myogo *myogo, const struct myogo_options *options)
{
    myogo->direction_count = options->directions;
    for (int i = 0; i < options->directions; i++)
        myogo->steps[i] = directions[i].down * MYOGO_ROW + directions[i].across;
    for (int site = 0; site < myogo->size * myogo->size; site++) {
        int cell = MYOGO_MARGIN + site / myogo->size * MYOGO_ROW + site % myogo->size;
        myogo->cells[site] = (uint8_t)cell;
        for (int i = 0; i < options->directions; i++) {
            int step = myogo->steps[i];
            struct myogo_ray ray = {cell, cell + step, cell + 2 * step, (int8_t)step};
            if (options->min_len == 2 && fits(myogo, site, i, 2))
                myogo->pairs[myogo->pair_count++] = ray;
            if (fits(myogo, site, i, 3))
                myogo->triples[myogo->triple_count++] = ray;
        }
    }
}

static bool check_options(const struct myogo_options *options, struct error *error)
{
    if (options->directions != 2 && options->directions != 4 && options->directions != 8)
        return error_set(error, "directions must be 2, 4 or 8, not %d", options->directions);
    if (options->blocks >= options->size * options->size)
        return error_set(error, "%d blocks leave no cell to play; keep blocks below %d",
                         options->blocks, options->size * options->size);
    return options->words || options->default_words ||
           error_set(error, "it has no word list; give words=FILE");
}

static const struct lexicon *read_lexicon(const struct myogo_options *options, struct pool *pool,
                                          struct error *error)
{
    const struct input *input = options->words ? options->words : options->default_words;
    struct word_list list = {0};
    const struct lexicon *lexicon = NULL;
    if (word_list_read(&list, input, options->encoding, NULL, error))
        lexicon =
            lexicon_build(pool, &list, (struct length_range){options->min_len, options->size});
    word_list_free(&list);
    if (!lexicon || lexicon->word_count > 0)
        return lexicon;
    error_set(error,
              "no word has %d to %d kana, so none could score; a line is a reading, a tab, "
              "and a level",
              options->min_len, options->size);
    error_locate(error, input->name, 0);
    return NULL;
}

static bool myogo_open(struct variant *variant, struct error *error)
{
    const struct myogo_options *options = variant->options;
    if (!check_options(options, error))
        return false;
    struct myogo *myogo = pool_alloc(&variant->pool, 1, sizeof *myogo);
    myogo->lexicon = read_lexicon(options, &variant->pool, error);
    if (!myogo->lexicon)
        return false;
    myogo->size = options->size;
    myogo->blocks = options->blocks;
    set_values(myogo, options);
    set_turns(myogo, options);
    set_lines(myogo, options);

    variant->rules = myogo;
    variant->steps =
        (struct game_steps){KIT_STEPS(myogo), .move_parse = myogo_move_parse, .score = myogo_score,
                            .promising = myogo_promising, .measure = myogo_measure};
    variant->state_size = sizeof(struct myogo_state) + myogo->deal_size;
    int most_placements = myogo->placements * myogo_choice_count(myogo);
    variant->max_moves = most_placements > KANA_COUNT ? most_placements : KANA_COUNT;
    variant->has_chance = myogo->blocks > 0 || myogo->hand > 0;
    variant->score_scale = myogo->clear_lead;
    variant->move_range = myogo_move(MYOGO_NO_SITE + 1, KANA_NONE);
    variant->move_tags = TAG_ADD_DECISION | (options->mode == MODE_TWO_HAND ? TAG_MOVE_AGAIN : 0);
    variant->same_tags = true;
    variant->concepts = "ScoringWin";
    variant->piece_types = 2 * KANA_COUNT;
    variant_set_grid(variant, options->size, options->size, ROW_1_AT_TOP);
    return true;
}

/* Once for all the variants of a sweep, and not in workers, which only open them. */
static void announce_encoding(const struct input *list)
{
    static char announced[SHA256_TEXT_SIZE];
    if (!list || strcmp(announced, list->sha256) == 0)
        return;
    memcpy(announced, list->sha256, sizeof announced);
    struct word_list words = {0};
    struct error unused; /* opening reports it */
    word_list_read(&words, list, "", stderr, &unused);
    word_list_free(&words);
}

static bool myogo_prepare(struct spec *spec, struct inputs *inputs, const char *folder,
                          struct error *error)
{
    (void)folder;
    const char *given = spec_get(spec, "words");
    const char *encoding = spec_get(spec, "encoding");
    if (given && *given) {
        if (!encoding || !*encoding)
            announce_encoding(inputs_find(inputs, given + strlen(PARAM_PIN_PREFIX)));
        return true;
    }
    const struct input *list = edict_word_list(inputs, error);
    return list && spec_set(spec, "default_words",
                            pool_format(spec->pool, PARAM_PIN_PREFIX "%s", list->sha256), error);
}

const struct game myogo_game = {
    .about = {.name = "myogo",
              .help = "MyoGo Renju: a hiragana crossword in which words are shared by their kana",
              .revision = 1,
              ABOUT_PARAMS(struct myogo_options, myogo_params),
              .measures = myogo_measures,
              .measure_count = COUNT_OF(myogo_measures),
              .prepare = myogo_prepare},
    .open = myogo_open,
};
