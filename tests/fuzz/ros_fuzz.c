/* The YAML of a ROS map, by way of its seeds. */
#include "fuzz/level_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_level(data, size);
    return 0;
}
