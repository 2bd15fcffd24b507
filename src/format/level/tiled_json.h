/* Tiled's JSON: maps (.tmj) and tilesets (.tsj).
 * https://doc.mapeditor.org/en/stable/reference/json-map-format/ */
#ifndef MAZED_FORMAT_LEVEL_TILED_JSON_H
#define MAZED_FORMAT_LEVEL_TILED_JSON_H

#include "format/level/level.h"
#include "json/parser.h"

/* Parses a document that may hold a map. As nodes its tiles would take 80 bytes each, so each
 * `data` that is an array of whole numbers becomes a string of them. `text` has a NUL after it. */
const cJSON *tiled_json_parse(JsonParser *parser, const char *text, const char *end,
                              JsonFault *fault);

/* Whether it is a map or a tileset, and so neither a request nor a single layer. */
bool tiled_json_is_file(const cJSON *node);

bool tiled_json_read(const cJSON *map, const ReadOptions *options, Maze *maze, Problem *problem);

/* For LevelOptions. */
bool tiled_json_add_tileset(Level *level, size_t tileset, Span text);

#endif
