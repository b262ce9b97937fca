/* Both files are in EUC-JP, and are read as they are: a kana or a kanji is two bytes from 0xa1 up,
 * so no byte of one is taken for ASCII. */
#include "engines/games/myogo/edict.h"

#include "base/file.h"
#include "base/lines.h"
#include "engines/games/myogo/kana.h"
#include "engines/games/myogo/word_list.h"

#include <stdlib.h>
#include <string.h>

#define LIST_NAME "edict-common-words.tsv"
#define LIST_CREDIT                                                                          \
    "# The common words of EDICT. The levels are estimates from KANJIDIC, not JLPT's own.\n" \
    "# EDICT and KANJIDIC are the property of the Electronic Dictionary Research and "       \
    "Development\n"                                                                          \
    "# Group (James William Breen), and are used under its licence, Creative Commons\n"      \
    "# Attribution-ShareAlike, which covers this list too.\n"                                \
    "# http://www.csse.monash.edu.au/~jwb/edict.html\n"                                      \
    "# http://www.csse.monash.edu.au/~jwb/kanjidic.html\n"

enum {
    EUC_FIRST = 0xa1,
    EUC_HIRAGANA_ROW = 0xa4,
    EUC_KATAKANA_ROW = 0xa5,
    EUC_FIRST_KANJI_ROW = 0xb0,
    EUC_CODES = 1 << 16,
    LEVEL_MIDDLE = 3,
    LAST_GRADE_OF_N3 = 4,
};

static unsigned euc_code(const char *text)
{
    return (unsigned)(uint8_t)text[0] << 8 | (uint8_t)text[1];
}

/* The number in a field such as " G8", or 0. */
static long field_number(const char *line, const char *prefix)
{
    const char *field = strstr(line, prefix);
    return field ? strtol(field + strlen(prefix), NULL, 10) : 0;
}

/* KANJIDIC has the test's four former levels. The second of them became N2 and N3, which the
 * kanji's year in primary school tells apart here. */
static int kanji_level(const char *line)
{
    long former = field_number(line, " J");
    long grade = field_number(line, " G");
    if (former == 3 || former == 4)
        return (int)former + 1;
    if (former == 2)
        return grade >= 1 && grade <= LAST_GRADE_OF_N3 ? LEVEL_MIDDLE : LEVEL_MIDDLE - 1;
    return LEVEL_HARDEST;
}

static void read_kanji_levels(struct lines *kanjidic, uint8_t levels[EUC_CODES])
{
    memset(levels, LEVEL_HARDEST, EUC_CODES);
    for (char *line; (line = lines_next_exact(kanjidic));) {
        line[strcspn(line, "{")] = '\0'; /* the meanings, whose words could pass for fields */
        if ((uint8_t)line[0] >= EUC_FIRST_KANJI_ROW)
            levels[euc_code(line)] = (uint8_t)kanji_level(line);
    }
}

/* A word is as hard as its hardest kanji. */
static int spelling_level(const char *spelling, const uint8_t levels[EUC_CODES])
{
    int level = 0;
    for (; (uint8_t)spelling[0] >= EUC_FIRST && spelling[1]; spelling += 2)
        if ((uint8_t)spelling[0] >= EUC_FIRST_KANJI_ROW &&
            (!level || levels[euc_code(spelling)] < level))
            level = levels[euc_code(spelling)];
    return level ? level : LEVEL_MIDDLE;
}

static int kana_from_euc(const char *text)
{
    uint8_t row = (uint8_t)text[0];
    bool is_kana = row == EUC_HIRAGANA_ROW || row == EUC_KATAKANA_ROW;
    int kana = is_kana ? kana_from_code_point(u'ぁ' + (uint8_t)text[1] - EUC_FIRST) : KANA_NONE;
    return kana == KANA_NONE ? KANA_UNPLAYABLE : kana;
}

/* An entry is "SPELLING [READING] /sense/sense/" or "READING /sense/". The tag (uk) says that it is
 * usually written in kana, so that its kanji tell nothing. */
static struct word entry_word(const char *entry, const uint8_t levels[EUC_CODES])
{
    const char *after = entry + strcspn(entry, " ");
    const char *reading = strncmp(after, " [", 2) == 0 ? after + 2 : entry;
    size_t size = strcspn(reading, " ]");
    struct word word = {.level = strstr(entry, "(uk)") ? LEVEL_MIDDLE
                                                       : (uint8_t)spelling_level(entry, levels)};
    for (size_t i = 0; i < size; i += 2)
        word_append(&word, kana_from_euc(reading + i));
    return word;
}

/* By reading, and the easiest first. */
static int compare_words(const void *first, const void *second)
{
    const struct word *a = first;
    const struct word *b = second;
    int order = memcmp(a->kana, b->kana, sizeof a->kana);
    return order ? order : b->level - a->level;
}

static const struct input *add_list(struct inputs *inputs, struct word_list *list)
{
    qsort(list->words, list->count, sizeof *list->words, compare_words);
    struct bytes text = {0};
    bytes_put(&text, LIST_CREDIT, strlen(LIST_CREDIT));
    for (int i = 0; i < list->count; i++) {
        const struct word *word = &list->words[i];
        if (i > 0 && memcmp(word->kana, word[-1].kana, sizeof word->kana) == 0)
            continue;
        for (int k = 0; k < word->length; k++)
            bytes_put(&text, kana_text(word->kana[k]), strlen(kana_text(word->kana[k])));
        bytes_printf(&text, "\t%d\n", word->level);
    }
    const struct input *input = inputs_add(inputs, LIST_NAME, text.data, text.size);
    bytes_free(&text);
    return input;
}

static bool read_dictionary(struct lines *lines, const char *name, struct error *error)
{
    const char *folder = getenv("MARATHON_EDICT");
    char *path = path_join(folder && *folder ? folder : "/usr/share/edict", name);
    bool done = lines_from_file(lines, path, (struct text_kind){.unchecked = true}, error);
    free(path);
    return done;
}

static bool read_dictionaries(struct word_list *list, struct error *error)
{
    uint8_t levels[EUC_CODES];
    struct lines lines;
    bool done = read_dictionary(&lines, "kanjidic", error);
    read_kanji_levels(&lines, levels);
    lines_free(&lines);
    done = done && read_dictionary(&lines, "edict", error);
    for (char *line; done && (line = lines_next_exact(&lines));)
        if (strstr(line, "/(P)/"))
            word_list_add(list, entry_word(line, levels));
    lines_free(&lines);
    if (done && !list->words)
        error_set(error, "edict has no common words in EUC-JP");
    return list->words != NULL;
}

const struct input *edict_word_list(struct inputs *inputs, struct error *error)
{
    for (int i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i]->name, LIST_NAME) == 0 &&
            strncmp(inputs->items[i]->content, LIST_CREDIT, strlen(LIST_CREDIT)) == 0)
            return inputs->items[i];
    struct word_list list = {0};
    const struct input *input = NULL;
    if (read_dictionaries(&list, error)) {
        input = add_list(inputs, &list);
    } else {
        error_prefix(error, "myogo needs a word list, and the default one cannot be built: ");
        error_append(error, "; install it with \"sudo apt install edict kanjidic\", or give "
                            "words=FILE with a reading, a tab and a JLPT level on each line");
    }
    word_list_free(&list);
    return input;
}
