/* Mazes saved as files of any format, which is told by the content. */
#ifndef MAZED_FORMAT_FILE_H
#define MAZED_FORMAT_FILE_H

#include "format/builder.h"

/* The caller frees `maze`, after a failure too. */
bool file_read_maze(const char *bytes, size_t size, const ReadOptions *options, Maze *maze,
                    Problem *problem);

#endif
