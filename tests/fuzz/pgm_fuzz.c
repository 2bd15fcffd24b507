/* An input is a PGM without its first letter. */
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("P", data, size);
    return 0;
}
