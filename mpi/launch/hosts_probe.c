#include "mpi/launch/hosts.h"
#include "results/store/lock.h"

#include "base/awake_clock.h"
#include "base/process.h"
#include "base/signals.h"
#include "mpi/link/network.h"
#include "mpi/link/setup.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SILENCE_LIMIT = 3,
    RETURN_LIMIT = 5, /* each costs the trials that are under way */
    HOSTS_AT_A_TIME = 64,
    SHELL_CANNOT_RUN = 126, /* and 127, for a program that is not found */
    SSH_CANNOT_CONNECT = 255,
};

static const double seconds_to_answer = 15;

#define ANSWER_MARK "marathon-host "

const char *hosts_agent(void)
{
    static const char *const names[] = {"MARATHON_SSH", "OMPI_MCA_plm_rsh_agent",
                                        "PRTE_MCA_plm_ssh_agent"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *agent = getenv(names[i]);
        if (agent && agent[strspn(agent, " ")])
            return agent;
    }
    return "ssh -oBatchMode=yes -oConnectTimeout=10";
}

void hosts_print_answer(const struct registry *registry, FILE *out)
{
    char name[LOCK_HOST_SIZE] = "";
    char *build = build_describe(registry);
    gethostname(name, sizeof name - 1);
    struct ssh_ends ends = network_ssh_ends();
    fprintf(out, ANSWER_MARK "%d %s %s %s\n", host_cores(), name, ends.client, build);
    free(build);
}

enum answer { ANSWER_READY, ANSWER_NONE, ANSWER_UNFIT };

struct probe {
    pid_t process; /* 0 for this machine, -1 if none was started */
    int output;
    enum answer answer;
    struct error problem;
};

static void probe_start(struct probe *probe, const struct host *host,
                        const struct registry *registry)
{
    *probe = (struct probe){.output = memfd_create("answer", MFD_CLOEXEC)};
    if (host->is_barred) {
        probe->process = -1;
        return;
    }
    if (host_is_local(host)) {
        FILE *answer = fdopen(dup(probe->output), "w");
        if (answer) {
            hosts_print_answer(registry, answer);
            fclose(answer);
        }
        return;
    }
    struct words words = {0};
    words_split(&words, hosts_agent());
    words_add(&words, "%s", host->name);
    words_add_quoted(&words, host->program);
    words_split(&words, "rank --answer");
    probe->process = process_start((struct process_setup){.words = words.items,
                                                          .output = probe->output,
                                                          .errors = probe->output},
                                   &probe->problem);
    words_free(&words);
}

static const char *last_line(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && strchr(" \r\n", text[length - 1]))
        text[--length] = '\0';
    const char *line = strrchr(text, '\n');
    return line ? line + 1 : text;
}

static enum answer read_answer(struct hosts *hosts, struct host *host, char *answer,
                               const char *build, struct error *problem)
{
    char *rest = NULL;
    int cores = (int)strtol(answer + strlen(ANSWER_MARK), &rest, 10);
    const char *name = strsep(&rest, " ") ? strsep(&rest, " ") : NULL;
    const char *address = strsep(&rest, " ");
    const char *theirs = rest ? strsep(&rest, "\r\n") : "another version";
    if (!name || !address || strcmp(theirs, build) != 0) {
        error_set(problem, "%s has %s at %s, not %s; install this version there", host->name,
                  theirs, host->program, build);
        return ANSWER_UNFIT;
    }
    host->own_name = pool_text(&hosts->pool, name);
    host->our_address = pool_text(&hosts->pool, address);
    host->workers = host->workers ? host->workers : cores;
    return ANSWER_READY;
}

static enum answer explain(const struct host *host, int status, const char *said,
                           struct error *problem)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : SSH_CANNOT_CONNECT;
    if (code == SSH_CANNOT_CONNECT) {
        error_set(problem, "%s does not answer%s%s", host->name, *said ? ": " : "", said);
        return ANSWER_NONE;
    }
    if (code >= SHELL_CANNOT_RUN)
        error_set(problem,
                  "%s cannot run %s (%s); install Marathon at that path, or give its "
                  "place with program=/PATH",
                  host->name, host->program, said);
    else
        error_set(problem,
                  "%s has another version of Marathon at %s, or none (it said: %s); "
                  "install this version there",
                  host->name, host->program, said);
    return ANSWER_UNFIT;
}

static void probe_finish(struct probe *probe, struct hosts *hosts, struct host *host,
                         const char *build, double deadline)
{
    int status = 0;
    while (probe->process > 0 && !process_wait(probe->process, 0.1, &status)) {
        if (clock_now() > deadline || signals_caught()) {
            status = process_kill(probe->process);
            break;
        }
    }
    /* The end of the output, since a login may print anything first. */
    char said[2048] = "";
    off_t size = lseek(probe->output, 0, SEEK_END);
    off_t room = sizeof said - 1;
    if (pread(probe->output, said, (size_t)room, size > room ? size - room : 0) < 0)
        said[0] = '\0';
    close(probe->output);
    char *answer = strstr(said, ANSWER_MARK);
    if (probe->process < 0)
        probe->answer = ANSWER_NONE;
    else if (answer)
        probe->answer = read_answer(hosts, host, answer, build, &probe->problem);
    else
        probe->answer = explain(host, status, last_line(said), &probe->problem);
}

/* Release the result with free(). */
static struct probe *probe_all(struct hosts *hosts, const struct registry *registry)
{
    struct probe *probes = memory_alloc(hosts->count, sizeof *probes);
    char *build = build_describe(registry);
    struct descendants descendants;
    descendants_open(&descendants);
    for (int first = 0; first < hosts->count; first += HOSTS_AT_A_TIME) {
        int limit = first + HOSTS_AT_A_TIME < hosts->count ? first + HOSTS_AT_A_TIME : hosts->count;
        for (int i = first; i < limit; i++)
            probe_start(&probes[i], &hosts->items[i], registry);
        double deadline = clock_now() + seconds_to_answer;
        for (int i = first; i < limit; i++)
            probe_finish(&probes[i], hosts, &hosts->items[i], build, deadline);
    }
    descendants_close(&descendants);
    free(build);
    return probes;
}

static void leave_out(struct hosts *hosts, struct host *host, const char *cause, FILE *notices)
{
    if (!host->is_lost && !signals_caught())
        fprintf(notices, "%s:%d: %s; going on without it\n", hosts->path, host->line, cause);
    host->is_lost = true;
}

/* A line for each host with that answer, so that all can be mended at once. */
static bool list_problems(const struct hosts *hosts, const struct probe *probes, enum answer answer,
                          struct error *error)
{
    bool is_first = true;
    for (int i = 0; i < hosts->count; i++) {
        if (probes[i].answer != answer)
            continue;
        struct error problem = probes[i].problem;
        error_locate(&problem, hosts->path, hosts->items[i].line);
        if (is_first)
            *error = problem;
        else
            error_append(error, "\n%s", problem.message);
        is_first = false;
    }
    return false;
}

bool hosts_check(struct hosts *hosts, const struct registry *registry, FILE *notices,
                 struct error *error)
{
    struct probe *probes = probe_all(hosts, registry);
    int counts[ANSWER_UNFIT + 1] = {0};
    for (int i = 0; i < hosts->count; i++)
        counts[probes[i].answer]++;
    bool is_fit = true;
    if (counts[ANSWER_UNFIT] > 0)
        is_fit = list_problems(hosts, probes, ANSWER_UNFIT, error);
    else if (counts[ANSWER_READY] == 0 && !signals_caught())
        is_fit = list_problems(hosts, probes, ANSWER_NONE, error);
    for (int i = 0; is_fit && i < hosts->count; i++)
        if (probes[i].answer != ANSWER_READY)
            leave_out(hosts, &hosts->items[i], probes[i].problem.message, notices);
    free(probes);
    return is_fit;
}

void hosts_review(struct hosts *hosts, const struct registry *registry, const char *silent_host,
                  FILE *notices)
{
    struct probe *probes = probe_all(hosts, registry);
    for (int i = 0; i < hosts->count; i++) {
        struct host *host = &hosts->items[i];
        struct error *problem = &probes[i].problem;
        host->silences += *silent_host && strcmp(host->own_name, silent_host) == 0;
        bool is_ready = probes[i].answer == ANSWER_READY;
        bool is_unusable = host->silences >= SILENCE_LIMIT || (is_ready && host->has_refused_mpi);
        host->has_refused_mpi = false;
        if (host->silences >= SILENCE_LIMIT)
            error_fail(problem, "workers on %s keep falling silent", host->name);
        else if (is_unusable)
            error_fail(problem,
                       "Open MPI does not start on %s; it needs the version and path that it has "
                       "here, and no firewall between the two",
                       host->name);
        if (!is_ready || is_unusable) {
            leave_out(hosts, host, problem->message, notices);
            host->is_barred = host->is_barred || is_unusable || host->returns >= RETURN_LIMIT;
        } else if (host->is_lost) {
            fprintf(notices, "%s:%d: %s is back\n", hosts->path, host->line, host->name);
            host->is_lost = false;
            host->returns++;
        }
    }
    free(probes);
}

bool hosts_are_awaited(const struct hosts *hosts)
{
    for (int i = 0; i < hosts->count; i++)
        if (hosts->items[i].is_lost && !hosts->items[i].is_barred)
            return true;
    return false;
}

bool hosts_have_returned(const struct hosts *hosts, const struct registry *registry)
{
    struct hosts lost = {.items = memory_alloc(hosts->count, sizeof *lost.items)};
    for (int i = 0; i < hosts->count; i++)
        if (hosts->items[i].is_lost)
            lost.items[lost.count++] = hosts->items[i];
    struct probe *probes = probe_all(&lost, registry);
    bool is_any_ready = false;
    for (int i = 0; i < lost.count; i++)
        is_any_ready = is_any_ready || probes[i].answer == ANSWER_READY;
    free(probes);
    hosts_free(&lost);
    return is_any_ready;
}
