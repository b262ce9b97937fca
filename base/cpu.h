/* What this processor can run. A file named *_avx2.c or *_avx512.c is compiled for those
 * instructions, on x86-64 only, and may be entered only when the flag is set. */
#ifndef MARATHON_BASE_CPU_H
#define MARATHON_BASE_CPU_H

enum cpu_flag {
    CPU_AVX2 = 1,      /* with BMI1, BMI2, LZCNT and POPCNT */
    CPU_FAST_PDEP = 2, /* pdep and pext take hundreds of cycles on AMD processors before Zen 3 */
    CPU_AVX512 = 4,    /* F, BW, DQ, VL, VBMI, VBMI2 and VPOPCNTDQ */
};

/* MARATHON_CPU=portable gives none of the flags, and MARATHON_CPU=avx2 leaves out AVX-512. */
unsigned cpu_detect(void);

/* "avx512", "avx2" or "portable". */
const char *cpu_path_name(unsigned flags);

/* The model or, where Linux names none, the architecture. Release it with free(). */
char *cpu_name(void);

#endif
