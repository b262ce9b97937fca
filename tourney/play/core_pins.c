#include "tourney/play/core_pins.h"

#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define CPU_FOLDER "/sys/devices/system/cpu/cpu%d"

enum { PATH_SIZE = 96 };

static bool is_first_thread(int cpu)
{
    char path[PATH_SIZE];
    struct bytes siblings = {0};
    struct error unused;
    snprintf(path, sizeof path, CPU_FOLDER "/topology/thread_siblings_list", cpu);
    bool is_first =
        !file_read(path, &siblings, &unused) || strtol(bytes_text(&siblings), NULL, 10) == cpu;
    bytes_free(&siblings);
    return is_first;
}

/* A descriptor that holds the core, or -1. */
static int lock_core(int cpu)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, CPU_FOLDER, cpu);
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    close(lock);
    return -1;
}

bool core_pins_take(struct core_pins *pins, int count)
{
    core_pins_release(pins);
    if (sched_getaffinity(0, sizeof pins->allowed, &pins->allowed) != 0)
        return false;
    pins->locks = memory_alloc((size_t)count, sizeof *pins->locks);
    cpu_set_t taken;
    CPU_ZERO(&taken);
    for (int pass = 0; pass < 2; pass++) {
        for (int cpu = 0; cpu < CPU_SETSIZE && pins->count < count; cpu++) {
            if (!CPU_ISSET(cpu, &pins->allowed) || is_first_thread(cpu) != (pass == 0))
                continue;
            int lock = lock_core(cpu);
            if (lock >= 0) {
                pins->locks[pins->count++] = lock;
                CPU_SET(cpu, &taken);
            }
        }
    }
    if (pins->count == count && sched_setaffinity(0, sizeof taken, &taken) == 0)
        return true;
    core_pins_release(pins);
    return false;
}

void core_pins_release(struct core_pins *pins)
{
    if (pins->count)
        sched_setaffinity(0, sizeof pins->allowed, &pins->allowed);
    /* Unlocked first, since a child may still hold a copy of the descriptor. */
    for (int i = 0; i < pins->count; i++) {
        flock(pins->locks[i], LOCK_UN);
        close(pins->locks[i]);
    }
    free(pins->locks);
    *pins = (struct core_pins){0};
}
