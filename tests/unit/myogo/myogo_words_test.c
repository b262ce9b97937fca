/* Word lists as people save them, and the one that is built from EDICT. */
#include "base/file.h"
#include "engines/games/myogo/edict.h"
#include "engines/games/myogo/lexicon.h"
#include "tests/support/testing.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static struct registry registry;

static struct input encoded(const char *text, const char *encoding)
{
    size_t left = strlen(text);
    size_t room = 4 * left + 4;
    char *content = pool_alloc(&registry.pool, room, 1);
    char *from = (char *)text;
    char *to = content;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    return (struct input){.name = "list.tsv", .content = content, .size = (size_t)(to - content)};
}

static struct input plain(const char *text)
{
    return (struct input){.name = "list.tsv", .content = text, .size = strlen(text)};
}

/* The words as "がつき2 ぱん5 ", or the error. */
static const char *read_words(struct input input)
{
    struct word_list list = {0};
    struct error error;
    const char *text = "";
    bool done = word_list_read(&list, &input, "", NULL, &error);
    for (int i = 0; i < list.count; i++) {
        for (int k = 0; k < list.words[i].length; k++)
            text = pool_format(&registry.pool, "%s%s", text, kana_text(list.words[i].kana[k]));
        text = pool_format(&registry.pool, "%s%d ", text, list.words[i].level);
    }
    word_list_free(&list);
    return done ? text : pool_text(&registry.pool, error.message);
}

TEST(a_list_reads_the_same_however_it_was_saved)
{
    static const char *const texts[] = {
        "がっき\t2\nぱん\t5\n",
        "ガッキ\tN2\r\nパン\tn5",
        "ｶﾞｯｷ\t２\rﾊﾟﾝ\tＮ５\r",
        "か\xe3\x82\x99っき\t2\nハ\xe3\x82\x9aン\t5\n",
        "\xef\xbb\xbfreading\tlevel\nがっき\t2\nぱん\t5\n",
        "# mine\n\nよみ\tレベル\nがっき　2\n\t\n ぱん \t5.0\tbread\n",
        "\"がっき\",\"2\"\nぱん;5;\n",
        "がっき\t2\nき\t5\nけーき\t4\nヴィラ\t1\nありがとうございます\t5\nぱん\t5\n",
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(read_words(plain(texts[i])), "がつき2 ぱん5 ");
    static const char *const encodings[] = {"SHIFT_JIS", "UTF-16"};
    for (int i = 0; i < COUNT_OF(encodings); i++)
        assert_string_equal(
            read_words(encoded("読み\t級\r\nがっき\t2\r\nパン\t5\r\n", encodings[i])),
            "がつき2 ぱん5 ");
}

TEST(a_line_that_cannot_be_used_is_named)
{
    static const char *const cases[][2] = {
        {"ぱん\t5\r\n\r\nお金\t5\r\n", "list.tsv:3: \"金\" in \"お金\" is not kana"},
        {"pan\t5\n", "list.tsv:1: \"p\" in \"pan\" is not kana"},
        {"ぱん\n", "list.tsv:1: the level is missing"},
        {"ぱん\tn/a\n", "list.tsv:1: \"n/a\" is not a level"},
        {"パン屋\tぱんや\t5\n", "list.tsv:1: \"屋\" in"},
        {"ぱん\tN6\n", "list.tsv:1: \"N6\" is not a level"},
        {"ぱん\t5\nほん\tN\n", "list.tsv:2: \"N\" is not a level"},
        {"ぱん\t5\nほん\t2.5\n", "list.tsv:2: \"2.5\" is not a level"},
        {"ぱん\t5\nよみ\tlevel\n", "list.tsv:2: \"level\" is not a level"},
        {"ぱん\t5\nほ\xff\t5\n", "list.tsv:2: this line is not UTF-8"},
        {"\x82\xcf\x82\xf1\t5\n\x82\t5\n", "list.tsv:2: this line is not CP932"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(read_words(plain(cases[i][0])), cases[i][1]);
    static const char binary[] = "ぱん\t5\n\0ほん\t5\n";
    assert_contains(read_words((struct input){"list.tsv", "", binary, sizeof binary - 1}),
                    "list.tsv:2: ");
}

TEST(a_list_without_a_word_that_fits_is_refused)
{
    struct error error;
    const char *path = testing_scratch_file("short.tsv", "ぱん\t5\n");
    assert_null(
        variant_open(&registry, pool_format(&registry.pool, "myogo:words=%s", path), &error));
    assert_contains(error.message, "short.tsv: no word has 3 to 5 kana");
}

TEST(every_kana_has_its_own_number)
{
    for (int kana = 1; kana <= KANA_COUNT; kana++)
        assert_int_equal(kana_from_text(kana_text(kana)), kana);
    assert_string_equal(
        read_words(plain("ぁぃぅぇぉ\t1\nッャュョヮ\t1\nヵヶ\t1\nゐる\t1\nこゑ\t1\n")),
        "あいうえお1 つやゆよわ1 かけ1 ");
}

TEST(the_jlpt_list_has_the_known_number_of_words_of_each_length)
{
    static const int counts[] = {0, 0, 711, 2103, 2694, 939};
    struct error error;
    const struct input *input =
        inputs_load(&registry.inputs, NULL, testing_data_path("jlpt/jlpt-words.tsv"), &error);
    struct word_list list = {0};
    require_ok(input && word_list_read(&list, input, "", NULL, &error), error);
    for (int length = WORD_SHORTEST; length <= WORD_LONGEST; length++)
        assert_int_equal(
            lexicon_build(&registry.pool, &list, (struct length_range){length, length})->word_count,
            counts[length]);
    word_list_free(&list);
}

/* Writes a file in EUC-JP, to the folder where the dictionaries are then looked for. */
static void install(const char *name, const char *text)
{
    char *folder = path_folder(testing_scratch_file(name, encoded(text, "EUC-JP").content));
    setenv("MARATHON_EDICT", folder, 1);
    free(folder);
}

static void install_dictionaries(void)
{
    install("kanjidic",
            "# made up\n山 3B33 G1 J4 {peak}\n海 3324 G2 J3 {sea}\n岩 3464 G2 J2 {rock}\n"
            "湖 3850 G8 J2 {lake}\n峠 463D G8 J1 {pass}\n鰯 3073 XJ4 {a J4 fish}\n");
    install("edict", "山 [やま] /(n) peak/(P)/\n海山 [うみやま] /(n) sea and peak/(P)/\n"
                     "岩 [いわ] /(n) rock/(P)/\n湖 [みずうみ] /(n) lake/(P)/\n"
                     "峠 [とうげ] /(n) pass/(P)/\n峠 [やま] /(n) crisis/(P)/\n"
                     "鰯 [いわし] /(n) sardine/(P)/\n鰯 [さば] /(n) (uk) mackerel/(P)/\n"
                     "パン /(n) bread/(P)/\nケーキ /(n) cake/(P)/\n海 [わだつみ] /(n) sea/\n");
}

TEST(the_default_list_has_common_words_with_the_level_of_their_hardest_kanji)
{
    install_dictionaries();
    struct inputs inputs = {0};
    struct error error;
    const struct input *list = edict_word_list(&inputs, &error);
    require_ok(list, error);
    assert_string_equal(read_words(*list),
                        "いわ3 いわし1 うみやま4 さば3 とうげ1 ぱん3 みずうみ2 やま5 ");
    assert_contains(list->content, "Electronic Dictionary Research and Development");
    assert_contains(list->content, "estimates");
    /* It is built once. */
    setenv("MARATHON_EDICT", testing_scratch_path("absent"), 1);
    assert_ptr_equal(edict_word_list(&inputs, &error), list);
    inputs_free(&inputs);
}

TEST(without_edict_the_error_says_how_to_get_a_list)
{
    setenv("MARATHON_EDICT", testing_scratch_path("absent"), 1);
    struct error error;
    assert_null(variant_open(&registry, "myogo", &error));
    assert_true(error.bad_input);
    assert_contains(error.message, "apt install edict kanjidic");
    assert_contains(error.message, "words=FILE");
}

static const char *identity_of(const char *spec)
{
    struct registry fresh;
    struct recipe recipe;
    struct error error;
    registry_open(&fresh);
    struct recipe_source source = {.registry = &fresh, .kind = ENGINE_GAME};
    require_ok(recipe_resolve_text(&recipe, &registry.pool, source, spec, &error), error);
    registry_close(&fresh);
    return recipe.identity;
}

static const char *identity_with(const char *name, const char *content)
{
    return identity_of(
        pool_format(&registry.pool, "myogo:words=%s", testing_scratch_file(name, content)));
}

TEST(the_content_of_a_list_is_part_of_the_identity)
{
    assert_string_equal(identity_with("a.tsv", "さかな\t5\n"),
                        identity_with("b.tsv", "さかな\t5\n"));
    const char *before = identity_with("a.tsv", "さかな\t5\n");
    assert_string_not_equal(before, identity_with("a.tsv", "さかな\t4\n"));
    install_dictionaries();
    before = identity_of("myogo");
    install("edict", "パン /(n) bread/(P)/\n");
    assert_string_not_equal(before, identity_of("myogo"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_line_that_cannot_be_used_is_named),
        cmocka_unit_test(a_list_without_a_word_that_fits_is_refused),
        cmocka_unit_test(every_kana_has_its_own_number),
        cmocka_unit_test(the_jlpt_list_has_the_known_number_of_words_of_each_length),
        cmocka_unit_test(the_default_list_has_common_words_with_the_level_of_their_hardest_kanji),
        cmocka_unit_test(without_edict_the_error_says_how_to_get_a_list),
        cmocka_unit_test(the_content_of_a_list_is_part_of_the_identity),
    };
    registry_open(&registry);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    registry_close(&registry);
    return failures;
}
