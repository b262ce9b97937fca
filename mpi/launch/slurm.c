#include "mpi/launch/slurm.h"

#include "base/embed.h"
#include "base/file.h"
#include "base/lines.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

EMBED_TEXT(job_script, "jobs/job.sbatch");

static bool check_option(const char *option, struct error *error)
{
    if (strpbrk(option, "\r\n"))
        return error_set(error, "an option for sbatch cannot hold a line break");
    if (strcmp(option, ":") == 0)
        return error_set(error, "Marathon does not run as a heterogeneous job; leave out \":\" and "
                                "ask for all the CPUs at once, on nodes of any size");
    if (strncmp(option, "-a", 2) == 0 || strncmp(option, "--array", 7) == 0)
        return error_set(error, "the tasks of an array would all write one file; use "
                                "jobs/array.sh, which gives each a shard");
    return true;
}

/* sbatch reads its own lines by other rules than the shell: a backslash escapes in any quotes. */
static void put_option(struct bytes *script, const char *option)
{
    const char *quote = !option[0] || strpbrk(option, " \t\v\f\\\"'#") ? "\"" : "";
    bytes_printf(script, "%s%s", option[0] == '-' ? "\n#SBATCH " : " ", quote);
    for (; *option; option++)
        bytes_printf(script, "%s%c", strchr("\\\"", *option) ? "\\" : "", *option);
    bytes_printf(script, "%s", quote);
}

static void put_settings(struct bytes *script, const struct words *arguments)
{
    char *folder = get_current_dir_name();
    char *program = path_of_program();
    bytes_printf(script, "cd ");
    bytes_put_quoted(script, folder ? folder : ".");
    bytes_printf(script, " || exit\nMARATHON=");
    bytes_put_quoted(script, program);
    bytes_printf(script, "\nset --");
    for (int i = 0; i < arguments->count; i++) {
        bytes_printf(script, " ");
        bytes_put_quoted(script, arguments->items[i]);
    }
    bytes_printf(script, "\n");
    free(program);
    free(folder);
}

static bool check_syntax(const char *path, const char *text, struct error *error)
{
    const char *words[] = {"bash", "-O", "extglob", "-n", "-c", text, path, NULL};
    int status = 0;
    pid_t bash = process_start((struct process_setup){words, .errors = STDERR_FILENO}, error);
    return bash > 0 && process_wait(bash, INFINITY, &status) &&
           (status == 0 || error_set(error, "bash cannot read %s, so no job is submitted", path));
}

/* It comes before the script's first command, so that sbatch reads any #SBATCH lines at its top. */
static bool put_setup(struct bytes *script, const char *path, struct error *error)
{
    struct lines lines;
    size_t start = script->size;
    bool is_read = lines_from_file(&lines, path, (struct text_kind){.unchecked = true}, error);
    for (const char *line; is_read && (line = lines_next(&lines));)
        bytes_printf(script, "%s\n", line);
    lines_free(&lines);
    is_read = is_read && check_syntax(path, bytes_text(script) + start, error);
    bytes_printf(script, "\nset +e # the script looks at exit codes itself\n");
    return is_read;
}

bool slurm_write_script(const struct slurm_job *job, struct bytes *script, struct error *error)
{
    /* The script's first blank line ends its options, and the settings go before its first command.
     */
    const char *end_of_options = strstr(job_script, "\n\n");
    const char *first_command = strstr(end_of_options, "set -u\n");
    bytes_put(script, job_script, (size_t)(end_of_options - job_script));
    for (int i = 0; i < job->options.count; i++) {
        if (!check_option(job->options.items[i], error))
            return false;
        put_option(script, job->options.items[i]);
    }
    bytes_put(script, end_of_options, (size_t)(first_command - end_of_options));
    if (job->setup && !put_setup(script, job->setup, error))
        return false;
    put_settings(script, &job->arguments);
    bytes_printf(script, "%s", first_command);
    return true;
}

static bool run_with_input(const struct words *words, const struct bytes *input, int *status,
                           struct error *error)
{
    int file = memfd_create("script", MFD_CLOEXEC);
    struct process_setup setup = {words->items, .input = file, .output = STDOUT_FILENO,
                                  .errors = STDERR_FILENO};
    pid_t child = -1;
    if (file_write_all(file, input->data, input->size) && lseek(file, 0, SEEK_SET) == 0)
        child = process_start(setup, error);
    else
        error_fail(error, "cannot start sbatch: %s", strerror(errno));
    close(file);
    return child > 0 && process_wait(child, INFINITY, status);
}

bool slurm_submit(const struct slurm_job *job, const struct bytes *script, struct error *error)
{
    /* The options are given again, since SBATCH_ variables override those in a script. */
    struct words words = {0};
    words_add(&words, "sbatch");
    for (int i = 0; i < job->options.count; i++)
        words_add(&words, "%s", job->options.items[i]);
    int status = 0;
    bool has_run = run_with_input(&words, script, &status, error);
    words_free(&words);
    if (!has_run)
        return error_append(error, "; submit on a cluster's login node, or print the script with "
                                   "--dry-run");
    if (status == 0)
        return true;
    char *ending = process_describe_end(status);
    error_fail(error, "sbatch %s", ending);
    free(ending);
    return false;
}
