#include "request/world_read.h"
#include "grid/clearance.h"

#include "base/array.h"
#include "base/memory.h"
#include "grid/overlays.h"
#include "grid/world.h"
#include "request/frame_read.h"
#include "request/points.h"

typedef struct {
    const char *example;
    const char *members[4];
    size_t item_size;
    bool (*read_item)(Call *call, const Value *item, void *result);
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

static bool read_fence(Call *call, const Value *item, void *result) {
    static const char *const BLOCKS[] = {"both", "in", "out"};
    MazedFence *fence = result;
    Value sides_value = value_member(item, "sides");
    Value blocks_value = value_member(item, "blocks");
    size_t blocks = MAZED_BLOCKS_BOTH;
    bool ok =
        read_area(item, &call->map.coordinates, &fence->area, call->problem) &&
        read_sides(&sides_value, SIZE_MAX, "some of the letters U, D, L and R, such as \"UR\"",
                   &fence->sides, call->problem) &&
        read_choice(&blocks_value, BLOCKS, COUNT_OF(BLOCKS), &blocks, call->problem);
    fence->blocks = (MazedBlocks)blocks;
    return ok;
}

static bool read_one_way(Call *call, const Value *item, void *result) {
    MazedOneWay *one_way = result;
    Value direction = value_member(item, "direction");
    unsigned side = 0;
    bool ok = read_area(item, &call->map.coordinates, &one_way->area, call->problem) &&
              read_sides(&direction, 1, "one of the letters U, D, L and R", &side, call->problem);
    one_way->direction = (MazedSide)side;
    return ok;
}

static bool read_link(Call *call, const Value *item, void *result) {
    const Coordinates *coordinates = &call->map.coordinates;
    Problem *problem = call->problem;
    MazedLink *link = result;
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

static const ListField FENCES = {"an array such as [{\"cell\": [0,1], \"sides\": \"UR\"}]",
                                 {"cell", "rect", "sides", "blocks"},
                                 sizeof(MazedFence),
                                 read_fence};
static const ListField ONE_WAY = {"an array such as [{\"rect\": [0,1,0,5], \"direction\": \"R\"}]",
                                  {"cell", "rect", "direction"},
                                  sizeof(MazedOneWay),
                                  read_one_way};
static const ListField LINKS = {"an array such as [{\"from\": [0,1], \"to\": [4,1]}]",
                                {"from", "to", "cost", "one_way"},
                                sizeof(MazedLink),
                                read_link};

/* `*items` is for memory_free(), on failure too. */
static bool read_items(Call *call, const Value *field, const ListField *list, void **items,
                       size_t *count) {
    Problem *problem = call->problem;
    if (!field->node) {
        return true;
    }
    if (!read_list_size(field, list->example, call_list_limit(call), count, problem)) {
        return false;
    }
    *items = memory_zeroed(*count, list->item_size);
    bool ok = *items || problem_no_memory(problem);
    for (Value item = value_first(field); ok && item.node; value_next(&item)) {
        ok = (cJSON_IsObject(item.node) || value_refuse(&item, "an object", problem)) &&
             check_members(&item, list->members, COUNT_OF(list->members), problem) &&
             list->read_item(call, &item, (char *)*items + item.index * list->item_size);
    }
    return ok;
}

bool read_world_lists(Call *call, const Value *fences, const Value *one_way, const Value *links,
                      MazedOverlay *changes) {
    void *lists[3] = {NULL};
    bool ok = read_items(call, fences, &FENCES, &lists[0], &changes->fence_count) &&
              read_items(call, one_way, &ONE_WAY, &lists[1], &changes->one_way_count) &&
              read_items(call, links, &LINKS, &lists[2], &changes->link_count);
    changes->fences = lists[0];
    changes->one_ways = lists[1];
    changes->links = lists[2];
    return ok;
}

void world_lists_free(MazedOverlay *changes) {
    memory_free((void *)changes->fences);
    memory_free((void *)changes->one_ways);
    memory_free((void *)changes->links);
}

/* What the request leaves out stays as the grid has it. */
bool read_clearance(Call *call, const Value *radius, const Value *field, MazedClearance *result) {
    static const char FORM[] = "{\"distance\": 0.5, \"cost\": 4}";
    static const char *const NAMES[] = {"distance", "cost"};
    Problem *problem = call->problem;
    MazedClearance clearance = *result;
    if (radius->node) {
        if (!read_number(radius, 0, MAZED_MAX_COST, &clearance.radius, problem)) {
            return false;
        }
        clearance.radius = distance_in_cells(call, clearance.radius);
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
    *result = clearance_normalised(clearance);
    return true;
}

void read_request_rules(const Call *call, MazedRules *rules) {
    if (call_has(call, FIELD_DIAGONAL)) {
        rules->diagonal = (MazedDiagonal)call->options.diagonal;
    }
    if (call_has(call, FIELD_DIAGONAL_COST)) {
        rules->diagonal_cost = call->options.diagonal_cost;
    }
    if (call_has(call, FIELD_AGENT_SIZE)) {
        rules->agent_size = (int32_t)call->options.agent_size;
    }
}

bool read_world(Call *call, MazedGrid *grid) {
    const Value *fields = call->fields;
    MazedOverlay changes = {0};
    StopMeter meter = {.stop = &call->stop};
    bool ok =
        read_world_lists(call, &fields[FIELD_FENCES], &fields[FIELD_ONE_WAY], &fields[FIELD_LINKS],
                         &changes) &&
        problem_check(call->problem, overlay_lay_barriers(&changes, grid, &meter)) &&
        problem_check(call->problem, mazed_grid_link(grid, changes.links, changes.link_count));
    world_lists_free(&changes);
    if (!ok) {
        return false;
    }
    grid->wrap = call->options.wrap ? (MazedWrap)call->options.wrap : grid->wrap;
    grid->hex = call->options.hex ? (MazedHex)call->options.hex : grid->hex;
    return read_clearance(call, &fields[FIELD_RADIUS], &fields[FIELD_CLEARANCE], &grid->clearance);
}
