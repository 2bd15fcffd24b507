/* Line drawings, wall bits, and the ends and walls that a request names. */
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    size_t memory_before = memory_in_use();
    Hint hint = {0};
    read_with((ReadOptions){.mode = READ_MAZE, .hint = &hint}, &(Legend){0}, bytes, size);
    require(!u8_check((const uint8_t *)hint.text, strlen(hint.text)));
    Histogram unknown = {0};
    Evidence evidence = {.unknown = size % 2 ? &unknown : NULL};
    read_with((ReadOptions){.mode = READ_MAZE, .evidence = &evidence}, &(Legend){0}, bytes, size);
    Legend named = {.source = {true, cell_value_of_number(1)},
                    .destination = {true, cell_value_of_text("B", 1)}};
    legend_add_wall(&named, cell_value_of_text("%", 1));
    read_with((ReadOptions){.mode = READ_MAZE}, &named, bytes, size);
    Legend digits = {0};
    masks_name_digits(&digits);
    read_with((ReadOptions){.masks = &(MaskSides){.of_bit = {UP, RIGHT, DOWN, LEFT},
                                                  .are_passages = size % 2}},
              &digits, bytes, size);
    require(memory_in_use() == memory_before);
    return 0;
}
