/* An input is a .npy file without its magic string. */
#include "format/npy.h"
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file(NPY_MAGIC, data, size);
    return 0;
}
