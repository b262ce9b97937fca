#include "mpi/launch/environment.h"

#include "mpi/launch/hosts.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static int cpus_of(const char *per_node)
{
    setenv("SLURM_JOB_CPUS_PER_NODE", per_node, true);
    return environment_cpus();
}

static void a_job_has_the_cpus_of_all_its_nodes(void **state)
{
    (void)state;
    setenv("SLURM_JOB_ID", "1", true);
    assert_int_equal(cpus_of("8"), 8);
    assert_int_equal(cpus_of("16(x2),8"), 40);
    assert_int_equal(cpus_of("4,72(x10),36(x2)"), 796);
    unsetenv("SLURM_JOB_ID");
    assert_int_equal(cpus_of("999"), host_cores());
}

static void a_job_stays_here_only_from_its_one_node(void **state)
{
    (void)state;
    setenv("SLURM_JOB_ID", "1", true);
    setenv("SLURM_JOB_NUM_NODES", "1", true);
    unsetenv("SLURMD_NODENAME");
    assert_int_equal(environment_slurm_nodes(), 1);
    setenv("SLURMD_NODENAME", "node1", true);
    assert_int_equal(environment_slurm_nodes(), 0);
    setenv("SLURM_JOB_NUM_NODES", "2", true);
    assert_int_equal(environment_slurm_nodes(), 2);
    unsetenv("SLURM_JOB_ID");
    assert_int_equal(environment_slurm_nodes(), 0);
}

static void a_task_of_srun_has_only_its_step(void **state)
{
    (void)state;
    setenv("SLURM_JOB_ID", "1", true);
    setenv("SLURM_JOB_NUM_NODES", "2", true);
    setenv("SLURM_CPUS_ON_NODE", "3", true);
    setenv("SLURM_STEP_ID", "0", true);
    assert_int_equal(cpus_of("16(x2)"), 3);
    assert_int_equal(environment_slurm_nodes(), 0);

    /* A shell is no task, whatever the site's MPI plugin has left in it. */
    setenv("SLURM_PTY_PORT", "1234", true);
    setenv("PMI_SIZE", "4", true);
    assert_int_equal(cpus_of("16(x2)"), 32);
    assert_int_equal(environment_slurm_nodes(), 2);
    assert_int_equal(environment_task_count(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_has_the_cpus_of_all_its_nodes),
        cmocka_unit_test(a_job_stays_here_only_from_its_one_node),
        cmocka_unit_test(a_task_of_srun_has_only_its_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
