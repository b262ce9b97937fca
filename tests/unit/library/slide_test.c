#include "tests/support/scene.h"

static int distance_of(const struct variant *variant, const void *state)
{
    return variant->steps.distance(variant->rules, state);
}

/* The tiles of a scene, as the page would show them. */
static void read_tiles(const struct scene *scene, int tiles[64])
{
    struct piece pieces[64] = {{0}};
    scene->variant->steps.pieces(scene->variant->rules, scene->state, pieces);
    for (int cell = 0; cell < 64; cell++)
        tiles[cell] = (int)strtol(pieces[cell].glyph, NULL, 10);
}

/* The tiles of a line, less its longest rising run. */
static int naive_conflicts(const int *line, int count)
{
    int runs[8], longest = 0;
    for (int i = 0; i < count; i++) {
        runs[i] = 1;
        for (int j = 0; j < i; j++)
            if (line[j] < line[i] && runs[j] >= runs[i])
                runs[i] = runs[j] + 1;
        longest = runs[i] > longest ? runs[i] : longest;
    }
    return count - longest;
}

static int naive_distance(const int *tiles, int width, int height)
{
    int lines[16][8], counts[16] = {0}, distance = 0;
    for (int cell = 0; cell < width * height; cell++) {
        int tile = tiles[cell], row = cell / width, column = cell % width;
        if (!tile)
            continue;
        distance += abs(tile / width - row) + abs(tile % width - column);
        if (tile / width == row)
            lines[row][counts[row]++] = tile;
        if (tile % width == column)
            lines[8 + column][counts[8 + column]++] = tile;
    }
    for (int line = 0; line < 16; line++)
        distance += 2 * naive_conflicts(lines[line], counts[line]);
    return distance;
}

static void check_random_walk(int width, int height, struct rng *rng)
{
    static const char *const ways[] = {"down", "left", "right", "up"};
    char spec[64];
    snprintf(spec, sizeof spec, "slide:width=%d,height=%d,scramble=1", width, height);
    struct scene *scene = scene_open(spec, "right");
    int tiles[64] = {1, 0}, shown[64], blank = 1;
    for (int cell = 2; cell < width * height; cell++)
        tiles[cell] = cell;
    for (int step = 0; step < 400 && naive_distance(tiles, width, height); step++) {
        int way = (int)rng_below(rng, 4);
        int row = blank / width + (way == 0) - (way == 3);
        int column = blank % width + (way == 2) - (way == 1);
        bool inside = row >= 0 && row < height && column >= 0 && column < width;
        assert_int_equal(strstr(scene_moves(scene), ways[way]) != NULL, inside);
        if (!inside)
            continue;
        scene_play(scene, ways[way]);
        tiles[blank] = tiles[row * width + column];
        tiles[blank = row * width + column] = 0;
        read_tiles(scene, shown);
        assert_memory_equal(shown, tiles, sizeof tiles);
        assert_int_equal(distance_of(scene->variant, scene->state),
                         naive_distance(tiles, width, height));
    }
    assert_int_equal(scene_player(scene) == PLAYER_NONE, !naive_distance(tiles, width, height));
    scene_close(scene);
}

TEST(slide_agrees_with_a_naive_puzzle_at_every_size)
{
    struct rng rng = rng_seeded(1);
    for (int i = 0; i < 3 * 49; i++)
        check_random_walk(2 + i % 7, 2 + i / 7 % 7, &rng);
}

TEST(exactly_half_of_all_arrangements_are_accepted)
{
    struct registry registry;
    registry_open(&registry);
    int accepted = 0;
    for (int number = 0; number < 720; number++) {
        char spec[] = "slide:height=2,tiles=0 1 2 3 4 5", *tiles = strchr(spec, '0');
        for (int i = 5, rest = number; i > 0; rest /= i + 1, i--) {
            char tile = tiles[2 * i];
            tiles[2 * i] = tiles[2 * (rest % (i + 1))];
            tiles[2 * (rest % (i + 1))] = tile;
        }
        struct error error;
        struct variant *variant = variant_open(&registry, spec, &error);
        accepted += variant != NULL;
        variant_close(variant);
    }
    assert_int_equal(accepted, 360);
    registry_close(&registry);
}

/* Korf's instances are all solvable, and his lengths are the least. */
TEST(the_distance_never_exceeds_korfs_lengths)
{
    FILE *file = fopen(testing_data_path("positions/korf100.csv"), "r");
    require(file, "korf100.csv does not open");
    char line[128], spec[160];
    int count = 0;
    while (fgets(line, sizeof line, file)) {
        char *tiles = strchr(line, ',') + 1, *length = strrchr(line, ',') + 1;
        if (line[0] == 'i')
            continue;
        snprintf(spec, sizeof spec, "slide:width=4,height=4,tiles=%.*s", (int)(length - 1 - tiles),
                 tiles);
        struct scene *scene = scene_open(spec, "");
        int spare = (int)strtol(length, NULL, 10) - distance_of(scene->variant, scene->state);
        assert_true(spare >= 0 && spare % 2 == 0);
        scene_close(scene);
        count++;
    }
    fclose(file);
    assert_int_equal(count, 100);
}

TEST(a_move_is_a_way_its_letter_or_a_tile)
{
    struct scene *scene = scene_open("slide:tiles=1 4 2 3 7 5 6 0 8", "");
    assert_false(scene->variant->has_chance);
    assert_string_equal(scene_picture(scene), "  1  4  2\n"
                                              "  3  7  5\n"
                                              "  6  .  8\n");
    assert_string_equal(scene_moves(scene), "left right up");
    scene_play(scene, "up U 1");
    scene_check_end(scene, 1, (struct ending){END_FAMILY_PATTERN, 1});
    scene_close(scene);
}

TEST(a_scramble_never_turns_back_or_ends_solved)
{
    struct scene *scene = scene_open("slide:width=2,height=2,scramble=12", "right");
    assert_string_equal(scene_moves(scene), "down");
    scene_play(scene, "down left up right down left up right down left up");
    assert_contains(scene_picture(scene), "  .  1\n"
                                          "  2  3\n");
    assert_int_equal(scene_player(scene), PLAYER_CHANCE);
    scene_play(scene, "right");
    assert_int_equal(scene_player(scene), 0);
    assert_string_equal(scene_moves(scene), "down left");
    scene_close(scene);
}

TEST(bad_tiles_are_refused_with_the_cause)
{
    spec_check_refused("slide:tiles=0 2 1 3 4 5 6 7 8", "unsolvable");
    spec_check_refused("slide:tiles=0 1 2 3", "4 numbers, but a board of 3 by 3");
    spec_check_refused("slide:tiles=0 1 2 3 4 5 6 7 7", "7 twice");
    spec_check_refused("slide:tiles=1 2 3 4 5 6 7 8 9",
                       "\"9\"; a tile is a whole number from 0 to 8");
    spec_check_refused("slide:tiles=0 1 2 3 4 5 6 7 x", "\"x\"");
    spec_check_refused("slide:tiles=0 1 '2", "tiles: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slide_agrees_with_a_naive_puzzle_at_every_size),
        cmocka_unit_test(exactly_half_of_all_arrangements_are_accepted),
        cmocka_unit_test(the_distance_never_exceeds_korfs_lengths),
        cmocka_unit_test(a_move_is_a_way_its_letter_or_a_tile),
        cmocka_unit_test(a_scramble_never_turns_back_or_ends_solved),
        cmocka_unit_test(bad_tiles_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
