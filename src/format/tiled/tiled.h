/* Maps of the Tiled editor, in XML (.tmx) or JSON (.tmj). The caller frees `maze` in any case.
 * The formats: https://doc.mapeditor.org/en/stable/reference/json-map-format/ */
#ifndef MAZED_FORMAT_TILED_TILED_H
#define MAZED_FORMAT_TILED_TILED_H

#include <cJSON.h>

#include "format/builder.h"

/* Whether it is XML with a <map> or a <tileset> near its start. */
bool tiled_is_xml(Span text);

bool tiled_read_xml(Span text, const ReadOptions *options, Maze *maze, Problem *problem);
bool tiled_read_json(const cJSON *map, const ReadOptions *options, Maze *maze, Problem *problem);

#endif
