#include "mpi/launch/openmpi/output_filter.h"

#include "tests/support/testing.h"

#include <string.h>

#define RULE "------------------------------------------------------------\n"

/* In pieces of every size, since a pipe may cut the text anywhere. */
static void assert_sifted(const char *text, size_t size, const char *expected)
{
    for (size_t piece = 1; piece <= size; piece++) {
        struct output_filter output_filter = {0};
        struct bytes out = {0};
        for (size_t at = 0; at < size; at += piece)
            output_filter_put(&output_filter, text + at, size - at < piece ? size - at : piece,
                              &out);
        output_filter_close(&output_filter, &out);
        assert_string_equal(bytes_text(&out), expected);
        bytes_free(&out);
    }
}

static void reports_of_a_lost_rank_are_dropped(void **state)
{
    (void)state;
    const char text[] = "engine: ready\n"
                        "[lab1:00000] *** An error occurred in Socket closed\n" RULE
                        "prterun noticed that process rank 0 with PID 12 on node lab1 exited on\n"
                        "signal 9 (Killed).\n" RULE "\0engine: bye\n";
    assert_sifted(text, sizeof text - 1, "engine: ready\nengine: bye\n");
}

static void other_reports_and_an_open_line_pass(void **state)
{
    (void)state;
    const char *text = RULE "There are not enough slots\n" RULE RULE "Second report\n" RULE
                            "[lab1:00000] *** An error occurred in MPI_Init\nno line end";
    assert_sifted(text, strlen(text), text);
}

static void a_report_that_passes_keeps_its_last_rule(void **state)
{
    (void)state;
    const char *text = RULE "Kept\n" RULE RULE "A daemon failed to report back\n" RULE;
    assert_sifted(text, strlen(text), RULE "Kept\n" RULE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_of_a_lost_rank_are_dropped),
        cmocka_unit_test(other_reports_and_an_open_line_pass),
        cmocka_unit_test(a_report_that_passes_keeps_its_last_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
