/* The readers behind file_read_maze(), one for each format. */
#ifndef MAZED_FORMAT_READERS_H
#define MAZED_FORMAT_READERS_H

#include "format/builder.h"
#include "format/lines.h"

/* What to read a file into. The reader starts `builder` once it knows the size. */
typedef struct {
    const ReadOptions *options;
    Maze *maze;
    Problem *problem;
    MazeBuilder builder;
    StopMeter meter;
} Reading;

static inline bool reading_start(Reading *reading, size_t rows, size_t cols) {
    return builder_start(&reading->builder, reading->options, rows, cols, reading->maze,
                         reading->problem);
}

/* Counts work done outside the builder, and fails at the deadline. */
static inline bool reading_go_on(Reading *reading, size_t work) {
    return problem_check(reading->problem, stop_meter_add(&reading->meter, work));
}

#define reading_fail(reading, ...)                                                                 \
    problem_fail((reading)->problem, PROBLEM_UNREADABLE_FILE, __VA_ARGS__)

bool png_file_read(Reading *reading, Span file);
bool pgm_read(Reading *reading, Span file);

/* These take text without its byte order mark. */
bool moving_ai_is_map(Span text);
bool moving_ai_read(Reading *reading, Span text);
bool text_read(Reading *reading, Span text);

#endif
