/* An input is what follows the first line of one of mazed's own SVG drawings. */
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("<svg>\n", data, size);
    return 0;
}
