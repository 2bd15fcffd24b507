/* Encodes a map as a record (record.h). */
#include "format/profiles.h"
#include "store/record.h"

#include <endian.h>

#include "base/double_bits.h"
#include "base/stop.h"
#include "grid/links.h"
#include "grid/world.h"

_Static_assert((int)PALETTE_SIZE == (int)RECORD_PALETTE_MAX, "a map's id depends on this limit");

typedef struct {
    Buffer *out;
    const MazedGrid *grid;
    Palette palette; /* the distinct costs, in order of first appearance */
    bool has_many_costs;
    uint64_t pending_bits; /* open bits that do not fill a word yet */
    int pending_count;
} Writer;

/* Takes up to 64 neighbours in a row, with `first` in bit 0 of `open`. */
typedef void WordVisitor(Writer *writer, Node first, uint64_t open, int width);

static inline void put(Buffer *out, uint64_t value, size_t bytes) {
    uint64_t little_endian = htole64(value);
    buffer_append(out, &little_endian, bytes);
}

static void put_cell(Buffer *out, MazedCell cell) {
    put(out, (uint32_t)cell.row, 4);
    put(out, (uint32_t)cell.col, 4);
}

static void collect_costs(Writer *writer, Node first, uint64_t open, int width) {
    (void)width;
    if (grid_is_uniform(writer->grid)) {
        open &= -open; /* one cell speaks for all */
    }
    for (; open && !writer->has_many_costs; open &= open - 1) {
        Node node = first + __builtin_ctzll(open);
        writer->has_many_costs =
            palette_add(&writer->palette, grid_node_cost(writer->grid, node)) == NO_CLASS;
    }
}

static void put_open_bits(Writer *writer, Node first, uint64_t open, int width) {
    (void)first;
    writer->pending_bits |= open << writer->pending_count;
    if (writer->pending_count + width >= 64) {
        put(writer->out, writer->pending_bits, 8);
        writer->pending_bits = open >> 1 >> (63 - writer->pending_count);
    }
    writer->pending_count = (writer->pending_count + width) % 64;
}

static void put_costs(Writer *writer, Node first, uint64_t open, int width) {
    (void)width;
    for (; open; open &= open - 1) {
        double cost = grid_node_cost(writer->grid, first + __builtin_ctzll(open));
        if (writer->has_many_costs) {
            put(writer->out, double_bits(cost), 8);
        } else {
            put(writer->out, (uint64_t)palette_find(&writer->palette, cost), 1);
        }
    }
}

static MazedStatus visit_words(Writer *writer, WordVisitor *visit, const MazedStop *stop) {
    const MazedGrid *grid = writer->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += 64) {
            int width = grid->cols - col < 64 ? grid->cols - col : 64;
            Node first = grid_node(grid, (MazedCell){row, col});
            visit(writer, first, grid_bits(grid, first) & UINT64_MAX >> (64 - width), width);
            status = stop_meter_add(&meter, (uint64_t)width);
        }
    }
    return status;
}

static unsigned sections_of(const Maze *maze) {
    const MazedGrid *grid = maze->grid;
    bool has_clearance = grid->clearance.radius > 0 || grid->clearance.distance > 0;
    return (grid->wrap || grid->hex ? SECTION_SHAPE : 0) | (grid->barred ? SECTION_BARRED : 0) |
           (grid->one_way ? SECTION_ONE_WAY : 0) | (grid->links ? SECTION_LINKS : 0) |
           (maze->frame.resolution > 0 ? SECTION_FRAME : 0) |
           (has_clearance ? SECTION_CLEARANCE : 0);
}

static void put_planes(Buffer *out, const MazedGrid *grid, const uint64_t *block) {
    for (Direction side = DOWN; side <= LEFT; side++) {
        for (size_t word = 0; word < grid_word_count(grid); word++) {
            put(out, block[world_plane_start(grid, side) + word], 8);
        }
    }
}

/* Adding 0 makes -0 into 0. */
static void put_reals(Buffer *out, const double *reals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put(out, double_bits(reals[i] + 0.0), 8);
    }
}

static void put_links(Buffer *out, const LinkTable *table) {
    put(out, table->count, 4);
    for (const MazedLink *link = table->links; link < table->links + table->count; link++) {
        put_cell(out, link->from);
        put_cell(out, link->to);
        put(out, (link->one_way ? LINK_ONE_WAY : 0) | (link->has_cost ? LINK_HAS_COST : 0), 4);
        put_reals(out, &(double){link->has_cost ? link->cost : 0}, 1);
    }
}

static void put_rules(Buffer *out, MazedRules rules) {
    put(out, rules.diagonal, 4);
    put(out, (uint32_t)rules.agent_size, 4);
    put(out, rules.diagonal == MAZED_DIAGONAL_NEVER ? 0 : double_bits(rules.diagonal_cost), 8);
}

static void put_clearance(Buffer *out, MazedClearance clearance) {
    put_reals(out, (double[]){clearance.radius, clearance.distance, clearance.cost}, 3);
}

static void put_value(Buffer *out, CellValue value) {
    put(out, value.text ? value.size : (uint32_t)RECORD_VALUE_IS_NUMBER, 4);
    if (value.text) {
        buffer_append(out, value.text, value.size);
    } else {
        put_reals(out, &value.number, 1);
    }
}

static void put_legend(Buffer *out, const Legend *legend) {
    put(out,
        legend->has_open * LEGEND_HAS_OPEN + legend->has_walls * LEGEND_HAS_WALLS +
            legend->has_range * LEGEND_HAS_RANGE +
            legend->values_are_costs * LEGEND_VALUES_ARE_COSTS +
            legend->source.is_named * LEGEND_NAMES_SOURCE +
            legend->destination.is_named * LEGEND_NAMES_DESTINATION,
        4);
    if (legend->has_range) {
        put_reals(out, (double[]){legend->min, legend->max}, 2);
    }
    if (legend->source.is_named) {
        put_value(out, legend->source.value);
    }
    if (legend->destination.is_named) {
        put_value(out, legend->destination.value);
    }
    put(out, legend_entry_count(legend), 4);
    for (size_t i = 0; i < legend_entry_count(legend); i++) {
        const LegendEntry *entry = &legend_entries(legend)[i];
        put_value(out, entry->value);
        put_reals(out, &entry->cost, 1);
        put(out, entry->is_listed, 1);
    }
}

static void put_profiles(Buffer *out, const Profiles *profiles) {
    put(out, profiles->count, 4);
    put(out, profiles->dialect, 4);
    put(out, (uint32_t)profiles->floats.digits, 4);
    put(out, (uint32_t)profiles->floats.least_exponent, 4);
    put(out, value_table_count(&profiles->texts), 4);
    for (size_t i = 0; i < value_table_count(&profiles->texts); i++) {
        put_value(out, value_table_at(&profiles->texts, i));
    }
    put_legend(out, &profiles->common);
    put_legend(out, &profiles->declared);
    for (const Profile *profile = profiles->each; profile < profiles->each + profiles->count;
         profile++) {
        put_value(out, (CellValue){profile->name, strlen(profile->name), 0});
        put_rules(out, profile->rules);
        put_clearance(out, profile->clearance);
        put_legend(out, &profile->legend);
    }
}

static void put_sections(Buffer *out, const Maze *maze, unsigned sections) {
    const MazedGrid *grid = maze->grid;
    put(out, sections, 4);
    if (sections & SECTION_SHAPE) {
        put(out, grid->wrap, 4);
        put(out, grid->hex, 4);
    }
    if (sections & SECTION_BARRED) {
        put(out, grid->has_fences, 4);
        put_planes(out, grid, grid->barred);
    }
    if (sections & SECTION_ONE_WAY) {
        put_planes(out, grid, grid->one_way);
    }
    if (sections & SECTION_LINKS) {
        put_links(out, grid->links);
    }
    if (sections & SECTION_FRAME) {
        put_reals(out, (double[]){maze->frame.resolution, maze->frame.x, maze->frame.y}, 3);
    }
    if (sections & SECTION_CLEARANCE) {
        put_clearance(out, grid->clearance);
    }
}

static bool has_tagged_sections(const Maze *maze) {
    return frame_has_offset(maze->frame) || maze->frame.y_down || maze->unsound_diagonals ||
           maze->lacks_default_ends || maze->profiles;
}

static void put_tag(Buffer *out, RecordTag tag, uint64_t content_bytes) {
    put(out, tag, 4);
    put(out, content_bytes, 8);
}

static void put_tagged_sections(Buffer *out, const Maze *maze) {
    if (frame_has_offset(maze->frame)) {
        put_tag(out, TAG_OFFSET, 8);
        put_cell(out, maze->frame.offset);
    }
    if (maze->frame.y_down) {
        put_tag(out, TAG_Y_DOWN, 0);
    }
    if (maze->unsound_diagonals) {
        put_tag(out, TAG_UNSOUND_DIAGONALS, 4);
        put(out, maze->unsound_diagonals, 4);
    }
    if (maze->lacks_default_ends) {
        put_tag(out, TAG_NO_DEFAULT_ENDS, 0);
    }
    if (maze->profiles) {
        Buffer content = {0};
        put_profiles(&content, profiles_of(maze));
        put_tag(out, TAG_PROFILES, content.size);
        buffer_append(out, content.data, content.size);
        out->failed |= content.failed;
        buffer_free(&content);
    }
}

static uint32_t oldest_format_for(const Maze *maze) {
    if (has_tagged_sections(maze)) {
        return 3;
    }
    return sections_of(maze) ? 2 : 1;
}

static void put_header(Writer *writer, const Maze *maze, MazedRules rules) {
    Buffer *out = writer->out;
    buffer_append_text(out, RECORD_MAGIC);
    put(out, oldest_format_for(maze), 4);
    put_cell(out, (MazedCell){maze->grid->rows, maze->grid->cols});
    put_rules(out, rules);
    put(out, maze->has_source, 4);
    if (maze->has_source) {
        put_cell(out, maze->source);
    }
    put(out, maze->destinations.count, 4);
    for (size_t i = 0; i < maze->destinations.count; i++) {
        put_cell(out, maze->destinations.cells[i]);
    }
    uint32_t listed = writer->has_many_costs ? 0 : (uint32_t)writer->palette.count;
    put(out, listed, 4);
    for (uint32_t i = 0; i < listed; i++) {
        put(out, double_bits(writer->palette.costs[i]), 8);
    }
}

MazedStatus record_write(const Maze *maze, MazedRules rules, const MazedStop *stop,
                         Buffer *record) {
    const MazedGrid *grid = maze->grid;
    Writer writer = {.out = record, .grid = grid};
    MazedStatus status = visit_words(&writer, collect_costs, stop);
    if (status != MAZED_OK) {
        return status;
    }
    size_t cost_width = writer.has_many_costs ? 8 : writer.palette.count > 1;
    size_t bit_bytes = ((size_t)grid->rows * (size_t)grid->cols + 7) / 8;
    put_header(&writer, maze, rules);
    if (!buffer_reserve(record, bit_bytes + cost_width * grid_open_count(grid))) {
        return MAZED_NO_MEMORY;
    }
    status = visit_words(&writer, put_open_bits, stop);
    put(record, writer.pending_bits, (size_t)(writer.pending_count + 7) / 8);
    if (status == MAZED_OK && cost_width > 0) {
        status = visit_words(&writer, put_costs, stop);
    }
    if (status == MAZED_OK && oldest_format_for(maze) >= 2) {
        put_sections(record, maze, sections_of(maze));
        put_tagged_sections(record, maze);
    }
    return record->failed ? MAZED_NO_MEMORY : status;
}
