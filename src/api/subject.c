#include "api/subject.h"

#include "api/edits.h"
#include "api/json/cells.h"
#include "api/live_subject.h"
#include "api/own_maze.h"
#include "api/robot.h"
#include "api/world_read.h"
#include "base/array.h"
#include "base/memory.h"
#include "engine/map.h"
#include "grid/edit.h"
#include "grid/world.h"

bool subject_parse_id(ApiCall *call, const char *id_text, MapId *id) {
    if (!call->service->catalog) {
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

bool subject_adopt(ApiCall *call, const StoredMap *map) {
    Subject *subject = &call->subject;
    if (!map) {
        return false;
    }
    subject->stored = map;
    subject->maze = &subject->stored->maze;
    subject->rules = subject->stored->rules;
    return read_coordinates(call);
}

bool subject_acquire(ApiCall *call, const char *id_text) {
    MapId id;
    return subject_parse_id(call, id_text, &id) &&
           subject_adopt(call,
                         catalog_acquire(call->service->catalog, &id, &call->stop, call->problem));
}

static bool read_stored_map(ApiCall *call) {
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
    bool ok = call->service->catalog && live_name_parse(map->node->valuestring, &name)
                  ? subject_acquire_live(call, &name)
                  : subject_acquire(call, map->node->valuestring);
    if (!ok && call->problem->code == PROBLEM_MAP_NOT_FOUND) {
        value_point_at(map, call->problem);
    }
    return ok;
}

static bool read_own_maze(ApiCall *call, bool ends_matter) {
    Subject *subject = &call->subject;
    MissingEnds missing;
    bool ok = own_maze_read(call, ends_matter, &missing);
    subject->maze = &subject->own_maze;
    ok = ok && read_coordinates(call);
    subject->rules = mazed_default_rules();
    if (ok) {
        hint_at_floor(subject, missing, &call->reply.hint);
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

static bool changes_grid(const ApiCall *call) {
    bool changes = false;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        changes |= call->fields[i].node && FIELDS[i].traits & CHANGES_GRID;
    }
    return changes;
}

static bool read_changes(ApiCall *call) {
    Subject *subject = &call->subject;
    Maze *maze = &subject->own_maze;
    if (subject->stored) {
        if (!problem_check(call->problem, maze_overlay(subject->maze, NULL, 0, NULL, maze))) {
            return false;
        }
        subject->maze = maze;
        subject->coordinates.grid = maze->grid;
    }
    maze->frame = subject->coordinates.frame;
    EditList edits = {0};
    bool ok =
        read_edits(call, &edits) &&
        (edits.count == 0 || problem_check(call->problem, grid_edit(maze->grid, edits.items,
                                                                    edits.count, &call->stop)));
    memory_free(edits.items);
    return ok && read_world(call, maze->grid) && read_clearance(call, maze->grid);
}

static bool check_combination(ApiCall *call) {
    const MazedGrid *grid = call->subject.maze->grid;
    Conflict conflict =
        grid_is_plain(grid) ? (Conflict){0} : world_conflict(grid, &call->subject.rules);
    if (conflict.field) {
        return refuse_together(call, conflict.field, conflict.other);
    }
    const Value *turn_cost = &call->fields[FIELD_TURN_COST];
    bool pays_for_turns = turn_cost->node && cJSON_GetNumberValue(turn_cost->node) != 0;
    return !pays_for_turns || field_applies(FIELD_SOURCE, call->request.operation) ||
           value_fail(turn_cost, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                      "`turn_cost` is for routes. Ask /v1/batch for the cost of each.");
}

bool subject_read(ApiCall *call, bool ends_matter) {
    Subject *subject = &call->subject;
    bool ok =
        call->fields[FIELD_MAP].node ? read_stored_map(call) : read_own_maze(call, ends_matter);
    if (ok && call->fields[FIELD_MIN_VERSION].node && !subject->live.version) {
        return value_fail(&call->fields[FIELD_MIN_VERSION], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION,
                          "`min_version` is for a live map, named in `map`. Others never change.");
    }
    return ok && read_rules(call->fields, &subject->rules, call->problem) &&
           (!changes_grid(call) || read_changes(call)) && check_combination(call) &&
           read_cells(&call->fields[FIELD_BLOCKED], &subject->coordinates, call_list_limit(call),
                      &subject->blocked, call->problem) &&
           read_cells(&call->fields[FIELD_OCCUPIED], &subject->coordinates, call_list_limit(call),
                      &subject->occupied, call->problem);
}

const MazedMap *subject_map(ApiCall *call) {
    Subject *subject = &call->subject;
    const StoredMap *stored = subject->stored;
    MazedChanges changes = {subject->own_maze.grid, cell_list_view(&subject->blocked),
                            cell_list_view(&subject->occupied), &call->stop};
    if (stored && !changes.grid && changes.blocked.count == 0 && changes.occupied.count == 0 &&
        rules_equal(&subject->rules, &stored->rules)) {
        return stored->map;
    }
    subject->own_map = mazed_map_changed(stored ? stored->map : NULL, subject->rules, changes);
    if (!subject->own_map) {
        problem_set_status(call->problem, why_no_map(&call->stop));
    }
    return subject->own_map;
}

void subject_release(ApiCall *call) {
    Subject *subject = &call->subject;
    mazed_map_free(subject->own_map);
    maze_free(&subject->own_maze);
    image_free(&subject->picture.image);
    if (subject->stored) {
        catalog_release(call->service->catalog, subject->stored);
    }
    cell_list_free(&subject->blocked);
    cell_list_free(&subject->occupied);
    *subject = (Subject){0};
}
