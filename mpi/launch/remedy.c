#include "mpi/launch/remedy.h"

#include "base/memory.h"

#include <string.h>

/* The first that fits is taken, so the more telling signs come first. */
static const struct {
    const char *signs[4];
    const char *remedy;
} remedies[] = {
    {{"mutually-exclusive", "mutually exclusive"},
     "remove one of the two settings that Open MPI names"},
    {{"error while loading shared libraries", "undefined symbol"},
     "load the modules that Marathon was built with; for a job, give them to submit --setup"},
    {{"Too many open files", "limit on number of"}, "raise the limits that ulimit -n and -u show"},
    {{"No space left", "session directory", "create a directory"},
     "set TMPDIR to a folder that every host can write to"},
    {{"A requested component was not found", "No components were able to be opened"},
     "correct the OMPI_MCA_ variables, and ~/.openmpi/mca-params.conf"},
    {{"execve(): ", "orted: not found", "prted: not found", "command not found"},
     "install this MPI at the same path on every host, or load its module by submit --setup"},
    {{"could not access", "unable to find the specified executable", "execvp error"},
     "put Marathon where every host sees it at the same path"},
    {{"Unable to create step", "step creation"}, "end the job's other steps, or ask for a new job"},
    {{"TCP", "network interface", "unable to reach"},
     "name a network that joins all hosts in OMPI_MCA_btl_tcp_if_include, and open its firewall"},
};

const char *remedy_for(const char *said, bool is_late)
{
    for (int i = 0; i < COUNT_OF(remedies); i++)
        for (int sign = 0; sign < COUNT_OF(remedies[i].signs) && remedies[i].signs[sign]; sign++)
            if (strstr(said, remedies[i].signs[sign]))
                return remedies[i].remedy;
    if (is_late)
        return "raise --patience if the hosts are busy, and otherwise look for a firewall between "
               "them";
    return "see whether mpirun -n 2 hostname works here, or play without MPI by --workers 0";
}
