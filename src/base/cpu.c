#include "base/cpu.h"

static bool forced_portable;

#if CPU_CAN_BUILD_AVX2
bool cpu_uses_avx2(void) {
    /* Every CPU with these two also has BMI1, LZCNT and POPCNT. */
    return !forced_portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#endif

const char *cpu_path_name(void) {
    return cpu_uses_avx2() ? "avx2" : "portable";
}

void cpu_force_portable(bool portable) {
    forced_portable = portable;
}
