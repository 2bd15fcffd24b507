/* The cells on one line of text, and their way into the builder. */
#ifndef MAZED_FORMAT_TEXT_CELLS_H
#define MAZED_FORMAT_TEXT_CELLS_H

#include "format/readers.h"

/* for (Cells cells = cells_of(line, ','); cells_next(&cells);) use(cells.text); */
typedef struct {
    Span text; /* without the spaces and quotes around it */
    Span rest;
    char separator; /* a space stands for any run of spaces and tabs */
} Cells;

/* Leaves out brackets or bars around the row, and separators after its last cell. */
Cells cells_of(Span line, char separator);
bool cells_next(Cells *cells);

/* How many cells there are, up to the last that is not empty. Too few once deadline has ended. */
size_t cells_count(Span line, char separator, Deadline *deadline);

/* How many there are if each separator stands between two. */
size_t cells_count_with_empty(Span line, char separator, Deadline *deadline);

/* As cell_value_of_text(), but it also reads a decimal comma. */
CellValue cell_value_of_span(Span text);

/* Whether a value is a number, has a meaning by default, or is named in the request. */
bool cell_value_is_familiar(const Legend *legend, CellValue value);

/* Puts one row's cells from left to right, and gathers runs of 0 and 1 into words. Set `builder`
 * and `first` to start it. */
typedef struct {
    MazeBuilder *builder;
    MazedCell first; /* of those gathered */
    uint64_t bits;
    int32_t count;
} RowWriter;

bool row_writer_put(RowWriter *writer, Span text);
bool row_writer_flush(RowWriter *writer);

#endif
