/* Which instructions the hot loops may use. Every path gives the same bytes. */
#ifndef MAZED_BASE_CPU_H
#define MAZED_BASE_CPU_H

#include <stdbool.h>

#if defined(__x86_64__)
#define CPU_CAN_BUILD_AVX2 1
/* Marks a function that may be called only while cpu_uses_avx2(). */
#define CPU_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#else
#define CPU_CAN_BUILD_AVX2 0
#define CPU_AVX2 /* so that plain C compiled a second time needs no #if */
#endif

/* Marks a function that is compiled anew in each caller, where most of its arguments are known.
 * A build for the least size, as most of the JavaScript package is, keeps one copy. */
#ifdef MAZED_LEAST_SIZE
#define SPECIALISED static inline
#else
#define SPECIALISED static inline __attribute__((always_inline))
#endif

#if CPU_CAN_BUILD_AVX2
bool cpu_uses_avx2(void);
#else
/* A constant, so that the compiler drops the second copy of each loop. */
static inline bool cpu_uses_avx2(void) {
    return false;
}
#endif

/* "avx2" or "portable". */
const char *cpu_path_name(void);

/* Call it before other threads start. */
void cpu_force_portable(bool portable);

/* Stands before a loop that is to be unrolled `times` times. In WebAssembly that would only make
 * the JavaScript package larger. */
#ifdef __wasi__
#define UNROLL(times)
#else
#define UNROLL(times) CPU_PRAGMA(GCC unroll times)
#define CPU_PRAGMA(text) _Pragma(#text)
#endif

#endif
