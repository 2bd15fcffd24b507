/* The `maze` field: a matrix, rows as strings, or a flat layer. */
#ifndef MAZED_FORMAT_JSON_READ_H
#define MAZED_FORMAT_JSON_READ_H

#include "format/builder.h"
#include "json/parser.h"
#include "json/read.h"

/* The caller frees `maze` in any case. */
bool read_json_maze(const Value *field, const JsonParser *parser, const ReadOptions *options,
                    Maze *maze, Problem *problem);

#endif
