#include "format/masks.h"

#include "format/alphabet.h"
#include "grid/world.h"

/* In an Alphabet, the digits are bit 3 of bytes 0 to 9, and the letters bits 4 and 6 of 1 to 6. */
#define DIGIT(value, k) ((value) >> (k)&1 ? 0x08 : 0)
#define BOTH(value, k) (DIGIT(value, k) | (((value) + 9) >> (k)&1 ? 0x50 : 0))
#define WITH_BIT(k)                                                                                \
    {                                                                                              \
        {0x08, 0x58, 0x58, 0x58, 0x58, 0x58, 0x58, 0x08, 0x08, 0x08}, {                            \
            DIGIT(0, k), BOTH(1, k), BOTH(2, k), BOTH(3, k), BOTH(4, k), BOTH(5, k), BOTH(6, k),   \
                DIGIT(7, k), DIGIT(8, k), DIGIT(9, k)                                              \
        }                                                                                          \
    }

/* Each knows the hexadecimal digits, and calls those open that have its bit. */
static const Alphabet ALPHABETS[MASK_BITS] = {WITH_BIT(0), WITH_BIT(1), WITH_BIT(2), WITH_BIT(3)};

MaskRun masks_of_digits(const char *text, size_t size) {
    MaskRun run;
    for (int k = 0; k < MASK_BITS; k++) {
        run.count = alphabet_sort(&ALPHABETS[k], text, size < 64 ? size : 64, &run.planes[k]);
    }
    return run;
}

MaskRun masks_of_value(CellValue value) {
    if (value.text) {
        return masks_of_digits(value.text, value.size == 1);
    }
    bool is_mask = value.number >= 0 && value.number < 16 && value.number == (int)value.number;
    uint64_t mask = is_mask ? (uint64_t)value.number : 0;
    return (MaskRun){{mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3}, is_mask};
}

MazedStatus masks_put(MazedGrid *grid, const MaskSides *sides, MazedCell first,
                      const MaskRun *run) {
    Node node = grid_node(grid, first);
    uint64_t cells = bits_up_to(0, (Node)run->count - 1);
    MazedStatus status = grid_open_bits(grid, node, cells, 1, NULL);
    for (int k = 0; k < MASK_BITS && status == MAZED_OK; k++) {
        status = sides->are_passages ? grid_fence_bits(grid, node, ~run->planes[k] & cells,
                                                       sides->of_bit[k], MAZED_BLOCKS_OUT)
                                     : grid_fence_bits(grid, node, run->planes[k] & cells,
                                                       sides->of_bit[k], MAZED_BLOCKS_BOTH);
    }
    return status;
}

void masks_name_digits(Legend *legend) {
    for (const char *digit = "0123456789abcdefABCDEF"; *digit; digit++) {
        legend_add_open(legend, cell_value_of_text(digit, 1));
    }
}
