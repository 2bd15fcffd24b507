/* An input is what follows the first line of a Moving AI map. */
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("type octile\n", data, size);
    return 0;
}
