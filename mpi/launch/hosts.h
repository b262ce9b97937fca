/* The machines of a host file, reached by ssh. They need share no file system. */
#ifndef MARATHON_MPI_LAUNCH_HOSTS_H
#define MARATHON_MPI_LAUNCH_HOSTS_H

#include "engines/catalog/registry.h"

struct host {
    const char *name;
    const char *program;     /* where marathon is on it */
    int workers;             /* 0, until it is asked, for one on each core */
    const char *own_name;    /* as it calls itself, once it has answered */
    const char *our_address; /* from which it sees our ssh come */
    int line;
    int silences;         /* launches that one of its workers ended by falling silent */
    int returns;          /* times that it has come back */
    bool has_refused_mpi; /* in a test after the last launch */
    bool is_lost;
    bool is_barred; /* lost for the rest of the run */
};

/* A zeroed one is empty. */
struct hosts {
    const char *path;
    struct host *items;
    int count;
    struct pool pool;
};

/* Each line is NAME, then optionally slots=N (or just N, or NAME:N) and program=PATH. */
bool hosts_read(struct hosts *hosts, const char *path, struct error *error);
void hosts_free(struct hosts *hosts);

bool host_is_local(const struct host *host);

/* Neither local nor lost. */
bool host_is_reached_by_ssh(const struct host *host);

/* Whether a host that is lost may yet be taken back. */
bool hosts_are_awaited(const struct hosts *hosts);

/* Asks those hosts, and says whether one is ready. It may take a quarter of a minute. */
bool hosts_have_returned(const struct hosts *hosts, const struct registry *registry);

/* Before play: fails for a host whose program is missing or of another version, or if none answers.
 * One that does not answer is left out, with a notice. */
bool hosts_check(struct hosts *hosts, const struct registry *registry, FILE *notices,
                 struct error *error);

/* After a launch has died: asks all again, leaves out those that fail now or that keep falling
 * silent, and takes back those that have returned. */
void hosts_review(struct hosts *hosts, const struct registry *registry, const char *silent_host,
                  FILE *notices);

/* The command that reaches a host, with spaces between its words. */
const char *hosts_agent(void);

/* What a host answers when it is asked. */
void hosts_print_answer(const struct registry *registry, FILE *out);

/* The cores that this process may use. */
int host_cores(void);

#endif
