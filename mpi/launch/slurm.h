/* Hands an experiment to Slurm, as jobs/job.sbatch with its words filled in. */
#ifndef MARATHON_MPI_LAUNCH_SLURM_H
#define MARATHON_MPI_LAUNCH_SLURM_H

#include "base/bytes.h"
#include "base/process.h"

struct slurm_job {
    const char *setup;      /* a file of shell lines for the start of the script, or NULL */
    struct words options;   /* for sbatch */
    struct words arguments; /* for the script: [--tune] CONFIG OUTPUT [RUN-OPTIONS] */
};

/* Appends a script that needs no arguments or options, and runs this program in the current folder.
 * Fails for options that such a script cannot have, and for a setup that bash cannot read. */
bool slurm_write_script(const struct slurm_job *job, struct bytes *script, struct error *error);

/* sbatch prints its own answer. */
bool slurm_submit(const struct slurm_job *job, const struct bytes *script, struct error *error);

#endif
