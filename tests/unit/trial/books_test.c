#include "base/unpack.h"
#include "tests/support/testing.h"
#include "tourney/play/openings.h"

#include <libdeflate.h>
#include <string.h>

static struct registry registry;

/* The openings of a book with | after each, or else the error. */
static const char *read_all(const char *game, struct input file, int plies)
{
    static struct bytes text;
    struct variant *variant = testing_variant(&registry, game);
    struct openings openings = {.book.plies = plies};
    struct move_list moves = {0};
    void *state = testing_position(variant, "");
    struct error error;
    bool good = openings_read(&openings, &file, &error);
    text.size = 0;
    for (int i = 0; good && i < openings.count; i++) {
        good = openings_draw(&openings, variant, (struct opening_choice){i}, state, &moves, &error);
        move_list_print(&moves, variant, state, &text);
        bytes_put(&text, "|", 1);
    }
    if (!good) {
        assert_true(error.bad_input && error.located);
        text.size = 0;
        bytes_printf(&text, "%s", error.message);
    }
    move_list_free(&moves);
    openings_free(&openings);
    variant_close(variant);
    return bytes_text(&text);
}

#define KINGS "4k3/8/8/8/8/8/4P3/4K3 w - -"

static const struct {
    const char *game, *name, *content;
    int plies;
    const char *wanted;
} books[] = {
    {"chess", "b", KINGS "\n" KINGS " 3 9;\n" KINGS " bm e4; fmvn 7; c0 \"x\";", 0,
     "[" KINGS " 0 1]|[" KINGS " 3 9]|[" KINGS " 0 7]|"},
    {"chess", "b", KINGS " 0 1 moves e2e4 Kd8\n[" KINGS "] e3 Kd8\nd4 d5", 1,
     "[" KINGS " 0 1] e2e4|[" KINGS " 0 1] e2e3|d2d4|"},
    {"chess", "b.pgn", "1. e4 e5 2. Nf3\n1.d4 1...d5\n1. c4 1. ... c5", 0,
     "e2e4 e7e5 g1f3|d2d4 d7d5|c2c4 c7c5|"},
    {"chess", "b.txt", "[Event \"a \"b\" c\"]\n\n1. e4{x}e5$1(1...c5)2.Nf3 *\n[Event \"\"]\n*", 0,
     "e2e4 e7e5 g1f3||"},
    {"chess", "b.pgn", "1. e4 e5 2. Zz9 *", 2, "e2e4 e7e5|"},
    {"chess", "b.pgn", "1. e4 *\n\n1. e4 -- *", 0, "b.pgn:3: on chess, move 2: \"--\" is not"},
    {"chess", "b.pgn", "\n1. e4 {a\n[Event \"\"]\n1. d4 {}", 0, "b.pgn:2: the comment that"},
    {"chess", "b.pgn", "1. e4\n(1. d4\n[Event \"\"]", 0, "b.pgn:2: the variation that"},
    {"chess", "b.pgn", "1. e4 )", 0, "b.pgn:1: this ) closes nothing"},
    {"chess", "b.pgn", "[FEN x]", 0, "b.pgn:1: a tag must be"},
    {"chess", "b", "\n4k3/8/8/8/8/8/8/4K3 w - -", 0, "b:2: the game is over in this position"},
    {"chess", "b", "\x28\xb5\x2f\xfd", 0, "compressed by zstd"},
    {"hex", "b.pgn", "1. e4 *", 0, "a PGN book is for chess"},
    {"connect4", "b", "1 2 3\n4", 2, "1 2|4|"},
    {"go:size=3", "b",
     "(;SZ[3];B[aa](;W[];B[tt]C[)])(;W[bb]))x(\n;SiZe[3]AB[aa:ba]\n[cc]AE[aa]HA[2])", 2,
     "a3 pass|[.X./.../..X w]|"},
    {"go:size=3", "b.sgf", "A title\n(;SZ[3];W[bb];W[aa])", 0, "[.../.../... w] b2 pass a3|"},
    {"go", "b", "(;B[ia];W[ss])", 0, "j19 t1|"},
    {"go:size=9", "b", "\n(;B[aa])", 0, "b:2: this opening is for go:size=19"},
    {"go:size=3", "b", "(;SZ[3]\n;B[dd])", 0, "b:1: this game has a stone off its board"},
    {"go:size=3", "b", "(;SZ[3];B[aa]\n;AW[bb])", 0, "b:2: AW[bb] changes the board"},
    {"go", "b", "(;GM[11])", 0, "is not Go"},
    {"go", "b", "(;SZ[9:7])", 0, "no square board"},
    {"go", "b", "(;\nC[a\\]\n)", 0, "b:2: the value that"},
};

TEST(each_format_gives_its_openings_or_the_line_at_fault)
{
    for (int i = 0; i < COUNT_OF(books); i++) {
        struct input file = {books[i].name, "", books[i].content, strlen(books[i].content)};
        const char *text = read_all(books[i].game, file, books[i].plies);
        if (strchr(books[i].wanted, '|'))
            assert_string_equal(text, books[i].wanted);
        else
            assert_contains(text, books[i].wanted);
    }
}

TEST(a_damaged_book_is_read_or_refused_with_a_place)
{
    static const char letters[] = "[](){};:\\\"\n/ .-*$%019abtBWAS\xff";
    struct rng rng = rng_seeded(1);
    for (int i = 0; i < 4000; i++) {
        int row = i % COUNT_OF(books);
        char content[200];
        uint32_t size = (uint32_t)snprintf(content, sizeof content, "%s", books[row].content);
        for (uint32_t left = 1 + rng_below(&rng, 4); left > 0; left--)
            content[rng_below(&rng, size)] = letters[rng_below(&rng, sizeof letters - 1)];
        size -= i % 3 ? 0 : rng_below(&rng, size);
        read_all(books[row].game, (struct input){books[row].name, "", content, size}, i % 4);
    }
}

/* A zip archive of one stored file, "b", that holds "e4\n". */
static const char zip[] =
    "PK\3\4\x14\0\0\0\0\0\0\0!\0CRC!\3\0\0\0\3\0\0\0\1\0\0\0be4\n"
    "PK\1\2\x14\3\x14\0\0\0\0\0\0\0!\0CRC!\3\0\0\0\3\0\0\0\1\0\0\0\0\0\0\0\0\0"
    "\0\0\0\0\0\0\0\0b"
    "PK\5\6\0\0\0\0\1\0\1\0/\0\0\0\"\0\0\0\0\0";

static void check_damage(const uint8_t *whole, size_t size)
{
    for (size_t i = 0; i <= 3 * size; i++) {
        uint8_t copy[sizeof zip];
        memcpy(copy, whole, size);
        copy[i % size] ^= i < size ? 1 : i < 2 * size ? 0x10 : 0;
        size_t left = i < 2 * size ? size : i - 2 * size;
        struct bytes out = {0};
        if (unpack_is_needed(copy, left) && unpack(copy, left, &out, &(struct error){0}))
            assert_string_equal(bytes_text(&out), "e4\n");
        else
            assert_true(i < 3 * size);
        bytes_free(&out);
    }
}

TEST(damage_to_a_compressed_file_never_changes_its_text)
{
    uint8_t packed[sizeof zip];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    check_damage(packed, libdeflate_gzip_compress(compressor, "e4\n", 3, packed, sizeof packed));
    libdeflate_free_compressor(compressor);
    memcpy(packed, zip, sizeof zip);
    uint32_t checksum = libdeflate_crc32(0, "e4\n", 3);
    for (uint8_t *at; (at = memmem(packed, sizeof packed, "CRC!", 4));)
        memcpy(at, &checksum, 4);
    check_damage(packed, sizeof zip - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_gives_its_openings_or_the_line_at_fault),
        cmocka_unit_test(a_damaged_book_is_read_or_refused_with_a_place),
        cmocka_unit_test(damage_to_a_compressed_file_never_changes_its_text),
    };
    registry_open(&registry);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    registry_close(&registry);
    return failed;
}
