/* The MPI that this program was built with. None of these calls joins a launch. */
#ifndef MARATHON_MPI_LINK_LIBRARY_H
#define MARATHON_MPI_LINK_LIBRARY_H

#include <stdbool.h>

/* Otherwise it is taken for MPICH, or one of its kin such as Intel's and Cray's. */
bool library_is_open_mpi(void);

/* As in "Open MPI v4.1.4". Release it with free(). */
char *library_describe(void);

/* Whether one of Open MPI 4's files of settings, the site's or the user's, has that setting.
 * Version 5 hands a rank those files' settings in its environment. */
bool library_has_setting_in_a_file(const char *name);

#endif
