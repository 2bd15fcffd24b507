/* A maze in text has one of three shapes, and may have a heading above it:
 *
 *     sheet         drawing        nested
 *     1,1,0         #S###          [[1 1 0]
 *     0,1,1         #  E#           [0 1 1]]
 *
 * Each shape is measured in one pass and built in a second, so nothing is kept for each row. */
#ifndef MAZED_FORMAT_TEXT_H
#define MAZED_FORMAT_TEXT_H

#include "format/cells.h"

/* A line such as "10 20", which gives the rows and columns in either order, or only one of them. */
typedef struct {
    size_t line; /* 0 if there is none */
    size_t sides[2];
    size_t side_count;
} SizeLine;

typedef struct {
    Lines rows;     /* what follows the heading */
    Span last_row;  /* the sample that lines of the heading are compared with */
    char separator; /* 0 in a drawing */
    SizeLine size;
    Lines doubtful; /* on a line of the heading that could be a row, if there is one */
} Text;

/* No heading is longer, and no line of one is wider. */
enum { HEADING_MAX_LINES = 100, HEADING_MAX_BYTES = 4096 };

/* Whether a line holds nothing but spaces, separators and empty quotes. */
static inline bool line_is_void(Span line) {
    return span_is_empty(span_trim_end(line, " \t,;\""));
}

/* Whether a line is prose, a comment or a code fence, as far as can be told from it alone. */
bool heading_is_prose(const Legend *legend, Span line);

/* Moves `text->rows` past titles and a size line. */
void heading_skip(const Legend *legend, Text *text);

/* Starts the builder, unless the heading is doubtful or gives another size. */
bool heading_start_maze(Reading *reading, const Text *text, size_t rows, size_t cols);

bool text_refuse_ragged(Reading *reading, size_t line, size_t width, size_t other_line,
                        size_t other_width, const char *advice);

/* Checks text that holds a character per cell. */
bool text_check_characters(Reading *reading, Span row, size_t line);

bool sheet_read(Reading *reading, const Text *text);
bool drawing_read(Reading *reading, const Text *text);

/* The number of cells on a line of a drawing, without the spaces around them. */
size_t drawing_width(Span line);

/* Finds the outer bracket of a nested matrix, and moves `lines` to its line. */
const char *nested_find(const Legend *legend, Lines *lines);
bool nested_read(Reading *reading, const Lines *lines, const char *bracket);

#endif
