/* The maps of the Moving AI benchmarks (N. Sturtevant, "Benchmarks for Grid-Based Pathfinding",
 * 2012): the lines "type octile", "height H", "width W" and "map", then a character per cell. */
#include "base/array.h"
#include "format/readers.h"
#include "grid/grid.h"

/* Moves to the next line that holds anything, and trims it. */
static bool next_line(Lines *lines) {
    while (lines_next(lines)) {
        lines->line = span_trim(lines->line);
        if (!span_is_empty(lines->line)) {
            return true;
        }
    }
    return false;
}

static bool read_side(Span line, const char *name, size_t *side) {
    if (!span_take(&line, name)) {
        return false;
    }
    line = span_trim(line);
    return span_take_number(&line, side) && span_is_empty(line);
}

bool moving_ai_is_map(Reading *reading, Span text) {
    Lines lines = lines_of(span_head(text, 1024), &reading->deadline);
    return next_line(&lines) && span_take(&lines.line, "type") && next_line(&lines) &&
           (span_take(&lines.line, "height") || span_take(&lines.line, "width"));
}

static bool read_header(Reading *reading, Lines *lines) {
    size_t rows = 0;
    size_t cols = 0;
    next_line(lines);
    while (next_line(lines) &&
           (read_side(lines->line, "height", &rows) || read_side(lines->line, "width", &cols))) {
    }
    if (!span_take(&lines->line, "map") || !span_is_empty(lines->line)) {
        return reading_fail(reading,
                            "Line %zu does not fit the header of a Moving AI map: \"type octile\", "
                            "\"height H\", \"width W\" and \"map\", a line each.",
                            lines->number);
    }
    return reading_start(reading, rows, cols);
}

/* Tells the builder beforehand what each character means, since the usual marks do not apply. */
static bool define_characters(Reading *reading) {
    const Legend *legend = reading->options->legend;
    bool names_any = false;
    builder_set_dialect(&reading->builder, DIALECT_MOVING_AI);
    for (size_t code = 1; code < COUNT_OF(reading->builder.by_character); code++) {
        char character = (char)code;
        CellValue value = cell_value_of_text(&character, 1);
        reading->builder.by_character[code] = builder_meaning(&reading->builder, value);
        names_any |=
            legend_names(legend, value) && is_one_of(character, MOVING_AI_OPEN MOVING_AI_WALLS);
    }
    return names_any || legend_is_default(legend) ||
           problem_fail(
               reading->problem, PROBLEM_INVALID_FIELD,
               "In a Moving AI map, `open`, `walls` and `costs` name its characters, any of %s%s: "
               "for instance, open=.,G leaves out the swamp.",
               MOVING_AI_OPEN, MOVING_AI_WALLS);
}

static bool read_row(Reading *reading, const Lines *lines, int32_t row) {
    MazeBuilder *builder = &reading->builder;
    Span line = lines->line;
    builder->line = lines->number;
    for (const char *at = line.at; at < span_head(line, (size_t)reading->maze->grid->cols + 1).end;
         at++) {
        uint8_t code = (uint8_t)*at;
        if (code >= COUNT_OF(builder->by_character) ||
            builder->by_character[code].kind == CELL_UNKNOWN) {
            return problem_fail(
                reading->problem, PROBLEM_BAD_CELL,
                "The character \"%s\" at %s is none of "
                "a Moving AI map's, %s%s. Name it in `open` or `costs`.",
                excerpt_of(at, 1).text,
                builder_place(builder, (MazedCell){row, (int32_t)(at - line.at)}).text,
                MOVING_AI_OPEN, MOVING_AI_WALLS);
        }
    }
    if (span_size(line) != (size_t)reading->maze->grid->cols) {
        return problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                            "Line %zu has a width of %zu, but the header says %d.", lines->number,
                            span_size(line), reading->maze->grid->cols);
    }
    return builder_put_characters(builder, (MazedCell){row, 0}, line.at, span_size(line));
}

bool moving_ai_read(Reading *reading, Span text) {
    Lines lines = lines_of(text, &reading->deadline);
    if (!read_header(reading, &lines) || !define_characters(reading)) {
        return false;
    }
    int32_t rows = reading->maze->grid->rows;
    for (int32_t row = 0; row < rows; row++) {
        if (!next_line(&lines)) {
            return reading_fail(reading,
                                "This Moving AI map is cut short: its header gives a height of %d, "
                                "but it ends at line %zu with a height of %d.",
                                rows, lines.number, row);
        }
        if (!read_row(reading, &lines, row)) {
            return false;
        }
    }
    return !next_line(&lines) ||
           reading_fail(reading, "Line %zu lies below the height of %d that the header gives.",
                        lines.number, rows);
}
