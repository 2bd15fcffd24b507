/* The readers behind file_read_maze(), one for each format. */
#ifndef MAZED_FORMAT_READERS_H
#define MAZED_FORMAT_READERS_H

#include "base/span.h"
#include "format/builder.h"

/* What to read a file into. The reader starts `builder` once it knows the size. */
typedef struct {
    const ReadOptions *options;
    Maze *maze;
    Problem *problem;
    MazeBuilder builder;
    Deadline deadline;
} Reading;

/* Counts work done outside the builder and the lines. At the deadline the reader just gives up:
 * file_read_maze() says why. */
static inline bool reading_go_on(Reading *reading, size_t work) {
    return deadline_allows(&reading->deadline, work);
}

static inline bool reading_start(Reading *reading, size_t rows, size_t cols) {
    return reading_go_on(reading, 0) && builder_start(&reading->builder, reading->options, rows,
                                                      cols, reading->maze, reading->problem);
}

#define reading_fail(reading, ...)                                                                 \
    problem_fail((reading)->problem, PROBLEM_UNREADABLE_FILE, __VA_ARGS__)

bool picture_read(Reading *reading, Span file);

/* These take text without its byte order mark. */
bool moving_ai_is_map(Reading *reading, Span text);
bool moving_ai_read(Reading *reading, Span text);
bool own_svg_read(Reading *reading, Span text);
bool pyamaze_is_maze(Span text);
bool pyamaze_read(Reading *reading, Span text);
bool text_read(Reading *reading, Span text);

#endif
