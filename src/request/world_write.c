#include "request/world_write.h"
#include "request/fields.h"

#include <math.h>

#include "base/array.h"
#include "base/stop.h"
#include "grid/links.h"
#include "grid/world.h"

/* What to write after the area of a cell that has something on this side. NULL if it has nothing.
 */
typedef const char *SideText(const MazedGrid *grid, MazedCell cell, Direction side);

/* A fence between two cells is written once, for the upper or the left one. */
static const char *fence_text(const MazedGrid *grid, MazedCell cell, Direction side) {
    static const char *const TEXTS[] = {NULL, "\"blocks\":\"out\",\"sides\"",
                                        "\"blocks\":\"in\",\"sides\"", "\"sides\""};
    if (side >= UP && grid_contains(grid, cell_step(cell, side))) {
        return NULL;
    }
    Node node = grid_node(grid, cell);
    return TEXTS[grid_is_fenced(grid, node, side) +
                 2 * grid_is_fenced(grid, node + direction_offset(grid, side),
                                    direction_opposite(side))];
}

static const char *one_way_text(const MazedGrid *grid, MazedCell cell, Direction side) {
    return grid_is_one_way(grid, grid_node(grid, cell), side) ? "\"direction\"" : NULL;
}

static void write_area(Buffer *out, const Coordinates *coordinates, MazedCell first,
                       MazedCell last) {
    bool is_rect = !cell_equal(first, last);
    buffer_append_text(out, is_rect ? "{\"rect\":[" : "{\"cell\":[");
    char *at = buffer_reserve(out, (size_t)2 * CELL_ROOM);
    if (at) {
        at = put_pair(at, coordinates, first);
        *at = ',';
        write_up_to(out, is_rect ? put_pair(at + 1, coordinates, last) : at);
    }
}

/* Neighbours in a row that are alike become one rect. */
static MazedStatus write_side(Buffer *out, const Coordinates *coordinates, SideText *text_of,
                              Direction side, StopMeter *meter) {
    const MazedGrid *grid = coordinates->grid;
    MazedStatus status = MAZED_OK;
    for (MazedCell cell = {0}; cell.row < grid->rows && status == MAZED_OK;) {
        const char *text = text_of(grid, cell, side);
        MazedCell last = cell;
        while (last.col + 1 < grid->cols && text_of(grid, cell_step(last, RIGHT), side) == text) {
            last.col++;
        }
        if (text) {
            write_area(out, coordinates, cell, last);
            buffer_printf(out, "],%s:\"%c\"},", text, direction_letter(side));
        }
        status = out->failed ? MAZED_NO_MEMORY
                             : stop_meter_add(meter, (uint64_t)(last.col - cell.col) + 8);
        cell = last.col + 1 < grid->cols ? cell_step(last, RIGHT) : (MazedCell){cell.row + 1, 0};
    }
    return status;
}

static MazedStatus write_sides(Buffer *out, const Coordinates *coordinates, const char *name,
                               SideText *text_of, StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    buffer_printf(out, ",\"%s\":[", name);
    for (Direction side = DOWN; side <= LEFT && status == MAZED_OK; side++) {
        status = write_side(out, coordinates, text_of, side, meter);
    }
    write_list_end(out, ']');
    return status;
}

static void write_links(Buffer *out, const Coordinates *coordinates, const MazedLink *links,
                        size_t count) {
    buffer_append_text(out, ",\"links\":[");
    for (const MazedLink *link = links; link < links + count; link++) {
        buffer_append_text(out, "{\"from\":");
        write_cell(out, coordinates, link->from);
        buffer_append_text(out, ",\"to\":");
        write_cell(out, coordinates, link->to);
        if (link->has_cost) {
            buffer_append_text(out, ",\"cost\":");
            write_exact_number(out, link->cost * coordinates->unit);
        }
        buffer_append_text(out, link->one_way ? ",\"one_way\":true}," : "},");
    }
    write_list_end(out, ']');
}

void write_world_shape(Buffer *out, const MazedGrid *grid) {
    if (grid->wrap) {
        buffer_printf(out, ",\"wrap\":\"%s\"", WRAP_NAMES[grid->wrap]);
    }
    if (grid->hex) {
        buffer_printf(out, ",\"hex\":\"%s\"", HEX_NAMES[grid->hex]);
    }
}

MazedStatus write_world_lists(Buffer *out, const Coordinates *coordinates, const MazedStop *stop) {
    const MazedGrid *grid = coordinates->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status =
        grid->has_fences ? write_sides(out, coordinates, "fences", fence_text, &meter) : MAZED_OK;
    if (grid->one_way && status == MAZED_OK) {
        status = write_sides(out, coordinates, "one_way", one_way_text, &meter);
    }
    if (grid->links) {
        write_links(out, coordinates, grid->links->links, grid->links->count);
    }
    return status;
}

static void write_edits(Buffer *out, const Coordinates *coordinates, const Profiles *profiles,
                        const MazedOverlay *changes) {
    buffer_append_text(out, ",\"edits\":[");
    for (size_t i = 0; i < changes->edit_count; i++) {
        const MazedEdit *edit = &changes->edits[i];
        write_area(out, coordinates, edit->area.low, edit->area.high);
        if (profiles && is_code(edit->cost)) {
            buffer_append_text(out, "],\"value\":");
            write_code(out, profiles, edit->cost);
        } else {
            buffer_append_text(out, "],\"cost\":");
            write_exact_number(out, edit->cost);
        }
        buffer_append_text(out, "},");
    }
    write_list_end(out, ']');
}

static void write_fences(Buffer *out, const Coordinates *coordinates, const MazedOverlay *changes) {
    static const char *const ENDS[] = {[MAZED_BLOCKS_BOTH] = "\"},",
                                       [MAZED_BLOCKS_IN] = "\",\"blocks\":\"in\"},",
                                       [MAZED_BLOCKS_OUT] = "\",\"blocks\":\"out\"},"};
    static const Direction SIDES[] = {UP, RIGHT, DOWN, LEFT};
    buffer_append_text(out, ",\"fences\":[");
    for (size_t i = 0; i < changes->fence_count; i++) {
        const MazedFence *fence = &changes->fences[i];
        write_area(out, coordinates, fence->area.low, fence->area.high);
        buffer_append_text(out, "],\"sides\":\"");
        for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
            if (fence->sides >> SIDES[side] & 1) {
                buffer_append_char(out, direction_letter(SIDES[side]));
            }
        }
        buffer_append_text(out, ENDS[fence->blocks]);
    }
    write_list_end(out, ']');
}

static void write_one_ways(Buffer *out, const Coordinates *coordinates,
                           const MazedOverlay *changes) {
    buffer_append_text(out, ",\"one_way\":[");
    for (size_t i = 0; i < changes->one_way_count; i++) {
        const MazedOneWay *one_way = &changes->one_ways[i];
        write_area(out, coordinates, one_way->area.low, one_way->area.high);
        buffer_printf(out, "],\"direction\":\"%c\"},",
                      direction_letter((Direction)__builtin_ctz(one_way->direction)));
    }
    write_list_end(out, ']');
}

static void write_overlay(Buffer *out, const Coordinates *coordinates, const Profiles *profiles,
                          const Overlay *overlay) {
    const MazedOverlay *changes = &overlay->changes;
    buffer_printf(out, "\"%s\":", overlay->name);
    size_t start = out->size;
    if (changes->edit_count > 0) {
        write_edits(out, coordinates, profiles, changes);
    }
    if (changes->fence_count > 0) {
        write_fences(out, coordinates, changes);
    }
    if (changes->one_way_count > 0) {
        write_one_ways(out, coordinates, changes);
    }
    if (changes->link_count > 0) {
        write_links(out, coordinates, changes->links, changes->link_count);
    }
    if (out->size > start) {
        out->data[start] = '{'; /* in place of the first member's comma */
    } else {
        buffer_append_char(out, '{');
    }
    buffer_append_text(out, "},");
}

void write_overlays(Buffer *out, const Coordinates *coordinates, const Profiles *profiles,
                    const MazedOverlays *overlays) {
    buffer_append_text(out, ",\"overlays\":{");
    for (size_t i = 0; i < overlays->count; i++) {
        write_overlay(out, coordinates, profiles, overlays->items[i]);
    }
    write_list_end(out, '}');
}

/* In cells it keeps every digit, so that a map sent again keeps its id. */
static void write_distance(Buffer *out, const Coordinates *coordinates, double cells) {
    if (coordinates->notation == NOTATION_WORLD) {
        write_length(out, coordinates, cells);
    } else {
        write_exact_number(out, cells);
    }
}

static void write_signed(Buffer *out, const char *before, double number) {
    buffer_append_text(out, before);
    write_signed_number(out, number);
}

void write_rules(Buffer *out, MazedRules rules) {
    buffer_printf(out, "\"diagonal\":\"%s\",\"diagonal_cost\":",
                  FIELDS[FIELD_DIAGONAL].choices[rules.diagonal]);
    write_exact_number(out, rules.diagonal_cost);
    buffer_printf(out, ",\"agent_size\":%d", rules.agent_size);
}

void write_frame(Buffer *out, Frame frame) {
    if (frame.resolution > 0) {
        write_signed(out, ",\"frame\":{\"resolution\":", frame.resolution);
        write_signed(out, ",\"origin\":[", frame.x);
        write_signed(out, ",", frame.y);
        buffer_append_text(out, frame.y_down ? "],\"y_down\":true}" : "]}");
    }
    if (frame_has_offset(frame)) {
        buffer_printf(out, ",\"offset\":[%d,%d]", frame.offset.row, frame.offset.col);
    }
}

void write_clearance(Buffer *out, const Coordinates *coordinates, MazedClearance clearance) {
    if (clearance.radius > 0) {
        buffer_append_text(out, ",\"radius\":");
        write_distance(out, coordinates, clearance.radius);
    }
    if (clearance.distance > 0) {
        buffer_append_text(out, ",\"clearance\":{\"distance\":");
        write_distance(out, coordinates, clearance.distance);
        write_signed(out, ",\"cost\":", clearance.cost);
        buffer_append_char(out, '}');
    }
}
