#include "apps/distance/numeral.h"
#include "results/map/map.h"
#include "results/map/medoids.h"
#include "tests/support/testing.h"
#include "tourney/concepts/static.h"
#include "tourney/plan/builder.h"

#include <math.h>
#include <string.h>

enum { POINTS = 40 };

static double total_distance(const double *matrix, const struct medoids *medoids)
{
    double total = 0;
    for (int point = 0; point < POINTS; point++) {
        double least = INFINITY;
        for (int i = 0; i < medoids->count; i++)
            least = fmin(least, matrix[point * POINTS + medoids->items[i]]);
        total += least;
    }
    return total;
}

TEST(no_single_swap_improves_the_medoids)
{
    struct rng rng = rng_seeded(1);
    for (int wanted = 1; wanted <= 6; wanted++) {
        double matrix[POINTS * POINTS] = {0};
        for (int i = 0; i < POINTS; i++)
            for (int j = 0; j < i; j++)
                matrix[i * POINTS + j] = matrix[j * POINTS + i] = rng_unit(&rng);
        struct medoids found = medoids_find(matrix, POINTS, wanted);
        assert_int_equal(found.count, wanted);
        for (int swap = 0; swap < wanted * POINTS; swap++) {
            struct medoids other = found;
            other.items[swap / POINTS] = swap % POINTS;
            assert_true(total_distance(matrix, &other) > total_distance(matrix, &found) - 1e-6);
        }
    }
}

TEST(the_silhouette_chooses_the_number_of_clusters)
{
    static const double places[] = {0, 1, 10, 11};
    double matrix[16];
    for (int i = 0; i < 16; i++)
        matrix[i] = fabs(places[i / 4] - places[i % 4]);
    struct medoids found = medoids_find(matrix, 4, 0);
    assert_int_equal(found.count, 2);
    assert_near(found.silhouette, (9.5 / 10.5 + 8.5 / 9.5) / 2, 1e-12);
}

static struct listing listing_of(struct experiment *plan, struct recipe_source source,
                                 const char *spec)
{
    struct error error;
    struct recipe *recipe = pool_alloc(&plan->pool, 1, sizeof *recipe);
    require_ok(recipe_resolve_text(recipe, &plan->pool, source, spec, &error), error);
    return (struct listing){spec, spec, recipe};
}

static void add_self_play(struct plan_builder *builder, struct registry *registry, const char *spec)
{
    struct experiment *plan = builder->experiment;
    struct error error;
    struct recipe_source games = {registry, ENGINE_GAME};
    int row = experiment_add_variant(plan, listing_of(plan, games, spec));
    require_ok(plan_builder_add(builder, (struct match){.variant = row, .seats = 2}, &error),
               error);
}

TEST(an_experiment_of_any_size_has_a_map)
{
    static const char *const specs[] = {"mnk", "kalah", "connect4", "kalah:seeds=3"};
    struct registry registry;
    struct experiment plan;
    struct plan_builder builder;
    struct error error;
    registry_open(&registry);
    experiment_open(&plan);
    require_ok(plan_builder_open(&builder, &plan, &registry, &error), error);
    struct recipe_source algorithms = {&registry, ENGINE_ALGORITHM};
    experiment_add_agent(&plan, listing_of(&plan, algorithms, "random"));
    for (int count = 0; count <= COUNT_OF(specs); count++) {
        if (count > 0)
            add_self_play(&builder, &registry, specs[count - 1]);
        struct game_map map;
        game_map_of_experiment(&map, &plan, NULL, 0);
        assert_int_equal(map.point_count, count);
        assert_int_equal(map.cluster_count, (count + 1) / 2);
        for (int i = 0; i < count; i++) {
            const struct map_point *point = &map.points[i];
            assert_string_equal(point->name, specs[point->variant]);
            assert_true(point->x >= 0 && point->x <= 1 && point->y >= 0 && point->y <= 1);
            assert_int_equal(point->cluster, map.points[i % 2].cluster);
        }
        game_map_free(&map);
    }
    plan_builder_close(&builder);
    experiment_close(&plan);
    registry_close(&registry);
}

TEST(a_game_declares_concepts_by_name)
{
    static const char *const mistakes[][2] = {{"Line LineWn", "did you mean \"LineWin\"?"},
                                              {"NumRows", "write a count as Name=8"},
                                              {"Line=2", "write a count as Name=8"}};
    struct registry registry;
    struct error error;
    float values[MAX_STATIC_CONCEPTS];
    registry_open(&registry);
    struct variant *variant = testing_variant(&registry, "mnk");
    variant->concepts = " reachloss NumRows=9  Cell=0";
    require_ok(static_concepts_of(variant, values, &error), error);
    assert_near(values[static_concept_find("RaceEnd")], 1, 0);
    assert_near(values[static_concept_find("FillEnd")], 0, 0);
    assert_near(values[static_concept_find("NumRows")], 9, 0);
    assert_near(values[static_concept_find("Cell")], 0, 0);
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        variant->concepts = mistakes[i][0];
        assert_false(static_concepts_of(variant, values, &error));
        assert_contains(error.message, mistakes[i][1]);
    }
    variant_close(variant);
    registry_close(&registry);
}

TEST(numbers_are_read_by_their_decimal_mark)
{
    static const struct {
        const char *cell;
        char mark;
        double value; /* NaN if it is refused */
    } cases[] = {
        {"1,234", ',', 1.234},  {"1,234", '.', 1234},
        {"1,234", 0, NAN},      {"1.234.567,5", ',', 1234567.5},
        {"1,23", '.', NAN},     {"0,234", '.', NAN},
        {"1,2345", '.', NAN},   {"-1'234.5", '.', -1234.5},
        {"12,5 %", ',', 0.125}, {"1,5E-03", ',', 0.0015},
        {"1 2", '.', NAN},      {"1e999", '.', NAN},
        {"%", '.', NAN},        {"'7", 0, 7},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        bool read = numeral_read(cases[i].cell, cases[i].mark, &value);
        require(read ? value == cases[i].value : isnan(cases[i].value), "%s is misread",
                cases[i].cell);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_single_swap_improves_the_medoids),
        cmocka_unit_test(the_silhouette_chooses_the_number_of_clusters),
        cmocka_unit_test(an_experiment_of_any_size_has_a_map),
        cmocka_unit_test(a_game_declares_concepts_by_name),
        cmocka_unit_test(numbers_are_read_by_their_decimal_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
