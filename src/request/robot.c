#include "request/robot.h"

#include "base/array.h"
#include "grid/grid.h"
#include "request/points.h"
#include "request/write.h"

#define FRAME_FORM "{\"resolution\": 0.05, \"origin\": [x, y]}"
#define CLEARANCE_FORM "{\"distance\": 0.5, \"cost\": 4}"

static bool require(const Value *member, const char *form, Problem *problem) {
    return member->node ||
           value_fail(member, problem, PROBLEM_MISSING_FIELD, "`%s` needs `%s`: %s.",
                      member->parent->name, member->name, form);
}

static bool read_origin(const Value *origin, Frame *frame, Problem *problem) {
    if (!cJSON_IsArray(origin->node) || cJSON_GetArraySize(origin->node) != 2) {
        return value_refuse(origin, "[x, y], of the map's bottom left corner", problem);
    }
    double farthest = FRAME_MAX_ORIGIN_CELLS * frame->resolution;
    Value x = value_first(origin);
    Value y = x;
    value_next(&y);
    return read_number(&x, -farthest, farthest, &frame->x, problem) &&
           read_number(&y, -farthest, farthest, &frame->y, problem);
}

static bool read_frame(const Value *field, Frame *frame, Problem *problem) {
    static const char *const NAMES[] = {"resolution", "origin"};
    Value resolution = value_member(field, "resolution");
    Value origin = value_member(field, "origin");
    *frame = (Frame){0};
    if (!cJSON_IsObject(field->node)) {
        return value_refuse(field, FRAME_FORM, problem);
    }
    return check_members(field, NAMES, COUNT_OF(NAMES), problem) &&
           require(&resolution, FRAME_FORM, problem) &&
           read_number(&resolution, FRAME_MIN_RESOLUTION, FRAME_MAX_RESOLUTION, &frame->resolution,
                       problem) &&
           (!origin.node || read_origin(&origin, frame, problem));
}

/* Less than a cell changes nothing, so it was surely meant in the frame's units. */
static bool read_distance(Call *call, const Value *value, double *cells) {
    const Coordinates *coordinates = &call->map.coordinates;
    bool ok = read_length(value, coordinates, 0, MAZED_MAX_COST, cells, call->problem);
    if (ok && value->node && coordinates->clues) {
        coordinates->clues->has_short_distance |= *cells > 0 && *cells < 1;
    }
    return ok;
}

bool read_coordinates(Call *call) {
    static const char *const NAMES[NOTATION_COUNT] = {"row_col", "xy", "world"};
    const Value *fields = call->fields;
    RequestMap *map = &call->map;
    Frame frame = map->maze->frame;
    size_t notation = NOTATION_ROW_COL;
    if ((fields[FIELD_FRAME].node && !read_frame(&fields[FIELD_FRAME], &frame, call->problem)) ||
        !read_choice(&fields[FIELD_COORDINATES], NAMES, NOTATION_COUNT, &notation, call->problem)) {
        return false;
    }
    if (notation == NOTATION_WORLD && frame.resolution == 0) {
        return value_fail(&fields[FIELD_FRAME], call->problem, PROBLEM_MISSING_FIELD,
                          "World coordinates need a map with a `frame`: " FRAME_FORM ".");
    }
    map->coordinates = coordinates_of(map->maze->grid, (Notation)notation, frame);
    if (frame.resolution > 0 && !fields[FIELD_COORDINATES].node) {
        map->coordinates.clues = &map->unit_clues;
    }
    map->snaps = fields[FIELD_SNAP].node != NULL;
    return read_distance(call, &fields[FIELD_SNAP], &map->snap);
}

void hint_at_units(Call *call) {
    UnitClues clues = call->map.unit_clues;
    Hint *hint = &call->reply.hint;
    if (clues.has_short_distance || (clues.has_point_inside && !clues.has_point_outside)) {
        hint_add(hint,
                 "Points and distances were taken to count cells. For the units of the map's "
                 "frame, set %s.",
                 text_proposes_options(hint->text) ? "`coordinates` to \"world\""
                                                   : "`coordinates=world`");
    }
}

bool read_clearance(Call *call, MazedGrid *grid) {
    static const char *const NAMES[] = {"distance", "cost"};
    const Value *field = &call->fields[FIELD_CLEARANCE];
    Value distance = value_member(field, "distance");
    Value cost = value_member(field, "cost");
    Problem *problem = call->problem;
    if (field->node &&
        !((cJSON_IsObject(field->node) || value_refuse(field, CLEARANCE_FORM, problem)) &&
          check_members(field, NAMES, COUNT_OF(NAMES), problem) &&
          require(&distance, CLEARANCE_FORM, problem) && require(&cost, CLEARANCE_FORM, problem))) {
        return false;
    }
    MazedClearance clearance = grid->clearance;
    return read_distance(call, &call->fields[FIELD_RADIUS], &clearance.radius) &&
           read_distance(call, &distance, &clearance.distance) &&
           read_number(&cost, 0, MAZED_MAX_COST, &clearance.cost, problem) &&
           problem_check(problem, mazed_grid_set_clearance(grid, clearance));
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
    buffer_printf(out, "%s%s", before, number < 0 ? "-" : "");
    write_exact_number(out, fabs(number));
}

void write_frame(Buffer *out, Frame frame) {
    if (frame.resolution > 0) {
        write_signed(out, ",\"frame\":{\"resolution\":", frame.resolution);
        write_signed(out, ",\"origin\":[", frame.x);
        write_signed(out, ",", frame.y);
        buffer_append_text(out, "]}");
    }
}

void write_robot_fields(Buffer *out, const RequestMap *map) {
    MazedClearance clearance = map->maze->grid->clearance;
    write_frame(out, map->coordinates.frame);
    if (clearance.radius > 0) {
        buffer_append_text(out, ",\"radius\":");
        write_distance(out, &map->coordinates, clearance.radius);
    }
    if (clearance.distance > 0) {
        buffer_append_text(out, ",\"clearance\":{\"distance\":");
        write_distance(out, &map->coordinates, clearance.distance);
        write_signed(out, ",\"cost\":", clearance.cost);
        buffer_append_char(out, '}');
    }
}

bool snap_list(Call *call, const MazedMap *map, MazedCellList *list) {
    return !call->map.snaps ||
           problem_check(call->problem,
                         mazed_snap(map, call->map.snap, list->cells, list->count, &call->stop));
}

MazedStatus write_snapped(Buffer *out, const Call *call, const char *name, MazedCells cells) {
    if (!call->map.snaps) {
        return MAZED_OK;
    }
    buffer_printf(out, ",\"%s\":", name);
    return write_cells(out, &call->map.coordinates, cells, &call->stop);
}
