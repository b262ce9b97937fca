/* The part of process.h that reads /proc. */
#include "base/process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { TEXT_SIZE = 1024 };

/* The first line of /proc/PROCESS/NAME, or "". */
static char *read_entry(pid_t process, const char *name, char text[TEXT_SIZE])
{
    snprintf(text, TEXT_SIZE, "/proc/%d/%s", (int)process, name);
    FILE *file = fopen(text, "re");
    if (!file || !fgets(text, TEXT_SIZE, file))
        text[0] = '\0';
    if (file)
        fclose(file);
    return text;
}

/* Of "PID (NAME) STATE PARENT ...", where the name may hold anything, the part from the state. */
static const char *read_stat(pid_t process, char text[TEXT_SIZE])
{
    const char *name_end = strrchr(read_entry(process, "stat", text), ')');
    return name_end && strlen(name_end) > 4 ? name_end + 2 : "";
}

char process_state(pid_t process)
{
    char text[TEXT_SIZE];
    return *read_stat(process, text);
}

static pid_t parent_of(pid_t process)
{
    char text[TEXT_SIZE];
    const char *stat = read_stat(process, text);
    return *stat ? (pid_t)strtol(stat + 1, NULL, 10) : 0;
}

static double resident_bytes_of(pid_t process)
{
    char text[TEXT_SIZE];
    const char *pages = strchr(read_entry(process, "statm", text), ' ');
    return pages ? strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

double process_resident_bytes(void)
{
    return resident_bytes_of(getpid());
}

static void add_times(pid_t process, struct process_times *times)
{
    char text[TEXT_SIZE];
    char name[320];
    snprintf(name, sizeof name, "/proc/%d/task", (int)process);
    DIR *threads = opendir(name);
    for (const struct dirent *thread; threads && (thread = readdir(threads));) {
        if (thread->d_name[0] == '.')
            continue;
        snprintf(name, sizeof name, "task/%s/schedstat", thread->d_name);
        char *rest = read_entry(process, name, text);
        times->running += 1e-9 * strtod(rest, &rest);
        times->waiting += 1e-9 * strtod(rest, &rest);
    }
    if (threads)
        closedir(threads);
    times->resident_bytes += resident_bytes_of(process);
}

static bool is_descendant(pid_t process)
{
    while (process > 1 && (process = parent_of(process)) != getpid())
        continue;
    return process > 0 && process == getpid();
}

struct process_times process_times_of_descendants(void)
{
    struct process_times times = {0};
    DIR *folder = process_peek(0, &(int){0}) >= 0 ? opendir("/proc") : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process != getpid() && is_descendant(process))
            add_times(process, &times);
    }
    if (folder)
        closedir(folder);
    return times;
}

static int list_children(pid_t **children)
{
    int count = 0;
    DIR *folder = opendir("/proc");
    *children = NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process <= 0 || parent_of(process) != getpid())
            continue;
        *children = memory_extend(*children, count, sizeof **children);
        (*children)[count++] = process;
    }
    if (folder)
        closedir(folder);
    return count;
}

void descendants_open(struct descendants *descendants)
{
    descendants->spared_count = list_children(&descendants->spared);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_spared(const struct descendants *descendants, pid_t child)
{
    for (int i = 0; i < descendants->spared_count; i++)
        if (descendants->spared[i] == child)
            return true;
    return false;
}

void descendants_close(struct descendants *descendants)
{
    /* Each child that dies hands its own children up. */
    for (bool found = true; found;) {
        pid_t *children = NULL;
        int count = list_children(&children);
        found = false;
        for (int i = 0; i < count; i++) {
            if (!is_spared(descendants, children[i])) {
                process_kill(children[i]);
                found = true;
            }
        }
        free(children);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    free(descendants->spared);
    *descendants = (struct descendants){0};
}
