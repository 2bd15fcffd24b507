/* A maze in text has one of three shapes, and may have a heading above it:
 *
 *     sheet         drawing        nested
 *     1,1,0         #S###          [[1 1 0]
 *     0,1,1         #  E#           [0 1 1]]
 *
 * Each shape is measured in one pass and built in a second, so nothing is kept for each row. */
#ifndef MAZED_FORMAT_TEXT_SHAPES_H
#define MAZED_FORMAT_TEXT_SHAPES_H

#include "format/text/heading.h"

/* Tells which shape it is, and reads it. */
bool text_read_cells(Reading *reading, Span all);

bool sheet_read(Reading *reading, const Text *text);
bool drawing_read(Reading *reading, const Text *text);

/* Finds the outer bracket of a nested matrix, and moves `lines` to its line. */
const char *nested_find(const Legend *legend, Lines *lines);
bool nested_read(Reading *reading, const Lines *lines, const char *bracket);

#endif
