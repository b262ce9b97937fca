#include "base/cpu.h"

#include <stdlib.h>
#include <string.h>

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
