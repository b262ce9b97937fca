/* cmocka with what it needs, and what most unit tests share. Tests run from the project's root. */
#ifndef MARATHON_TESTS_SUPPORT_TESTING_H
#define MARATHON_TESTS_SUPPORT_TESTING_H

#include "engines/catalog/recipe.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A test is named for the behaviour that it shows. */
#define TEST(name) static void name(void **unused __attribute__((unused)))

/* Fails the test with a message. Unlike cmocka's own, analysers know that it does not return. */
void testing_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3)
    __attribute__((noreturn));

#define require(condition, ...) \
    ((condition) ? (void)0 : testing_fail(__FILE__, __LINE__, __VA_ARGS__))

/* `call` reports through the struct error `error`. */
#define require_ok(call, error) require(call, "%s", (error).message)

void testing_near(const char *file, int line, double actual, double expected, double tolerance);
#define assert_near(actual, expected, tolerance) \
    testing_near(__FILE__, __LINE__, actual, expected, tolerance)

void testing_contains(const char *file, int line, const char *text, const char *part);
#define assert_contains(text, part) testing_contains(__FILE__, __LINE__, text, part)

/* These fail the test if the spec does not open. */
struct variant *testing_variant(struct registry *registry, const char *spec);
struct agent *testing_agent(struct registry *registry, const char *spec,
                            const struct variant *variant);

/* The state after `moves`, in the variant's pool. */
void *testing_position(struct variant *variant, const char *moves);

/* The path of a reference file that is not ours to ship, under ../shared/data or
 * $MARATHON_TEST_DATA. Skips the test if it is absent. Valid until the next call. */
const char *testing_data_path(const char *name);

/* A path in a folder that is removed when the tests end. Valid until then. */
const char *testing_scratch_path(const char *name);

/* Writes a scratch file, and returns its path. */
const char *testing_scratch_file(const char *name, const char *content);

#endif
