/* The reader of text, against files that are built from known lines, and against noise. */
#include "base/lines.h"
#include "base/text.h"
#include "tests/support/testing.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static struct pool pool;
static const struct text_kind plain = {0};
static const struct text_kind table = {.second = "Windows-1252", .option = "--encoding NAME"};

/* Any notice, then the lines as "1:a|2:b|" or the error. */
static const char *read_all(const char *content, size_t size, struct text_kind kind)
{
    char *printed = NULL;
    size_t printed_size = 0;
    struct lines lines;
    struct error error;
    kind.notices = open_memstream(&printed, &printed_size);
    require(kind.notices, "no memory");
    if (!lines_from_bytes(&lines, "f", content, size, kind, &error))
        fputs(error.message, kind.notices);
    else
        for (const char *line; (line = lines_next(&lines));)
            fprintf(kind.notices, "%d:%s|", lines.number, line);
    fclose(kind.notices);
    const char *text = pool_text(&pool, printed);
    free(printed);
    lines_free(&lines);
    return text;
}

TEST(known_lines_come_back_from_any_encoding_and_line_ends)
{
    static const char *const pieces[][2] = {{"a", "a"},      {"ł", "ł"},      {"ぱ", "ぱ"},
                                            {"🂡", "🂡"},      {"£", "£"},      {"–", "–"},
                                            {"\u00a0", " "}, {"\u202f", " "}, {"\u2007", " "}};
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE",
                                            "UTF-32BE"};
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    struct rng rng = rng_seeded(1);
    for (int round = 0; round < 600; round++) {
        struct bytes text = {0};
        struct bytes expected = {0};
        bytes_printf(&text, "%sx", round % 10 ? "\ufeff" : "");
        for (int line = 1, count = 1 + round % 7; line <= count; line++) {
            bytes_printf(&expected, "%d:%s", line, line == 1 ? "x" : "");
            int length = (int)(rng_next(&rng) % 4);
            for (int i = 0; i < length; i++) {
                const char *const *piece = pieces[rng_next(&rng) % COUNT_OF(pieces)];
                bytes_printf(&text, "%s", piece[0]);
                bytes_printf(&expected, "%s", piece[1]);
            }
            bytes_printf(&text, "%s", line == count && length == 1 ? "" : ends[round % 3]);
            bytes_printf(&expected, "|");
        }
        char saved[512];
        char *from = (char *)text.data;
        char *to = saved;
        size_t room = sizeof saved;
        iconv_t converter = iconv_open(encodings[round % 5], "UTF-8");
        assert_int_equal(iconv(converter, &from, &text.size, &to, &room), 0);
        iconv_close(converter);
        assert_string_equal(read_all(saved, sizeof saved - room, table), bytes_text(&expected));
        bytes_free(&text);
        bytes_free(&expected);
    }
    assert_string_equal(read_all(BYTES("a\n\ufeffb\r\n\x1a"), plain), "1:a|2:b|");
}

TEST(a_second_encoding_is_announced_unless_the_user_named_it)
{
    assert_string_equal(read_all(BYTES("M\xb3ynek"), table),
                        "f: this is not UTF-8, so it is read as Windows-1252; name its encoding "
                        "with --encoding NAME\n1:M³ynek|");
    struct text_kind named = table;
    named.named = "windows-1250";
    assert_string_equal(read_all(BYTES("M\xb3ynek\xa0z"), named), "1:Młynek z|");
    assert_string_equal(read_all(BYTES("Młynek"), named), "1:Młynek|");
    named.named = "UTF-16LE";
    assert_string_equal(read_all(BYTES("a\0b\0"), named), "1:ab|");
    named.named = "polish";
    assert_contains(read_all(BYTES("\xb3"), named), "f: this machine knows no encoding \"polish\"");
}

TEST(what_is_no_text_is_refused_with_its_line)
{
    assert_string_equal(read_all(BYTES("a\r\nb\rc\xe9"), plain),
                        "f:3: this line is not UTF-8; save the file as UTF-8");
    assert_string_equal(read_all(BYTES("\xe9\n\x9d"), table),
                        "f:2: this line is not Windows-1252; save the file as UTF-8, or name its "
                        "encoding with --encoding NAME");
    assert_contains(read_all(BYTES("a\nb\0"), table), "f:2: this is not plain text");
    assert_contains(read_all(BYTES("\xff\xfe\n\0x"), plain), "f:2: this line is not UTF-16LE");
    assert_string_equal(read_all(BYTES("#\xe9"), (struct text_kind){.unchecked = true}),
                        "1:#\xe9|");
}

TEST(a_file_without_text_is_empty_unless_a_crash_may_have_cut_it)
{
    assert_string_equal(read_all(NULL, 0, plain), "f: the file is empty");
    assert_string_equal(read_all(BYTES("\ufeff \r\n"), table), "f: the file is empty");
    assert_string_equal(read_all(BYTES("\xff\xfe"), plain), "f: the file is empty");
    struct text_kind log = {.may_be_cut = true};
    assert_string_equal(read_all(NULL, 0, log), "");
    assert_string_equal(read_all(BYTES("a\n\0\0"), log), "1:a|");
}

TEST(noise_gives_valid_lines_or_an_error_with_a_place)
{
    static const char letters[] = "\0\0\n\r a\x1a\xff\xfe\xef\xbb\xbf\xc2\xa0\xe2\x80\xaf\x9d\xd8";
    struct rng rng = rng_seeded(2);
    int accepted = 0;
    for (int round = 0; round < 30000; round++) {
        size_t size = rng_next(&rng) % 10;
        char *noise = memory_alloc(size + !size, 1);
        for (size_t i = 0; i < size; i++)
            noise[i] = letters[rng_next(&rng) % (sizeof letters - 1)];
        struct lines lines;
        struct error error;
        struct text_kind kind = round % 2 ? table : plain;
        kind.may_be_cut = round % 3 == 0;
        bool read = lines_from_bytes(&lines, "f", noise, size, kind, &error);
        assert_true(read || (error.located && error.bad_input));
        for (const char *line; read && (line = lines_next(&lines)); accepted++) {
            assert_int_equal(text_valid_prefix(line, strlen(line)), strlen(line));
            assert_false(strpbrk(line, "\r\n") || strstr(line, "\u00a0"));
        }
        lines_free(&lines);
        free(noise);
    }
    assert_true(accepted > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_lines_come_back_from_any_encoding_and_line_ends),
        cmocka_unit_test(a_second_encoding_is_announced_unless_the_user_named_it),
        cmocka_unit_test(what_is_no_text_is_refused_with_its_line),
        cmocka_unit_test(a_file_without_text_is_empty_unless_a_crash_may_have_cut_it),
        cmocka_unit_test(noise_gives_valid_lines_or_an_error_with_a_place),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    pool_free(&pool);
    return failed;
}
