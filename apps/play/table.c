#include "apps/play/table.h"

#include "base/bytes.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PARTING_SECONDS = 5 };

/* What follows `word` at the start of the line, or NULL. */
static char *after(char *line, const char *word)
{
    return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

static bool hear_answer(struct real_table *table, char **moves, struct error *error)
{
    while (getline(&table->line, &table->capacity, table->link) >= 0) {
        char *line = table->line;
        line[strcspn(line, "\n")] = '\0';
        if (after(line, "bad "))
            return error_set(error, "%s", after(line, "bad "));
        if (after(line, "failed "))
            return error_fail(error, "%s", after(line, "failed "));
        if (!after(line, "say ")) {
            *moves = after(line, "done ");
            return true;
        }
        puts(after(line, "say "));
        fflush(stdout);
    }
    return error_fail(error, "the program for the arm and the camera has ended");
}

bool real_table_open(struct real_table *table, const char *const *words, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_fail(error, "cannot make a socket: %s", strerror(errno));
    table->link = fdopen(ends[0], "r");
    table->process = process_start(
        (struct process_setup){words, .input = ends[1], .output = ends[1], .errors = STDERR_FILENO},
        error);
    close(ends[1]);
    char *none = NULL;
    return table->process > 0 && hear_answer(table, &none, error);
}

void real_table_close(struct real_table *table)
{
    int status = 0;
    if (table->link)
        fclose(table->link);
    if (table->process > 0 && !process_wait(table->process, PARTING_SECONDS, &status))
        process_kill(table->process);
    free(table->line);
}

static bool ask(struct real_table *table, const char *word, const struct session *session,
                char **moves, struct error *error)
{
    struct bytes request = {0};
    bytes_printf(&request, "%s", word);
    for (int i = 0; i < session->move_count; i++)
        bytes_printf(&request, " %" PRIu32, session->moves[i].move);
    bytes_printf(&request, "\n");
    /* If the program has gone, the answer shows that. */
    send(fileno(table->link), request.data, request.size, MSG_NOSIGNAL);
    bytes_free(&request);
    return hear_answer(table, moves, error);
}

bool real_table_show(struct real_table *table, const struct session *session, bool *is_ready,
                     struct error *error)
{
    char *moves = NULL;
    bool done = ask(table, "show", session, &moves, error);
    *is_ready = moves != NULL;
    return done;
}

bool real_table_read(struct real_table *table, const struct session *session, char **moves,
                     struct error *error)
{
    return ask(table, "read", session, moves, error);
}

bool real_table_forget(struct real_table *table, const struct session *session, struct error *error)
{
    char *none = NULL;
    return ask(table, "forget", session, &none, error);
}
