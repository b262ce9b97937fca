/* Plans a config, and prints its number of matches. */
#include "tourney/plan/plan.h"

int main(int count, char **words)
{
    struct registry registry;
    struct experiment plan = {0};
    struct error error = {.message = "usage: planning CONFIG"};
    registry_open(&registry);
    bool done = count == 2 &&
                plan_from_config(&plan, (struct planner){&registry, stderr}, words[1], &error);
    if (done)
        printf("%d\n", plan.match_count);
    else
        fprintf(stderr, "%s\n", error.message);
    experiment_close(&plan);
    registry_close(&registry);
    return !done;
}
