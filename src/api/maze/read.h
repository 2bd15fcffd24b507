/* The `maze` field: a matrix, rows as strings, or a flat layer. */
#ifndef MAZED_API_MAZE_READ_H
#define MAZED_API_MAZE_READ_H

#include "api/json/read.h"
#include "api/maze/cursor.h"
#include "format/builder.h"

/* `lane` stands in for the field's array if it has a text. The caller frees `maze` in any case. */
bool read_json_maze(const Value *field, const CellArray *lane, const JsonParser *parser,
                    const ReadOptions *options, Maze *maze, Problem *problem);

#endif
