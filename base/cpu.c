#include "base/cpu.h"

#include "base/lines.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static unsigned hardware_flags(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return 0;
    unsigned flags = CPU_AVX2;
    /* Other makers are not trusted with it: Hygon's processors are a Zen 1. */
    if (__builtin_cpu_is("intel") || (__builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h") &&
                                      !__builtin_cpu_is("amdfam17h")))
        flags |= CPU_FAST_PDEP;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq"))
        flags |= CPU_AVX512;
    return flags;
#else
    return 0;
#endif
}

unsigned cpu_detect(void)
{
    const char *wanted = getenv("MARATHON_CPU");
    if (wanted && strcmp(wanted, "portable") == 0)
        return 0;
    if (wanted && strcmp(wanted, "avx2") == 0)
        return hardware_flags() & ~(unsigned)CPU_AVX512;
    return hardware_flags();
}

const char *cpu_path_name(unsigned flags)
{
    if (flags & CPU_AVX512)
        return "avx512";
    return flags ? "avx2" : "portable";
}

char *cpu_name(void)
{
    struct lines lines;
    struct error unused;
    const char *name = NULL;
    bool is_read = lines_from_file(&lines, "/proc/cpuinfo", (struct text_kind){0}, &unused);
    for (const char *line; is_read && !name && (line = lines_next(&lines));)
        if (strncmp(line, "model name", strlen("model name")) == 0)
            name = strstr(line, ": ");
    struct utsname system;
    uname(&system);
    char *text = memory_text(name ? name + 2 : system.machine);
    lines_free(&lines);
    return text;
}
