#include "mpi/launch/hosts.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/text.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_WORKERS_ON_A_HOST = 4096 };

#define BLANKS " \t"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_@"

static bool read_slots(struct host *host, const char *text, struct error *error)
{
    int64_t slots = 0;
    if (!text_to_integer(text, &slots) || slots < 1 || slots > MOST_WORKERS_ON_A_HOST)
        return error_set(error, "slots must be a whole number from 1 to %d, not \"%s\"",
                         MOST_WORKERS_ON_A_HOST, text);
    host->workers = (int)slots;
    return true;
}

static bool read_setting(struct host *host, const char *word, struct error *error)
{
    if (strncasecmp(word, "slots=", 6) == 0)
        return read_slots(host, word + 6, error);
    if (word[0] >= '0' && word[0] <= '9')
        return read_slots(host, word, error);
    if (strncasecmp(word, "program=", 8) == 0 && word[8] == '/') {
        host->program = word + 8;
        return true;
    }
    if (strncasecmp(word, "max_slots=", 10) == 0 || strncasecmp(word, "max-slots=", 10) == 0)
        return true; /* Open MPI's own host files have it */
    return error_set(error, "expected slots=N or program=/PATH after the host, found \"%s\"", word);
}

static bool add_host(struct hosts *hosts, struct host host, struct error *error)
{
    if (host.name[0] == '-' || !host.name[0] || host.name[strspn(host.name, NAME_LETTERS)])
        return error_set(error,
                         "\"%s\" is not a host name; write one name or IPv4 address on each line",
                         host.name);
    for (int i = 0; i < hosts->count; i++) {
        struct host *known = &hosts->items[i];
        if (strcmp(known->name, host.name) == 0) {
            /* As in the node files of batch systems, each bare repeat is one more slot. */
            known->workers =
                (known->workers ? known->workers : 1) + (host.workers ? host.workers : 1);
            return true;
        }
    }
    hosts->items = memory_extend(hosts->items, hosts->count, sizeof host);
    hosts->items[hosts->count++] = host;
    return true;
}

/* "slots = 4" becomes "slots=4". */
static void close_up_settings(char *line)
{
    char *end = line;
    for (const char *at = line; *at; at++) {
        bool is_padding = strchr(BLANKS, *at) &&
                          (at[strspn(at, BLANKS)] == '=' || (end > line && end[-1] == '='));
        if (!is_padding)
            *end++ = *at;
    }
    *end = '\0';
}

static bool read_line(struct hosts *hosts, char *line, struct host host, struct error *error)
{
    char *rest = NULL;
    line[strcspn(line, "#")] = '\0';
    close_up_settings(line);
    char *name = strtok_r(line, BLANKS, &rest);
    if (!name)
        return true;
    char *colon = strchr(name, ':');
    if (colon && !read_slots(&host, colon + 1, error))
        return false;
    if (colon)
        *colon = '\0';
    host.name = name;
    for (const char *word; (word = strtok_r(NULL, BLANKS, &rest));)
        if (!read_setting(&host, word, error))
            return false;
    return add_host(hosts, host, error);
}

bool hosts_read(struct hosts *hosts, const char *path, struct error *error)
{
    *hosts = (struct hosts){.path = path};
    char *program = path_of_program();
    struct host host = {
        .program = pool_text(&hosts->pool, program), .own_name = "", .our_address = ""};
    free(program);
    struct lines lines;
    bool read = lines_from_file(&lines, path, (struct text_kind){.unchecked = true}, error);
    for (const char *line; read && (line = lines_next(&lines));) {
        host.line = lines.number;
        read = read_line(hosts, pool_text(&hosts->pool, line), host, error) ||
               error_locate(error, path, host.line);
    }
    lines_free(&lines);
    if (!read || hosts->count > 0)
        return read;
    error_set(error, "no host is named; write one on each line, as in: lab1 slots=8");
    return error_locate(error, path, 1);
}

void hosts_free(struct hosts *hosts)
{
    free(hosts->items);
    pool_free(&hosts->pool);
    *hosts = (struct hosts){0};
}

bool host_is_local(const struct host *host)
{
    char here[256] = "";
    gethostname(here, sizeof here - 1);
    size_t short_length = strcspn(here, ".");
    return strcmp(host->name, "localhost") == 0 || strcmp(host->name, "127.0.0.1") == 0 ||
           strcmp(host->name, here) == 0 ||
           (strlen(host->name) == short_length && strncmp(host->name, here, short_length) == 0);
}

bool host_is_reached_by_ssh(const struct host *host)
{
    return !host->is_lost && !host_is_local(host);
}

int host_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}
