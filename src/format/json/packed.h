/* The commonest large matrices, of 0s and 1s or of other numbers below 16, are packed into bits
 * while their syntax is checked, so that the text is read only once. */
#ifndef MAZED_FORMAT_JSON_PACKED_H
#define MAZED_FORMAT_JSON_PACKED_H

#include "json/parser.h"

typedef struct {
    uint64_t *words; /* the parser's; NULL if the matrix was not packed */
    size_t rows;
    size_t cols;
    size_t planes; /* the bits of a value: 1 or 4 */
} PackedRows;

/* Bit `plane` of each value in the row. */
static inline uint64_t *packed_plane(const PackedRows *packed, size_t row, size_t plane) {
    return packed->words + (row * packed->planes + plane) * ((packed->cols + 63) / 64);
}

/* Returns the end of the array at `text`, or NULL to leave it to the cursor, faults included. */
const char *packed_read(JsonParser *parser, const char *text, const char *end, PackedRows *packed);

#endif
