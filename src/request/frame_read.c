#include "request/frame_read.h"

#include "base/array.h"
#include "grid/grid.h"
#include "request/points.h"

#define FRAME_FORM "{\"resolution\": 0.05, \"origin\": [x, y]}"

static bool read_origin(const Value *origin, Frame *frame, Problem *problem) {
    if (!cJSON_IsArray(origin->node) || cJSON_GetArraySize(origin->node) != 2) {
        return value_refuse(origin, "[x, y], of the map's corner", problem);
    }
    double farthest = FRAME_MAX_ORIGIN_CELLS * frame->resolution;
    Value x = value_first(origin);
    Value y = x;
    value_next(&y);
    return read_number(&x, -farthest, farthest, &frame->x, problem) &&
           read_number(&y, -farthest, farthest, &frame->y, problem);
}

static bool read_frame(const Value *field, Frame *frame, Problem *problem) {
    static const char *const NAMES[] = {"resolution", "origin", "y_down"};
    Value resolution = value_member(field, "resolution");
    Value origin = value_member(field, "origin");
    Value y_down = value_member(field, "y_down");
    *frame = (Frame){.offset = frame->offset};
    if (!cJSON_IsObject(field->node)) {
        return value_refuse(field, FRAME_FORM, problem);
    }
    return check_members(field, NAMES, COUNT_OF(NAMES), problem) &&
           require_member_of(&resolution, FRAME_FORM, problem) &&
           read_number(&resolution, FRAME_MIN_RESOLUTION, FRAME_MAX_RESOLUTION, &frame->resolution,
                       problem) &&
           read_boolean(&y_down, &frame->y_down, problem) &&
           (!origin.node || read_origin(&origin, frame, problem));
}

bool read_offset(const Value *field, MazedCell *offset, Problem *problem) {
    if (!field->node) {
        return true;
    }
    if (!cJSON_IsArray(field->node) || cJSON_GetArraySize(field->node) != 2) {
        return value_refuse(field, "[row, col], of the top left cell", problem);
    }
    int64_t numbers[2] = {0};
    for (Value item = value_first(field); item.node; value_next(&item)) {
        if (!read_integer(&item, -FRAME_MAX_OFFSET, FRAME_MAX_OFFSET, &numbers[item.index],
                          problem)) {
            return false;
        }
    }
    *offset = (MazedCell){(int32_t)numbers[0], (int32_t)numbers[1]};
    return true;
}

/* Less than a cell changes nothing, so it was surely meant in the frame's units. */
double distance_in_cells(Call *call, double distance) {
    const Coordinates *coordinates = &call->map.coordinates;
    double cells = length_in_cells(coordinates, distance, MAZED_MAX_COST);
    if (coordinates->clues) {
        coordinates->clues->has_short_distance |= cells > 0 && cells < 1;
    }
    return cells;
}

bool read_coordinates(Call *call) {
    const Value *fields = call->fields;
    RequestMap *map = &call->map;
    Frame frame = map->maze->frame;
    Notation notation = (Notation)call->options.notation;
    if (!read_offset(&fields[FIELD_OFFSET], &frame.offset, call->problem) ||
        (fields[FIELD_FRAME].node && !read_frame(&fields[FIELD_FRAME], &frame, call->problem))) {
        return false;
    }
    if (notation == NOTATION_WORLD && frame.resolution == 0) {
        return value_fail(&fields[FIELD_FRAME], call->problem, PROBLEM_MISSING_FIELD,
                          "World coordinates need a map with a `frame`: " FRAME_FORM ".");
    }
    map->coordinates = coordinates_of(map->maze->grid, notation, frame);
    if (frame.resolution > 0 && !fields[FIELD_COORDINATES].node) {
        map->coordinates.clues = &map->unit_clues;
    }
    map->snaps = fields[FIELD_SNAP].node != NULL;
    map->snap = distance_in_cells(call, call->options.snap);
    return true;
}

void hint_at_units(Call *call) {
    UnitClues clues = call->map.unit_clues;
    Hint *hint = &call->reply.hint;
    if (!clues.has_short_distance && !(clues.has_point_inside && !clues.has_point_outside)) {
        return;
    }
    hint_add(hint, "units", "Points and distances were taken to count cells.");
    if (hint_proposes_options(hint)) {
        hint_add(hint, "units",
                 "For the units of the map's frame, set `coordinates` to \"world\".");
    } else {
        hint_add(hint, "units", "For the units of the map's frame, set `coordinates=world`.");
    }
}
