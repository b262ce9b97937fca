#include "tests/support/testing.h"

#include "base/file.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void testing_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void testing_near(const char *file, int line, double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        testing_fail(file, line, "%.12g is not within %g of %.12g", actual, tolerance, expected);
}

void testing_contains(const char *file, int line, const char *text, const char *part)
{
    if (!strstr(text, part))
        testing_fail(file, line, "\"%s\" does not contain \"%s\"", text, part);
}

struct variant *testing_variant(struct registry *registry, const char *spec)
{
    struct error error;
    struct variant *variant = variant_open(registry, spec, &error);
    require_ok(variant, error);
    return variant;
}

struct agent *testing_agent(struct registry *registry, const char *spec,
                            const struct variant *variant)
{
    struct error error;
    struct agent *agent = agent_open(registry, spec, variant, &error);
    require_ok(agent, error);
    return agent;
}

void *testing_position(struct variant *variant, const char *moves)
{
    struct error error;
    void *state = variant_new_state(variant, &variant->pool);
    require_ok(variant_apply_text(variant, state, moves, &error), error);
    return state;
}

const char *testing_data_path(const char *name)
{
    static char path[PATH_MAX];
    const char *folder = getenv("MARATHON_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared/data", name);
    if (!file_exists(path)) {
        print_message("skipped: %s is absent\n", path);
        skip();
    }
    return path;
}

static char scratch_folder[] = "/tmp/marathon-unit-XXXXXX";
static struct pool scratch_paths;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    pool_free(&scratch_paths);
}

const char *testing_scratch_path(const char *name)
{
    if (!scratch_paths.newest) {
        require(mkdtemp(scratch_folder), "cannot make a scratch folder");
        atexit(remove_scratch);
    }
    return pool_format(&scratch_paths, "%s/%s", scratch_folder, name);
}

const char *testing_scratch_file(const char *name, const char *content)
{
    const char *path = testing_scratch_path(name);
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    fputs(content, file);
    fclose(file);
    return path;
}
