/* JPEG, GIF, BMP and WebP. The seeds have their signatures. */
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("", data, size);
    return 0;
}
