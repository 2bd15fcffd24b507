#include "request/map.h"

#include "base/array.h"
#include "base/memory.h"
#include "engine/map.h"
#include "grid/edit.h"
#include "grid/world.h"
#include "request/edits.h"
#include "request/own_maze.h"
#include "request/points.h"
#include "request/robot.h"
#include "request/world_read.h"
#include "service/live_request.h"

bool request_map_parse_id(Call *call, const char *id_text, MapId *id) {
    if (!call->front_end->catalog) {
        return problem_fail(call->problem, PROBLEM_MAP_NOT_FOUND,
                            "Stored maps live in a server. Give the maze itself.");
    }
    if (!map_id_parse(id_text, id)) {
        return problem_fail(call->problem, PROBLEM_MAP_NOT_FOUND,
                            "There is no map \"%s\". An id is the %d hexadecimal digits that POST "
                            "/v1/maps answers with.",
                            excerpt_of(id_text, strlen(id_text)).text, MAP_ID_LENGTH);
    }
    return true;
}

bool request_map_adopt(Call *call, const StoredMap *stored) {
    RequestMap *map = &call->map;
    if (!stored) {
        return false;
    }
    map->stored = stored;
    map->maze = &stored->maze;
    map->rules = stored->rules;
    return read_coordinates(call);
}

bool request_map_acquire(Call *call, const char *id_text) {
    MapId id;
    return request_map_parse_id(call, id_text, &id) &&
           request_map_adopt(
               call, catalog_acquire(call->front_end->catalog, &id, &call->stop, call->problem));
}

static bool read_stored_map(Call *call) {
    const Value *map = &call->fields[FIELD_MAP];
    if (!cJSON_IsString(map->node)) {
        return value_refuse(
            map, "a stored map's id or a live map's name (the cells themselves go in `maze`)",
            call->problem);
    }
    if (call->fields[FIELD_MAZE].node || call->body_is_file) {
        return value_fail(map, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "The request has both a maze and a `map`. Keep one.");
    }
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const Value *field = &call->fields[i];
        if (field->node && FIELDS[i].traits & SETTLED_WHEN_STORED) {
            return value_fail(field, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                              "`%s` was settled when the map was stored. Store the maze again "
                              "with it, or derive a map with `edits`.",
                              field->name);
        }
    }
    LiveName name;
    bool ok = call->front_end->catalog && live_name_parse(map->node->valuestring, &name)
                  ? request_map_acquire_live(call, &name)
                  : request_map_acquire(call, map->node->valuestring);
    if (!ok && call->problem->code == PROBLEM_MAP_NOT_FOUND) {
        value_point_at(map, call->problem);
    }
    return ok;
}

static bool read_own_maze(Call *call, bool ends_matter) {
    RequestMap *map = &call->map;
    MissingEnds missing;
    bool ok = own_maze_read(call, ends_matter, &missing);
    map->maze = &map->own_maze;
    ok = ok && read_coordinates(call);
    map->rules = mazed_default_rules();
    if (ok) {
        hint_at_floor(map, missing, &call->reply.hint);
    }
    return ok;
}

static bool read_rules(const Value *fields, MazedRules *rules, Problem *problem) {
    const char *names[MAZED_DIAGONAL_ALWAYS + 1];
    for (size_t rule = 0; rule <= MAZED_DIAGONAL_ALWAYS; rule++) {
        names[rule] = diagonal_name((MazedDiagonal)rule);
    }
    size_t diagonal = rules->diagonal;
    int64_t agent_size = rules->agent_size;
    bool ok = read_choice(&fields[FIELD_DIAGONAL], names, COUNT_OF(names), &diagonal, problem) &&
              read_number(&fields[FIELD_DIAGONAL_COST], 1, 2, &rules->diagonal_cost, problem) &&
              read_integer(&fields[FIELD_AGENT_SIZE], 1, INT32_MAX, &agent_size, problem);
    rules->diagonal = (MazedDiagonal)diagonal;
    rules->agent_size = (int32_t)agent_size;
    return ok;
}

static bool changes_grid(const Call *call) {
    bool changes = false;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        changes |= call->fields[i].node && FIELDS[i].traits & CHANGES_GRID;
    }
    return changes;
}

static bool read_changes(Call *call) {
    RequestMap *map = &call->map;
    Maze *maze = &map->own_maze;
    if (map->stored) {
        if (!problem_check(call->problem, maze_overlay(map->maze, NULL, 0, NULL, maze))) {
            return false;
        }
        map->maze = maze;
        map->coordinates.grid = maze->grid;
    }
    maze->frame = map->coordinates.frame;
    EditList edits = {0};
    bool ok =
        read_edits(call, &edits) &&
        (edits.count == 0 || problem_check(call->problem, grid_edit(maze->grid, edits.items,
                                                                    edits.count, &call->stop)));
    memory_free(edits.items);
    return ok && read_world(call, maze->grid) && read_clearance(call, maze->grid);
}

static bool check_combination(Call *call) {
    const MazedGrid *grid = call->map.maze->grid;
    Conflict conflict =
        grid_is_plain(grid) ? (Conflict){0} : world_conflict(grid, &call->map.rules);
    if (conflict.field) {
        return refuse_together(call, conflict.field, conflict.other);
    }
    const Value *turn_cost = &call->fields[FIELD_TURN_COST];
    bool pays_for_turns = turn_cost->node && cJSON_GetNumberValue(turn_cost->node) != 0;
    return !pays_for_turns || field_applies(FIELD_SOURCE, call->request.operation) ||
           value_fail(turn_cost, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                      "`turn_cost` is for routes. Ask /v1/batch for the cost of each.");
}

bool request_map_read(Call *call, bool ends_matter) {
    RequestMap *map = &call->map;
    bool ok =
        call->fields[FIELD_MAP].node ? read_stored_map(call) : read_own_maze(call, ends_matter);
    if (ok && call->fields[FIELD_MIN_VERSION].node && !map->live.version) {
        return value_fail(&call->fields[FIELD_MIN_VERSION], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION,
                          "`min_version` is for a live map, named in `map`. Others never change.");
    }
    return ok && read_rules(call->fields, &map->rules, call->problem) &&
           (!changes_grid(call) || read_changes(call)) && check_combination(call) &&
           read_cells(&call->fields[FIELD_BLOCKED], &map->coordinates, call_list_limit(call),
                      &map->blocked, call->problem) &&
           read_cells(&call->fields[FIELD_OCCUPIED], &map->coordinates, call_list_limit(call),
                      &map->occupied, call->problem);
}

const MazedMap *request_map_to_ask(Call *call) {
    RequestMap *map = &call->map;
    const StoredMap *stored = map->stored;
    MazedChanges changes = {map->own_maze.grid, cell_list_view(&map->blocked),
                            cell_list_view(&map->occupied), &call->stop};
    if (stored && !changes.grid && changes.blocked.count == 0 && changes.occupied.count == 0 &&
        rules_equal(&map->rules, &stored->rules)) {
        return stored->map;
    }
    map->own_map = mazed_map_changed(stored ? stored->map : NULL, map->rules, changes);
    if (!map->own_map) {
        problem_set_status(call->problem, why_no_map(&call->stop));
    }
    return map->own_map;
}

void request_map_release(Call *call) {
    RequestMap *map = &call->map;
    mazed_map_free(map->own_map);
    maze_free(&map->own_maze);
    image_free(&map->picture.image);
    if (map->stored) {
        catalog_release(call->front_end->catalog, map->stored);
    }
    cell_list_free(&map->blocked);
    cell_list_free(&map->occupied);
    *map = (RequestMap){0};
}
