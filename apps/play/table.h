/* A real board, with a camera, an arm or both. They belong to a Python program, marathon.robot,
 * which learns of a move only once the session has made it. So no search can move the arm.
 *
 * A request is a line: "show", "read" or "forget", then the numbers of the moves so far. The answer
 * is any lines of "say TEXT" for the person, and then "done MOVES", "wait", "bad TEXT" or "failed
 * TEXT".
 */
#ifndef MARATHON_APPS_PLAY_TABLE_H
#define MARATHON_APPS_PLAY_TABLE_H

#include "apps/play/session.h"
#include "base/process.h"

struct real_table {
    bool has_camera;
    pid_t process;
    FILE *link;
    char *line;
    size_t capacity;
};

/* Starts the program, which stops the arm if this process dies. Close the table even on failure. */
bool real_table_open(struct real_table *table, const char *const *words, struct error *error);
void real_table_close(struct real_table *table);

/* Brings the pieces to the session's position. If that needs the person's help, they have been told
 * so, and `is_ready` is false. */
bool real_table_show(struct real_table *table, const struct session *session, bool *is_ready,
                     struct error *error);

/* The person's moves that explain the picture, with spaces between them, until the next call. If
 * there are none, they have been told what is seen, and `moves` is NULL. */
bool real_table_read(struct real_table *table, const struct session *session, char **moves,
                     struct error *error);

/* Has the camera learn the bare board anew, from the next picture of the session's position. */
bool real_table_forget(struct real_table *table, const struct session *session,
                       struct error *error);

#endif
