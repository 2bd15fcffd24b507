/* Cell values that are masks of four bits, one for each side of the cell. */
#ifndef MAZED_FORMAT_MASKS_H
#define MAZED_FORMAT_MASKS_H

#include "format/legend.h"
#include "grid/moves.h"

enum { MASK_BITS = 4 };

typedef struct {
    Direction of_bit[MASK_BITS];
    bool are_passages; /* a set bit is a way out, and not a fence */
    /* If the cells are objects: the member for each bit, or the one that holds all four. */
    const char *keys[MASK_BITS];
    size_t key_count;
} MaskSides;

/* Up to 64 masks: bit i of `planes[k]` is bit k of the i-th. */
typedef struct {
    uint64_t planes[MASK_BITS];
    size_t count;
} MaskRun;

/* Empty unless the value is a whole number below 16, or a hexadecimal digit. */
MaskRun masks_of_value(CellValue value);

/* As many hexadecimal digits as the text starts with. */
MaskRun masks_of_digits(const char *text, size_t size);

/* Opens the cells from `first`, all in one row, and fences them. */
MazedStatus masks_put(MazedGrid *grid, const MaskSides *sides, MazedCell first, const MaskRun *run);

/* So that the readers of text take hexadecimal digits for cells, and not for a title. */
void masks_name_digits(Legend *legend);

#endif
