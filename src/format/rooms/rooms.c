#include "format/rooms/rooms.h"

#include <unistr.h>

#include "base/memory.h"
#include "grid/world.h"

enum { MARK_REACH = 3 }; /* how many columns outside the outline a mark may stand */

typedef struct {
    Lattice *lattice;
    Reading *reading;
    MazedGrid *grid;
    uint8_t *posts_above; /* the ink of the last line of floors, by post */
    bool *has_content;    /* by room, in the row at hand */
    MazedCell gaps[3];    /* the first rooms that the outline leaves open, in reading order */
    size_t gap_count;
} Tracer;

static bool put_fence(Tracer *tracer, MazedCell cell, Direction side) {
    return problem_check(
        tracer->reading->problem,
        grid_fence_bits(tracer->grid, grid_node(tracer->grid, cell), 1, side, MAZED_BLOCKS_BOTH));
}

static bool is_mark(const Tracer *tracer, Span text) {
    CellValue value = cell_value_of_text(text.at, span_size(text));
    return legend_meaning(tracer->reading->options->legend, value).kind >= CELL_SOURCE;
}

/* What is written in some columns, without what a route drawn in them leaves. "SS" is "S". */
static Span content_of(Glyphs *glyphs, size_t first, size_t end) {
    while (first < end && glyph_at(glyphs, first) != INK_TEXT) {
        first++;
    }
    while (end > first && glyph_at(glyphs, end - 1) != INK_TEXT) {
        end--;
    }
    Span text = glyphs_text(glyphs, first, end);
    Span core = span_trim_end(span_trim_start(text, ".*\"', "), ".*\"', ");
    text = span_is_empty(core) ? text : core;
    int size = span_is_empty(text) ? 0 : u8_mblen((const uint8_t *)text.at, span_size(text));
    bool repeats = size > 0 && !is_digit(*text.at) &&
                   memcmp(text.at, text.at + size, span_size(text) - (size_t)size) == 0;
    return repeats ? span_head(text, (size_t)size) : text;
}

/* Letters such as X and @ are walls in a drawing of cells, but in a room they may well be marks. */
static bool put_content(Tracer *tracer, MazedCell room, Span text, bool fills_room) {
    const Legend *legend = tracer->reading->options->legend;
    MazeBuilder *builder = &tracer->reading->builder;
    CellValue value = cell_value_of_text(text.at, span_size(text));
    CellKind kind = legend_meaning(legend, value).kind;
    bool is_solid = lattice_is_table(tracer->lattice) ||
                    (fills_room && (*text.at == '#' || span_take(&text, "█")));
    bool is_doubtful =
        kind == CELL_WALL && !is_solid && !legend->has_open && !legend_names(legend, value);
    if (tracer->has_content[room.col] && kind < CELL_SOURCE) {
        return true;
    }
    tracer->has_content[room.col] = true;
    return (is_doubtful ? builder_put_unknown : builder_put)(builder, room, value);
}

/* A mark in a gap of the outline, or just outside it, belongs to the room there. One in a doorway
 * could belong to either room. */
static bool put_side_mark(Tracer *tracer, MazedCell room, size_t first, size_t end,
                          bool is_outline) {
    Span text = content_of(&tracer->lattice->glyphs, first, end);
    if (span_is_empty(text) || !is_mark(tracer, text)) {
        return true;
    }
    if (!is_outline) {
        MazedCell offset = tracer->reading->options->offset;
        hint_add(tracer->reading->options->hint, "ends_taken",
                 "The mark on line %zu stands between two rooms, and was taken for the one at row "
                 "%d, column %d.",
                 tracer->reading->builder.line, room.row + offset.row, room.col + offset.col);
    }
    return put_content(tracer, room, text, false);
}

static void note_gap(Tracer *tracer, MazedCell room) {
    for (size_t i = 0; i < tracer->gap_count; i++) {
        if (cell_equal(tracer->gaps[i], room)) {
            return;
        }
    }
    if (tracer->gap_count < 3) {
        tracer->gaps[tracer->gap_count++] = room;
    }
}

/* The side of a room, which is drawn or else lies open in those columns. */
static bool put_side(Tracer *tracer, MazedCell room, Direction side, bool is_drawn, size_t first,
                     size_t end) {
    Glyphs *glyphs = &tracer->lattice->glyphs;
    bool is_outline = !grid_contains(tracer->grid, cell_step(room, side));
    if (is_drawn && !lattice_is_table(tracer->lattice) && !put_fence(tracer, room, side)) {
        return false;
    }
    if (is_outline && !is_drawn) {
        note_gap(tracer, room);
    }
    return !(glyphs->all & INK_TEXT) || put_side_mark(tracer, room, first, end, is_outline);
}

/* Two arms make a line if they meet. A drawing without half lines leaves a free end blank. */
static bool arms_meet(uint8_t first, uint8_t first_arm, uint8_t second, uint8_t second_arm) {
    return (first & first_arm && (second & second_arm || !second)) ||
           (!first && second & second_arm);
}

static size_t post_column(const Lattice *lattice, int32_t post) {
    return lattice->left + (size_t)post * lattice->across;
}

/* The line of floors below `row`, which is -1 for the top one. */
static bool trace_floors(Tracer *tracer, int32_t row) {
    const Lattice *lattice = tracer->lattice;
    const Glyphs *glyphs = &lattice->glyphs;
    bool holds_rooms = row >= 0 && lattice->style.kind == LINES_UNDERSCORES;
    for (int32_t col = 0; col < tracer->grid->cols; col++) {
        size_t post = post_column(lattice, col);
        size_t end = post + lattice->across;
        bool is_drawn = lattice->across == 1 ? arms_meet(glyph_at(glyphs, post), INK_RIGHT,
                                                         glyph_at(glyphs, end), INK_LEFT)
                                             : glyphs_between(glyphs, post + 1, end) & INK_ACROSS;
        /* A mark hides the underscore below it, which is taken to be there only in the outline. */
        is_drawn |= holds_rooms && row == tracer->grid->rows - 1 &&
                    glyphs_between(glyphs, post + 1, end) == INK_TEXT;
        if (!put_side(tracer, (MazedCell){row < 0 ? 0 : row, col}, row < 0 ? UP : DOWN, is_drawn,
                      holds_rooms ? end : post + 1, end)) {
            return false;
        }
    }
    return true;
}

static bool trace_room(Tracer *tracer, MazedCell room) {
    Glyphs *glyphs = &tracer->lattice->glyphs;
    size_t first = post_column(tracer->lattice, room.col) + 1;
    size_t end = post_column(tracer->lattice, room.col + 1);
    if (!(glyphs_between(glyphs, first, end) & INK_TEXT)) {
        return true;
    }
    bool fills_room = glyph_at(glyphs, first) && glyph_at(glyphs, end - 1);
    return put_content(tracer, room, content_of(glyphs, first, end), fills_room);
}

static bool trace_bars(Tracer *tracer, int32_t row) {
    const Lattice *lattice = tracer->lattice;
    bool is_compact = lattice_is_compact(lattice);
    int32_t cols = tracer->grid->cols;
    for (int32_t post = 0; post <= cols; post++) {
        size_t column = post_column(lattice, post);
        uint8_t ink = glyph_at(&lattice->glyphs, column);
        bool is_drawn = is_compact ? arms_meet(tracer->posts_above[post], INK_DOWN, ink, INK_UP)
                                   : ink & INK_BAR;
        size_t first = post > 0 ? column : column > MARK_REACH ? column - MARK_REACH : 0;
        size_t end = is_compact ? first : column + 1 + (post == cols ? MARK_REACH : 0);
        MazedCell room = {row, post < cols ? post : cols - 1};
        if (!put_side(tracer, room, post < cols ? LEFT : RIGHT, is_drawn, first, end) ||
            (post < cols && !is_compact && !trace_room(tracer, room))) {
            return false;
        }
    }
    return true;
}

static bool finish_row(Tracer *tracer, int32_t row) {
    for (MazedCell room = {row, 0}; room.col < tracer->grid->cols; room.col++) {
        Node node = grid_node(tracer->grid, room);
        tracer->reading->builder.evidence->has_floor |= !tracer->has_content[room.col];
        if (!problem_check(tracer->reading->problem,
                           grid_open_bits(tracer->grid, node, !tracer->has_content[room.col], 1,
                                          tracer->reading->options->stop))) {
            return false;
        }
        tracer->has_content[room.col] = false;
    }
    return true;
}

static bool trace_line(Tracer *tracer, size_t y) {
    const Lattice *lattice = tracer->lattice;
    int32_t row = (int32_t)((y + lattice->down - 1) / lattice->down) - 1;
    bool has_bars = lattice_line_has_bars(lattice, y) || (y > 0 && lattice_is_compact(lattice));
    if (has_bars && !trace_bars(tracer, row)) {
        return false;
    }
    if (y % lattice->down != 0) {
        return true;
    }
    for (int32_t post = 0; post <= tracer->grid->cols; post++) {
        tracer->posts_above[post] = glyph_at(&lattice->glyphs, post_column(lattice, post));
    }
    return trace_floors(tracer, row) && (row < 0 || finish_row(tracer, row));
}

/* On the line above or below the drawing, a mark that stands alone at a gap. */
static bool trace_margin(Tracer *tracer, Span line, int32_t row, Direction side) {
    Lattice *lattice = tracer->lattice;
    if (lattice_is_table(lattice) || span_word_count(line) > 2 ||
        span_size(line) > 4 * (lattice->left + lattice->width)) {
        return true;
    }
    if (!glyphs_read(&lattice->glyphs, line, lattice->style)) {
        return problem_no_memory(tracer->reading->problem);
    }
    for (MazedCell room = {row, 0}; room.col < tracer->grid->cols; room.col++) {
        size_t post = post_column(lattice, room.col);
        bool stands_alone = !glyph_at(&lattice->glyphs, post) &&
                            !glyph_at(&lattice->glyphs, post + lattice->across);
        if (stands_alone && !grid_bars(tracer->grid, grid_node(tracer->grid, room), side) &&
            !put_side_mark(tracer, room, post + 1, post + lattice->across, true)) {
            return false;
        }
    }
    return true;
}

static bool trace(Tracer *tracer) {
    Lattice *lattice = tracer->lattice;
    MazeBuilder *builder = &tracer->reading->builder;
    Lines lines = lattice->above;
    for (size_t y = 0; y <= lattice->height; y++) {
        bool has_line = lattice_next_line(lattice, &lines);
        builder->line = lines.number;
        if (!has_line || !trace_line(tracer, y)) {
            return false;
        }
    }
    builder->line = lattice->above.number;
    if (builder->line > 0 && !trace_margin(tracer, lattice->above.line, 0, UP)) {
        return false;
    }
    builder->line = lines.number + 1;
    return !lines_next(&lines) || trace_margin(tracer, lines.line, tracer->grid->rows - 1, DOWN);
}

/* Gaps stand in for the ends that have no mark, if there are just enough of them. */
static bool take_gaps(Tracer *tracer) {
    Maze *maze = tracer->reading->maze;
    const ReadOptions *options = tracer->reading->options;
    bool has_destination = maze->destinations.count > 0;
    MazedCell spare[3];
    size_t count = 0;
    for (size_t i = 0; i < tracer->gap_count; i++) {
        MazedCell gap = tracer->gaps[i];
        if (grid_cell_is_open(tracer->grid, gap) &&
            !(maze->has_source && cell_equal(gap, maze->source)) &&
            !(has_destination && cell_equal(gap, maze->destinations.cells[0]))) {
            spare[count++] = gap;
        }
    }
    size_t needed = (size_t)!maze->has_source + !has_destination;
    if (needed == 0 || count != needed || tracer->gap_count == 3) {
        bool lacks_end = (!maze->has_source && !options->source_given) ||
                         (!has_destination && !options->destination_given);
        if (lacks_end && count > 0) {
            hint_add(options->hint, "ends_taken",
                     "The outline has %s, so an end without a mark is taken to be a corner. Give "
                     "`source` and `destination` if it is not.",
                     tracer->gap_count == 1 ? "only one gap" : "several gaps");
        }
        return true;
    }
    if (!maze->has_source) {
        maze->has_source = true;
        maze->source = spare[0];
    }
    return has_destination || problem_check(tracer->reading->problem,
                                            cell_list_push(&maze->destinations, spare[count - 1]));
}

bool rooms_read(Lattice *lattice) {
    Reading *reading = lattice->reading;
    size_t cols = lattice->width / lattice->across;
    if (!reading_start(reading, lattice->height / lattice->down, cols)) {
        return false;
    }
    if (!lattice_is_table(lattice)) {
        reading->builder.evidence->has_floor = true;
        reading->maze->lines = lattice->style;
    }
    Tracer tracer = {.lattice = lattice,
                     .reading = reading,
                     .grid = reading->maze->grid,
                     .posts_above = memory_zeroed(cols + 1, sizeof *tracer.posts_above),
                     .has_content = memory_zeroed(cols, sizeof *tracer.has_content)};
    bool ok = ((tracer.posts_above && tracer.has_content) || problem_no_memory(reading->problem)) &&
              trace(&tracer) && take_gaps(&tracer);
    memory_free(tracer.posts_above);
    memory_free(tracer.has_content);
    return ok;
}
