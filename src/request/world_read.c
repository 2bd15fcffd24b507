#include "request/world_read.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/stop.h"
#include "grid/world.h"
#include "request/frame_read.h"
#include "request/points.h"

typedef struct {
    Call *call;
    MazedGrid *grid;
    MazedLink *links;
    StopMeter meter;
} WorldReader;

typedef struct {
    Field field;
    const char *example;
    const char *members[4];
    bool (*read_item)(WorldReader *reader, const Value *item);
} ListField;

static bool require(const Value *member, const char *what, Problem *problem) {
    return member->node ||
           value_fail(member, problem, PROBLEM_MISSING_FIELD, "Each of `%s` needs `%s`: %s.",
                      member->parent->parent->name, member->name, what);
}

/* A bit for each of the letters, as in MazedSide. */
static bool read_sides(const Value *value, size_t most, const char *expected, unsigned *sides,
                       Problem *problem) {
    if (!require(value, expected, problem)) {
        return false;
    }
    const char *letters = cJSON_GetStringValue(value->node);
    if (!letters || !*letters || strspn(letters, "UDLR") != strlen(letters) ||
        strlen(letters) > most) {
        return value_refuse(value, expected, problem);
    }
    for (*sides = 0; *letters; letters++) {
        *sides |= 1U << way_of_letter(*letters);
    }
    return true;
}

static bool check_marked(WorldReader *reader, Box area, MazedStatus status) {
    uint64_t words = (uint64_t)(area.high.row - area.low.row + 1) *
                     (uint64_t)((area.high.col - area.low.col) / 64 + 1);
    return problem_check(reader->call->problem,
                         status == MAZED_OK ? stop_meter_add(&reader->meter, 8 * words) : status);
}

static bool read_fence(WorldReader *reader, const Value *item) {
    static const char *const BLOCKS[] = {"both", "in", "out"};
    Problem *problem = reader->call->problem;
    Value sides_value = value_member(item, "sides");
    Value blocks_value = value_member(item, "blocks");
    Box area = {0};
    unsigned sides = 0;
    size_t blocks = MAZED_BLOCKS_BOTH;
    return read_area(item, &reader->call->map.coordinates, &area, problem) &&
           read_sides(&sides_value, SIZE_MAX, "some of the letters U, D, L and R, such as \"UR\"",
                      &sides, problem) &&
           read_choice(&blocks_value, BLOCKS, COUNT_OF(BLOCKS), &blocks, problem) &&
           check_marked(reader, area,
                        mazed_grid_fence(reader->grid, area, sides, (MazedBlocks)blocks));
}

static bool read_one_way(WorldReader *reader, const Value *item) {
    Problem *problem = reader->call->problem;
    Value direction = value_member(item, "direction");
    Box area = {0};
    unsigned side = 0;
    return read_area(item, &reader->call->map.coordinates, &area, problem) &&
           read_sides(&direction, 1, "one of the letters U, D, L and R", &side, problem) &&
           check_marked(reader, area, mazed_grid_one_way(reader->grid, area, (MazedSide)side));
}

static bool read_link(WorldReader *reader, const Value *item) {
    const Coordinates *coordinates = &reader->call->map.coordinates;
    Problem *problem = reader->call->problem;
    MazedLink *link = &reader->links[item->index];
    Value from = value_member(item, "from");
    Value to = value_member(item, "to");
    Value cost = value_member(item, "cost");
    Value one_way = value_member(item, "one_way");
    link->has_cost = cost.node;
    return require(&from, "a cell", problem) && require(&to, "a cell", problem) &&
           read_cell(&from, coordinates, &link->from, problem) &&
           read_cell(&to, coordinates, &link->to, problem) &&
           read_boolean(&one_way, &link->one_way, problem) &&
           read_number(&cost, 0, MAZED_MAX_COST, &link->cost, problem) &&
           convert_added_cost(&cost, coordinates, &link->cost, problem);
}

static const ListField FENCES = {FIELD_FENCES,
                                 "an array such as [{\"cell\": [0,1], \"sides\": \"UR\"}]",
                                 {"cell", "rect", "sides", "blocks"},
                                 read_fence};
static const ListField ONE_WAY = {FIELD_ONE_WAY,
                                  "an array such as [{\"rect\": [0,1,0,5], \"direction\": \"R\"}]",
                                  {"cell", "rect", "direction"},
                                  read_one_way};
static const ListField LINKS = {FIELD_LINKS,
                                "an array such as [{\"from\": [0,1], \"to\": [4,1]}]",
                                {"from", "to", "cost", "one_way"},
                                read_link};

static bool count_items(Call *call, const ListField *list, size_t *count) {
    const Value *field = &call->fields[list->field];
    *count = 0;
    return !field->node ||
           read_list_size(field, list->example, call_list_limit(call), count, call->problem);
}

static bool read_items(WorldReader *reader, const ListField *list) {
    const Value *field = &reader->call->fields[list->field];
    Problem *problem = reader->call->problem;
    size_t count;
    bool ok = count_items(reader->call, list, &count);
    if (!ok || count == 0) {
        return ok;
    }
    for (Value item = value_first(field); ok && item.node; value_next(&item)) {
        ok = (cJSON_IsObject(item.node) || value_refuse(&item, "an object", problem)) &&
             check_members(&item, list->members, COUNT_OF(list->members), problem) &&
             list->read_item(reader, &item);
    }
    return ok;
}

static bool read_links(WorldReader *reader) {
    Problem *problem = reader->call->problem;
    size_t count;
    if (!count_items(reader->call, &LINKS, &count)) {
        return false;
    }
    reader->links = memory_zeroed(count, sizeof *reader->links);
    bool ok = (reader->links || problem_no_memory(problem)) && read_items(reader, &LINKS) &&
              problem_check(problem, mazed_grid_link(reader->grid, reader->links, count));
    memory_free(reader->links);
    return ok;
}

/* What the request leaves out stays as the grid has it. */
static bool read_clearance(Call *call, MazedGrid *grid) {
    static const char FORM[] = "{\"distance\": 0.5, \"cost\": 4}";
    static const char *const NAMES[] = {"distance", "cost"};
    const Value *field = &call->fields[FIELD_CLEARANCE];
    Problem *problem = call->problem;
    MazedClearance clearance = grid->clearance;
    if (call_has(call, FIELD_RADIUS)) {
        clearance.radius = distance_in_cells(call, call->options.radius);
    }
    if (field->node) {
        Value distance = value_member(field, "distance");
        Value cost = value_member(field, "cost");
        if (!cJSON_IsObject(field->node)) {
            return value_refuse(field, FORM, problem);
        }
        if (!check_members(field, NAMES, COUNT_OF(NAMES), problem) ||
            !require_member_of(&distance, FORM, problem) ||
            !require_member_of(&cost, FORM, problem) ||
            !read_number(&distance, 0, MAZED_MAX_COST, &clearance.distance, problem) ||
            !read_number(&cost, 0, MAZED_MAX_COST, &clearance.cost, problem)) {
            return false;
        }
        clearance.distance = distance_in_cells(call, clearance.distance);
    }
    return problem_check(problem, mazed_grid_set_clearance(grid, clearance));
}

bool read_world(Call *call, MazedGrid *grid) {
    WorldReader reader = {call, grid, .meter = {.stop = &call->stop}};
    if (!read_items(&reader, &FENCES) || !read_items(&reader, &ONE_WAY) || !read_links(&reader)) {
        return false;
    }
    grid->wrap = call->options.wrap ? (MazedWrap)call->options.wrap : grid->wrap;
    grid->hex = call->options.hex ? (MazedHex)call->options.hex : grid->hex;
    return read_clearance(call, grid);
}
