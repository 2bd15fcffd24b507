/* Turns Tiled's XML (a map, a tileset or a template) into the tree that its JSON would give, so
 * that one reader serves both. The differences that remain: numbers and booleans stay strings, a
 * polygon is the string of its points, and CSV tiles are a string. */
#ifndef MAZED_FORMAT_TILED_TMX_H
#define MAZED_FORMAT_TILED_TMX_H

#include "base/span.h"
#include "json/parser.h"

/* The tree lasts until the parser is cleared. NULL on failure. */
const cJSON *tmx_parse(JsonParser *parser, Span text, Problem *problem);

#endif
