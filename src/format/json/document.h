/* Parses JSON that may hold a maze. Arrays of cells are nearly all of such a text, and as cJSON
 * nodes they would take 80 bytes for each cell. So the objects and lists that lead to them are
 * walked here, the cells are checked and left as text, and cJSON gets every other value.
 *
 * Cells are the root array, the root's `maze`, and the `data` of a maze, a layer or a chunk. */
#ifndef MAZED_FORMAT_JSON_DOCUMENT_H
#define MAZED_FORMAT_JSON_DOCUMENT_H

#include "format/json/cursor.h"

/* As json_parse_document(), but `text` must outlive the tree, in which arrays of cells look empty.
 */
const cJSON *json_parse_with_cells(JsonParser *parser, const char *text, const char *end,
                                   JsonFault *fault);

/* The items of an array from either way of parsing, for a cursor. */
CellArray cell_array_of(const cJSON *array);

/* Whether it is a file of the LDtk editor, which is refused by name. */
bool json_is_ldtk_file(const cJSON *node);

/* Whether it is that, or a Tiled map or tileset, and so neither a request nor a single layer. */
bool json_is_level_file(const cJSON *node);

#endif
