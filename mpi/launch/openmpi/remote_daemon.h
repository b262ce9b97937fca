/* Open MPI's daemon on another host runs under a remote daemon: a process that gives it a temporary
 * folder, and removes that and every process once the launch is over or its link has gone quiet.
 * Open MPI alone leaves both behind when it is killed or cut off.
 *
 * mpirun reaches the remote daemons through a script in place of ssh. It knows each host by an
 * alias, since it cuts domains off names and refuses USER@HOST. */
#ifndef MARATHON_MPI_LAUNCH_OPENMPI_REMOTE_DAEMON_H
#define MARATHON_MPI_LAUNCH_OPENMPI_REMOTE_DAEMON_H

#include "mpi/launch/hosts.h"

/* Takes the host's line in the host file. */
#define REMOTE_DAEMON_ALIAS_FORMAT "marathon-host-%d"

/* The script takes an alias and a command, as ssh would. */
bool remote_daemon_write_script(const char *path, const struct hosts *hosts, double patience,
                                struct error *error);

/* Whether that script has started this process. */
bool remote_daemon_is_wanted(void);

/* Runs the command on the first line of the standard input, for as long as more lines keep coming.
 */
bool remote_daemon_serve(double patience, struct error *error);

#endif
