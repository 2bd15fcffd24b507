#include "format/json/read.h"

#include <math.h>

#include "base/span.h"
#include "format/json/cell_objects.h"
#include "format/json/document.h"
#include "format/profiles.h"
#include "format/tile_id.h"
#include "grid/grid.h"

typedef struct {
    const ReadOptions *options;
    const JsonParser *parser;
    Maze *maze;
    Problem *problem;
    CellArray array;
    CellCursor cursor;
    MazeBuilder builder;
    bool is_flat;
    bool is_tile_layer;
    bool has_ones; /* of a tile layer */
} MazeReader;

/* For a bad cell. Other problems are no field's fault. */
static void point_at_cell(MazeReader *reader, MazedCell cell) {
    if (reader->problem->code != PROBLEM_BAD_CELL) {
        return;
    }
    if (reader->is_flat) {
        problem_point_at(reader->problem, "/maze/data/%d",
                         cell.row * reader->maze->grid->cols + cell.col);
    } else {
        problem_point_at(reader->problem, "/maze/%d/%d", cell.row, cell.col);
    }
}

static CellValue cell_value(const MazeReader *reader, CellValue value) {
    value = value.text ? cell_value_of_text(value.text, value.size) : value;
    if (reader->is_tile_layer && value.number > TILE_ID_MASK && value.number <= UINT32_MAX &&
        value.number == floor(value.number)) {
        value.number = (uint32_t)value.number & TILE_ID_MASK;
    }
    return value;
}

static bool put_other(MazeReader *reader, MazedCell cell, const cJSON *node) {
    const MaskSides *sides = reader->options->masks;
    MazeBuilder *builder = &reader->builder;
    CellPlace place = builder_place(builder, cell);
    builder->bad_cell = cell;
    if (!cJSON_IsObject(node)) {
        return problem_fail(reader->problem, PROBLEM_BAD_CELL,
                            "A cell is a number, a boolean, a string or null; at %s there is %s.",
                            place.text, describe_node(node).text);
    }
    if (!sides || sides->key_count == 0) {
        return refuse_cell_object(node, place.text, reader->problem);
    }
    int mask = 0;
    if (!cell_object_mask(node, sides, place.text, &mask, reader->problem)) {
        return false;
    }
    MaskRun run = masks_of_value(cell_value_of_number(mask));
    return builder_put_masks(builder, cell, &run);
}

static bool put_item(MazeReader *reader, MazedCell cell) {
    CursorItem item;
    if (!cursor_take_item(&reader->cursor, &item)) {
        return false;
    }
    if (item.other) {
        return put_other(reader, cell, item.other);
    }
    CellValue value = cell_value(reader, item.value);
    reader->has_ones |= reader->is_tile_layer && !value.text && value.number == 1;
    return builder_put(&reader->builder, cell, value);
}

static bool run_has_ones(const CellRun *run) {
    for (size_t i = 0; i < run->bit_count; i++) {
        if (run->bits[i / 64] >> i % 64 & 1) {
            return true;
        }
    }
    return memchr(run->digits, '1', run->digit_count) != NULL;
}

static bool put_run(MazeReader *reader, MazedCell first, const CellRun *run) {
    MazeBuilder *builder = &reader->builder;
    reader->has_ones |= reader->is_tile_layer && !reader->has_ones && run_has_ones(run);
    MazedCell after_bits = {first.row, first.col + (int32_t)run->bit_count};
    return (run->bit_count == 0 || builder_put_bits(builder, first, run->bits, run->bit_count)) &&
           (run->digit_count == 0 ||
            builder_put_characters(builder, after_bits, run->digits, run->digit_count));
}

/* Puts items until the row is full or the array ends, and counts them. */
static bool put_items(MazeReader *reader, int32_t row, size_t *count) {
    size_t cols = (size_t)reader->maze->grid->cols;
    size_t col = 0;
    for (; col < cols && cursor_more(&reader->cursor); col++) {
        CellRun run;
        size_t taken = cursor_take_run(&reader->cursor, cols - col - 1, &run);
        if (!put_run(reader, (MazedCell){row, (int32_t)col}, &run) ||
            !put_item(reader, (MazedCell){row, (int32_t)(col + taken)})) {
            point_at_cell(reader, reader->builder.bad_cell);
            return false;
        }
        col += taken;
    }
    *count = col;
    return !reader->cursor.failed;
}

static bool put_typed_row(MazeReader *reader, int32_t row) {
    enum { PIECE = 512 };
    const TypedCells *typed = &reader->options->typed_cells;
    size_t cols = (size_t)reader->maze->grid->cols;
    for (size_t col = 0; col < cols; col += PIECE) {
        size_t first = (size_t)row * cols + col;
        size_t count = cols - col < PIECE ? cols - col : PIECE;
        double numbers[PIECE];
        for (size_t i = 0; i < count; i++) {
            numbers[i] = typed->bytes ? typed->bytes[first + i] : typed->numbers[first + i];
        }
        for (size_t i = 0; i < count && reader->is_tile_layer; i++) {
            numbers[i] = cell_value(reader, cell_value_of_number(numbers[i])).number;
            reader->has_ones |= numbers[i] == 1;
        }
        if (!builder_put_numbers(&reader->builder, (MazedCell){row, (int32_t)col}, numbers,
                                 count)) {
            point_at_cell(reader, reader->builder.bad_cell);
            return false;
        }
    }
    return true;
}

static bool take_row_string(MazeReader *reader, int32_t row, CellValue *text, size_t *width) {
    CursorItem item;
    if (!cursor_take_item(&reader->cursor, &item)) {
        return false;
    }
    if (item.other || !item.value.text || item.value.text == NULL_CELL.text) {
        problem_set(reader->problem, PROBLEM_INVALID_FIELD,
                    "A row is an array or a string; row %d is %s. A flat list of cells goes in "
                    "{\"width\": W, \"data\": [...]}.",
                    row, item.other ? describe_node(item.other).text : "a single cell");
        problem_point_at(reader->problem, "/maze/%d", row);
        return false;
    }
    *text = item.value;
    *width = item.is_ascii ? text->size
                           : span_character_count((Span){text->text, text->text + text->size});
    return true;
}

/* Reads one row, and gives its width. One of the wrong width may be left unread. */
static bool put_row(MazeReader *reader, int32_t row, size_t *width) {
    size_t cols = (size_t)reader->maze->grid->cols;
    if (cursor_at_array(&reader->cursor)) {
        cursor_enter(&reader->cursor);
        if (!put_items(reader, row, width)) {
            return false;
        }
        *width += *width == cols ? cursor_skip_rest(&reader->cursor) : 0;
        return !reader->cursor.failed;
    }
    CellValue text;
    if (!take_row_string(reader, row, &text, width)) {
        return false;
    }
    if (*width != cols ||
        builder_put_characters(&reader->builder, (MazedCell){row, 0}, text.text, text.size)) {
        return true;
    }
    if (reader->problem->code == PROBLEM_BAD_CELL) {
        problem_point_at(reader->problem, "/maze/%d", row);
    }
    return false;
}

static void rewind_cursor(MazeReader *reader) {
    cursor_finish(&reader->cursor);
    cursor_start(&reader->cursor, &reader->array, reader->parser);
    cursor_enter(&reader->cursor);
}

static bool measure_first_row(MazeReader *reader, size_t *cols) {
    rewind_cursor(reader);
    CellValue text;
    if (!cursor_more(&reader->cursor)) {
        *cols = 0;
    } else if (cursor_at_array(&reader->cursor)) {
        cursor_enter(&reader->cursor);
        *cols = cursor_skip_rest(&reader->cursor);
    } else if (!take_row_string(reader, 0, &text, cols)) {
        return false;
    }
    return !reader->cursor.failed;
}

static bool start_maze(MazeReader *reader, size_t rows, size_t cols) {
    if (!builder_start(&reader->builder, reader->options, rows, cols, reader->maze,
                       reader->problem)) {
        if (reader->problem->code != PROBLEM_OVERLOADED) {
            problem_point_at(reader->problem, "/maze");
        }
        return false;
    }
    reader->builder.evidence->is_of_text = true;
    reader->builder.evidence->is_of_layer = reader->is_tile_layer;
    rewind_cursor(reader);
    return true;
}

static bool put_packed_masks(MazeBuilder *builder, const PackedRows *packed, int32_t row) {
    for (size_t col = 0; col < packed->cols; col += 64) {
        MaskRun run = {.count = packed->cols - col < 64 ? packed->cols - col : 64};
        for (size_t plane = 0; plane < packed->planes; plane++) {
            run.planes[plane] = packed_plane(packed, (size_t)row, plane)[col / 64];
        }
        if (!builder_put_masks(builder, (MazedCell){row, (int32_t)col}, &run)) {
            return false;
        }
    }
    return true;
}

static bool read_packed_rows(MazeReader *reader, const PackedRows *packed) {
    MazeBuilder *builder = &reader->builder;
    bool ok = start_maze(reader, packed->rows, packed->cols);
    for (int32_t row = 0; ok && row < (int32_t)packed->rows; row++) {
        ok = reader->options->masks
                 ? put_packed_masks(builder, packed, row)
                 : builder_put_bits(builder, (MazedCell){row, 0},
                                    packed_plane(packed, (size_t)row, 0), packed->cols);
    }
    return ok;
}

static bool read_rows(MazeReader *reader) {
    const PackedRows *packed = &reader->array.packed;
    if (packed->words && (reader->options->masks ? read_options_take_digit_masks(reader->options)
                                                 : packed->planes == 1)) {
        return read_packed_rows(reader, packed);
    }
    size_t cols = 0;
    if (!measure_first_row(reader, &cols) || !start_maze(reader, reader->array.count, cols)) {
        return false;
    }
    for (int32_t row = 0; cursor_more(&reader->cursor); row++) {
        size_t width = 0;
        if (!put_row(reader, row, &width)) {
            return false;
        }
        if (width != cols) {
            problem_set(reader->problem, PROBLEM_RAGGED_MAZE,
                        "Row %d is %zu wide, but row 0 is %zu wide. Make every row the same width.",
                        row, width, cols);
            problem_point_at(reader->problem, "/maze/%d", row);
            return false;
        }
    }
    return !reader->cursor.failed;
}

static bool is_string(Value value, const char *text) {
    return cJSON_IsString(value.node) && strcmp(value.node->valuestring, text) == 0;
}

static bool require_member(const Value *member, Problem *problem) {
    return member->node ||
           value_fail(member, problem, PROBLEM_MISSING_FIELD,
                      "A flat maze needs `%s`: {\"width\": W, \"data\": [...]}.", member->name);
}

static bool check_layer(MazeReader *reader, const Value *layer, const Value *data) {
    Value encoding = value_member(layer, "encoding");
    if (encoding.node && !is_string(encoding, "csv")) {
        return value_refuse(&encoding, "\"csv\" in a single layer (a whole Tiled map may have any)",
                            reader->problem);
    }
    if (!data->node && value_member(layer, "layers").node) {
        return value_fail(data, reader->problem, PROBLEM_MISSING_FIELD,
                          "`maze` is a group of layers. Give the whole Tiled map.");
    }
    if (!data->node && value_member(layer, "chunks").node) {
        return value_fail(data, reader->problem, PROBLEM_MISSING_FIELD,
                          "`maze` is a layer of an infinite Tiled map. Give the whole map.");
    }
    if (!require_member(data, reader->problem)) {
        return false;
    }
    if (!cJSON_IsArray(data->node)) {
        return value_refuse(data, "an array of cells, row after row", reader->problem);
    }
    reader->is_tile_layer = is_string(value_member(layer, "type"), "tilelayer");
    if (reader->is_tile_layer && legend_is_default(reader->options->legend) &&
        !(reader->options->profiles && profiles_need_values(reader->options->profiles))) {
        return value_fail(&(Value){.name = "open"}, reader->problem, PROBLEM_MISSING_FIELD,
                          "A Tiled layer needs `open` or `costs` to say which tiles can be "
                          "entered. For a collision layer, use \"open\": [0].");
    }
    return true;
}

static bool read_layer(MazeReader *reader, const Value *layer) {
    Value data = value_member(layer, "data");
    Value width = value_member(layer, "width");
    int64_t cols = 1;
    if (!check_layer(reader, layer, &data) || !require_member(&width, reader->problem) ||
        !read_integer(&width, 1, INT32_MAX, &cols, reader->problem)) {
        return false;
    }
    reader->is_flat = true;
    reader->array = cell_array_of(data.node);
    const TypedCells *typed = &reader->options->typed_cells;
    bool is_typed = typed->bytes || typed->numbers;
    reader->array.count = is_typed ? typed->count : reader->array.count;
    if (reader->array.count % (size_t)cols != 0) {
        return value_fail(&data, reader->problem, PROBLEM_RAGGED_MAZE,
                          "`data` has %zu cells, which do not fill rows of width %zu.",
                          reader->array.count, (size_t)cols);
    }
    const cJSON *height = value_member(layer, "height").node;
    size_t rows = reader->array.count / (size_t)cols;
    if (cJSON_IsNumber(height) && height->valuedouble != (double)rows) {
        hint_add(
            reader->options->hint, "height",
            "`height` is %.15g, but `data` fills %zu rows of this `width`, and those were read. %s",
            height->valuedouble, rows,
            height->valuedouble > (double)rows ? "See that it was not cut short."
                                               : "See that `width` is right.");
    }
    bool ok = start_maze(reader, rows, (size_t)cols);
    for (int32_t row = 0; ok && row < reader->maze->grid->rows; row++) {
        size_t count;
        ok = is_typed ? put_typed_row(reader, row) : put_items(reader, row, &count);
    }
    const Legend *legend = reader->options->legend;
    if (reader->has_ones && !reader->options->profiles && !legend_sorts_all(legend) &&
        !legend->values_are_costs && !legend_names(legend, cell_value_of_number(1))) {
        hint_add(reader->options->hint, "cell_values",
                 "Tile 1 is not in `costs`, and was taken for a floor. If "
                 "it is a wall, list the floor's tiles in `open`.");
    }
    return ok;
}

bool read_json_maze(const Value *field, const JsonParser *parser, const ReadOptions *options,
                    Maze *maze, Problem *problem) {
    MazeReader reader = {.options = options, .parser = parser, .maze = maze, .problem = problem};
    bool ok;
    if (cJSON_IsArray(field->node)) {
        reader.array = cell_array_of(field->node);
        ok = read_rows(&reader);
    } else if (cJSON_IsObject(field->node)) {
        ok = read_layer(&reader, field);
    } else {
        ok = value_refuse(field, "an array of rows, or {\"width\": W, \"data\": [...]}", problem);
    }
    if (reader.cursor.failed) { /* the syntax was checked, so time or memory ran out */
        problem_set_status(problem, reader.cursor.fault.status);
    }
    cursor_finish(&reader.cursor);
    return ok;
}
