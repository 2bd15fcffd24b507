/* Reading files in tests, with the maze that results spelled as text. */
#ifndef MAZED_TESTS_MAZE_FILES_H
#define MAZED_TESTS_MAZE_FILES_H

#include "format/file.h"

/* The request that comes with a file. */
typedef struct {
    const char *open;  /* values, separated by '|' */
    const char *costs; /* "values", or pairs of characters: "T5" gives T the cost 5 */
    int threshold;     /* 0 for the default */
    bool source_given;
    bool destination_given;
    ReadMode mode;
    size_t max_cells; /* 0 for the usual */
    const MazedStop *stop;
} FileRequest;

/* The caller frees `maze`. */
bool read_maze_file(const void *bytes, size_t size, FileRequest request, Maze *maze,
                    Problem *problem);

/* `expected` has rows separated by '/': '#' a wall, '.' open, 'S' and 'E' marks, a digit a cost.
 * Each of these also fails every allocation in turn. */
void assert_reads_as(const void *bytes, size_t size, FileRequest request, const char *expected);

/* The detail must contain `words`. */
void assert_refused(const void *bytes, size_t size, FileRequest request, ProblemCode code,
                    const char *words);

#endif
