#include "format/builder.h"

#include <math.h>
#include <stdio.h>

#include "base/array.h"
#include "base/utf8.h"
#include "format/profiles.h"
#include "grid/grid.h"

bool builder_start(MazeBuilder *builder, const ReadOptions *options, size_t rows, size_t cols,
                   Maze *maze, Problem *problem) {
    *builder = (MazeBuilder){
        .options = options, .maze = maze, .problem = problem, .meter = {.stop = options->stop}};
    builder->evidence = options->evidence ? options->evidence : &builder->unasked;
    if (rows == 0 || cols == 0) {
        return problem_fail(problem, PROBLEM_EMPTY_MAZE,
                            "The maze has no cells. It needs at least one row and one column.");
    }
    size_t max_cells = options->max_cells < MAZED_MAX_CELLS ? options->max_cells : MAZED_MAX_CELLS;
    if (rows > max_cells / cols) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "The maze has %zu rows of %zu cells, and the limit is %zu cells "
                            "(--max-cells).",
                            rows, cols, max_cells);
    }
    maze->frame.offset = options->offset;
    maze->grid = mazed_grid_new((int32_t)rows, (int32_t)cols);
    return maze->grid || problem_no_memory(problem);
}

void builder_set_dialect(MazeBuilder *builder, ValueDialect dialect) {
    builder->dialect = dialect;
    if (builder->options->profiles) {
        builder->options->profiles->dialect = dialect;
    }
}

CellMeaning builder_meaning(const MazeBuilder *builder, CellValue value) {
    const ReadOptions *options = builder->options;
    return options->profiles ? profiles_read_value(options->profiles, value)
                             : legend_meaning_in(builder->dialect, options->legend, value);
}

static MazedCell numbered(const MazeBuilder *builder, MazedCell cell) {
    MazedCell offset = builder->maze->frame.offset;
    return (MazedCell){cell.row + offset.row, cell.col + offset.col};
}

CellPlace builder_place(const MazeBuilder *builder, MazedCell cell) {
    CellPlace place;
    cell = numbered(builder, cell);
    int size = snprintf(place.text, sizeof place.text, "row %d, column %d", cell.row, cell.col);
    if (builder->line > 0) {
        snprintf(place.text + size, sizeof place.text - (size_t)size, " (line %zu)", builder->line);
    }
    return place;
}

static bool count_work(MazeBuilder *builder, size_t work) {
    return problem_check(builder->problem, stop_meter_add(&builder->meter, work));
}

static bool open_bits(MazeBuilder *builder, Node node, uint64_t bits, double cost) {
    return cost == 0 ||
           problem_check(builder->problem, grid_open_bits(builder->maze->grid, node, bits, cost,
                                                          builder->meter.stop));
}

bool builder_check_profiles(MazeBuilder *builder, MazedCell cell) {
    const Profiles *profiles = builder->options->profiles;
    MazedStatus failure = profiles ? profiles->failure : MAZED_OK;
    if (failure == MAZED_INVALID_ARGUMENT) {
        return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                            "The number at %s is out of range. With `profiles`, a value is 0, or "
                            "its size lies between 1e-45 and 1e45.",
                            builder_place(builder, cell).text);
    }
    if (failure == MAZED_UNSUPPORTED) {
        return problem_fail(builder->problem, PROBLEM_TOO_LARGE,
                            "With `profiles`, a maze may have %d different words or stacks of "
                            "tiles, and this one has more.",
                            VALUE_TABLE_MOST_TEXTS);
    }
    return problem_check(builder->problem, failure);
}

/* The advice is left to whoever counts such values. */
bool builder_put_unknown(MazeBuilder *builder, MazedCell cell, CellValue value) {
    const MazedGrid *grid = builder->maze->grid;
    Evidence *evidence = builder->evidence;
    builder->bad_cell = cell;
    if (!builder_check_profiles(builder, cell)) {
        return false;
    }
    if (!value.text && (!isfinite(value.number) || builder->options->legend->values_are_costs)) {
        return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                            "The number at %s is out of range. A cost lies between %g and %g.",
                            builder_place(builder, cell).text, MAZED_MIN_COST, MAZED_MAX_COST);
    }
    bool is_on_border =
        cell.row == 0 || cell.col == 0 || cell.row == grid->rows - 1 || cell.col == grid->cols - 1;
    if (evidence->unknown && histogram_add(evidence->unknown, value, is_on_border)) {
        return open_bits(builder, grid_node(grid, cell), 1, 1) && count_work(builder, 8);
    }
    evidence->has_unknown = true;
    const char *quote = value.text ? "\"" : "";
    return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                        "The value %s%s%s at %s has no meaning.", quote,
                        cell_value_text(value).text, quote, builder_place(builder, cell).text);
}

static bool mark_source(MazeBuilder *builder, MazedCell cell) {
    Maze *maze = builder->maze;
    MazedCell first = numbered(builder, maze->source);
    if (!maze->has_source) {
        maze->has_source = true;
        maze->source = cell;
    } else if (builder->options->legend->source.is_named) {
        problem_set(builder->problem, PROBLEM_INVALID_FIELD,
                    "The value of `source` is at row %d, column %d and again at %s. A route has "
                    "one source: give its coordinates.",
                    first.row, first.col, builder_place(builder, cell).text);
        problem_point_at(builder->problem, "/source");
        return false;
    } else if (!builder->options->source_given) {
        builder->bad_cell = cell;
        return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                            "There is a second source mark at %s; the first is at row %d, column "
                            "%d. Keep one, give `source`, or make the letter terrain by naming it "
                            "in `open` or `costs`.",
                            builder_place(builder, cell).text, first.row, first.col);
    }
    return true;
}

/* Characters are looked up once. An unknown one is rare, so 0 can mean "not yet". */
static inline CellMeaning character_meaning(MazeBuilder *builder, char character) {
    CellMeaning *meaning = &builder->by_character[(size_t)character];
    if (meaning->kind == CELL_UNKNOWN) {
        *meaning = builder_meaning(builder, cell_value_of_text(&character, 1));
    }
    return *meaning;
}

static CellMeaning meaning_of(MazeBuilder *builder, CellValue value) {
    if (!value.text && value.number >= 0 && value.number <= 9 &&
        value.number == (int)value.number) {
        return character_meaning(builder, (char)('0' + (int)value.number));
    }
    if (value.text && value.size == 1 && (uint8_t)*value.text < COUNT_OF(builder->by_character)) {
        return character_meaning(builder, *value.text);
    }
    return builder_meaning(builder, value);
}

bool builder_put_meaning(MazeBuilder *builder, MazedCell cell, CellMeaning meaning) {
    builder->evidence->has_source |= meaning.kind == CELL_SOURCE;
    builder->evidence->has_destination |= meaning.kind == CELL_DESTINATION;
    if (meaning.kind == CELL_SOURCE && !mark_source(builder, cell)) {
        return false;
    }
    if (meaning.kind == CELL_DESTINATION &&
        !problem_check(builder->problem, cell_list_push(&builder->maze->destinations, cell))) {
        return false;
    }
    MazedGrid *grid = builder->maze->grid;
    uint64_t is_open = meaning.kind != CELL_WALL;
    return problem_check(builder->problem, grid_open_bits(grid, grid_node(grid, cell), is_open,
                                                          meaning.cost, builder->meter.stop)) &&
           count_work(builder, 1);
}

bool builder_put_masks(MazeBuilder *builder, MazedCell first, const MaskRun *run) {
    builder->evidence->has_masks = true;
    return problem_check(builder->problem,
                         masks_put(builder->maze->grid, builder->options->masks, first, run)) &&
           count_work(builder, 8);
}

static bool put_mask(MazeBuilder *builder, MazedCell cell, CellValue value) {
    if (builder->options->masks->key_count > 0) {
        builder->bad_cell = cell;
        return problem_fail(
            builder->problem, PROBLEM_BAD_CELL,
            "The cell at %s is \"%s\", and `%s` is for cells that are JSON objects.",
            builder_place(builder, cell).text, cell_value_text(value).text,
            builder->options->masks->are_passages ? "passage_keys" : "wall_keys");
    }
    MaskRun run = masks_of_value(value);
    if (run.count > 0) {
        return builder_put_masks(builder, cell, &run);
    }
    builder->bad_cell = cell;
    return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                        "The value \"%s\" at %s is no mask of four sides: a whole number from 0 to "
                        "15, or a hexadecimal digit.",
                        cell_value_text(value).text, builder_place(builder, cell).text);
}

bool builder_put(MazeBuilder *builder, MazedCell cell, CellValue value) {
    if (builder->options->masks) {
        return put_mask(builder, cell, value);
    }
    CellMeaning meaning = meaning_of(builder, value);
    evidence_note(builder->evidence, value, meaning.kind);
    if (meaning.kind == CELL_UNKNOWN) {
        return builder_put_unknown(builder, cell, value);
    }
    builder->maze->has_zeros |= !value.text && value.number == 0;
    return builder_put_meaning(builder, cell, meaning);
}

static void put_classes(const MazeBuilder *builder, Node first, const char *text, size_t count) {
    const MazedGrid *grid = builder->maze->grid;
    uint8_t *classes = grid->classes + first;
    int16_t by_character[COUNT_OF(builder->by_character)];
    memset(by_character, NO_CLASS, sizeof by_character);
    for (size_t i = 0; i < count; i++) {
        int16_t *class = &by_character[(size_t)text[i]];
        if (*class == NO_CLASS) {
            double cost = builder->by_character[(size_t)text[i]].cost;
            *class = (int16_t)(cost > 0 ? palette_find(grid->palette, cost) : 0);
        }
        classes[i] = (uint8_t) * class;
    }
}

/* Puts characters that have been put before, whose costs the grid therefore has room for. Returns
 * how many. */
static size_t put_known_characters(MazeBuilder *builder, MazedCell first, const char *text,
                                   size_t size) {
    MazedGrid *grid = builder->maze->grid;
    Node node = grid_node(grid, first);
    uint64_t open[64];
    size_t most = 64 * COUNT_OF(open);
    size_t count = alphabet_sort(&builder->alphabet, text, size < most ? size : most, open);
    grid_set_words(grid, node, open, (count + 63) / 64, 0);
    if (grid->classes && count > 0) {
        put_classes(builder, node, text, count);
    }
    for (size_t i = 0; grid->numbers && i < count; i++) {
        grid->numbers[(size_t)node + i] = builder->by_character[(size_t)text[i]].cost;
    }
    return count;
}

/* Returns the character's size in bytes, or 0 on failure. */
static size_t put_new_character(MazeBuilder *builder, MazedCell cell, const char *text,
                                size_t size) {
    uint8_t character = (uint8_t)*text;
    size_t bytes = utf8_character_size(text, size);
    if (!builder_put(builder, cell, cell_value_of_text(text, bytes))) {
        return 0;
    }
    CellKind kind = character < COUNT_OF(builder->by_character)
                        ? builder->by_character[character].kind
                        : CELL_UNKNOWN;
    if (kind == CELL_WALL || kind == CELL_OPEN) {
        alphabet_add(&builder->alphabet, *text, kind == CELL_OPEN);
    }
    return bytes;
}

bool builder_put_characters(MazeBuilder *builder, MazedCell first, const char *text, size_t size) {
    MazedCell cell = first;
    for (MaskRun run; read_options_take_digit_masks(builder->options) &&
                      (run = masks_of_digits(text, size)).count > 0;) {
        if (!builder_put_masks(builder, cell, &run)) {
            return false;
        }
        text += run.count;
        size -= run.count;
        cell.col += (int32_t)run.count;
    }
    for (const char *end = text + size; text < end;) {
        size_t cells = put_known_characters(builder, cell, text, (size_t)(end - text));
        size_t bytes = cells ? cells : put_new_character(builder, cell, text, (size_t)(end - text));
        if (bytes == 0 || !count_work(builder, cells / 8)) {
            return false;
        }
        text += bytes;
        cell.col += cells ? (int32_t)cells : 1;
    }
    return true;
}

static bool put_each_bit(MazeBuilder *builder, MazedCell first, const uint64_t *bits,
                         size_t count) {
    for (size_t i = 0; i < count; i++, first.col++) {
        if (!builder_put(builder, first,
                         cell_value_of_number(bits[i / 64] >> i % 64 & 1 ? 1 : 0))) {
            return false;
        }
    }
    return true;
}

/* No legend leaves 0 or 1 without a meaning. */
bool builder_put_bits(MazeBuilder *builder, MazedCell first, const uint64_t *bits, size_t count) {
    Maze *maze = builder->maze;
    MazedGrid *grid = maze->grid;
    if (builder->options->masks || character_meaning(builder, '0').kind >= CELL_SOURCE ||
        character_meaning(builder, '1').kind >= CELL_SOURCE) {
        return put_each_bit(builder, first, bits, count);
    }
    double zero_cost = character_meaning(builder, '0').cost;
    double one_cost = character_meaning(builder, '1').cost;
    Node node = grid_node(grid, first);
    size_t word = 0;
    /* Soon nothing is left to learn from the usual maze, of walls and one cost. */
    if (maze->has_zeros && grid_is_uniform(grid) && (zero_cost == 0) != (one_cost == 0) &&
        zero_cost + one_cost == grid->min_cost) {
        word = count / 64;
        grid_set_words(grid, node, bits, word, one_cost == 0 ? UINT64_MAX : 0);
    }
    for (; word * 64 < count; word++) {
        size_t left = count - word * 64;
        uint64_t cells = left < 64 ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        Node at = node + (Node)word * 64;
        builder->evidence->has_floor |= (bits[word] & cells) != 0;
        maze->has_zeros |= (~bits[word] & cells) != 0;
        if (!open_bits(builder, at, bits[word] & cells, one_cost) ||
            !open_bits(builder, at, ~bits[word] & cells, zero_cost)) {
            return false;
        }
    }
    return count_work(builder, 1 + count / 16);
}
