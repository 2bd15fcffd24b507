#include "request/map.h"

#include "base/memory.h"
#include "engine/map.h"
#include "grid/edit.h"
#include "request/edits.h"
#include "request/frame_read.h"
#include "request/own_maze.h"
#include "request/points.h"
#include "request/profiles.h"
#include "request/world_read.h"
#include "request/write.h"
#include "json/suggest.h"

bool request_map_adopt(Call *call, KeptMap kept) {
    RequestMap *map = &call->map;
    map->kept = kept;
    map->maze = kept.maze;
    map->rules = kept.rules;
    map->base = kept.map;
    return read_coordinates(call);
}

static bool refuse_settled(Call *call, const Value *field) {
    return value_fail(field, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                      "`%s` was settled when the map was stored. Store the maze again with it, or "
                      "derive a map with `edits`.",
                      field->name);
}

static bool is_question(const Call *call) {
    return field_applies(FIELD_PROFILE, call->request.operation);
}

/* A map with profiles lets a question bring its own meanings, and has settled its units' rules for
 * any map that is derived from it. */
static bool check_kept_meanings(Call *call) {
    const Value *meanings = field_with_trait(call->fields, GIVES_MEANINGS);
    const Value *unit = field_with_trait(call->fields, DESCRIBES_UNIT);
    if (!call->map.maze->profiles) {
        return !meanings || refuse_settled(call, meanings);
    }
    if (!is_question(call)) {
        return !(meanings || unit) || refuse_settled(call, meanings ? meanings : unit);
    }
    return !meanings || !call_has(call, FIELD_PROFILE) ||
           value_fail(meanings, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                      "A question gives `%s` in place of a `profile`. Keep one.", meanings->name);
}

static bool read_kept_map(Call *call) {
    const Value *map = &call->fields[FIELD_MAP];
    const MapResolver *resolver = &call->front_end->maps;
    if (call->fields[FIELD_MAZE].node || call->body_is_file) {
        return value_fail(map, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "The request has both a maze and a `map`. Keep one.");
    }
    const Value *settled = field_with_trait(call->fields, SETTLED_WHEN_STORED);
    if (settled) {
        return refuse_settled(call, settled);
    }
    if (!resolver->acquire) {
        return value_fail(map, call->problem, PROBLEM_MAP_NOT_FOUND,
                          "Stored maps live in a server. Give the maze itself.");
    }
    KeptMap kept;
    if (resolver->acquire(call, call->options.map, &kept)) {
        return request_map_adopt(call, kept) && check_kept_meanings(call);
    }
    if (call->problem->code == PROBLEM_MAP_NOT_FOUND) {
        value_point_at(map, call->problem);
    }
    return false;
}

static bool read_own_maze(Call *call, bool ends_matter) {
    RequestMap *map = &call->map;
    MissingEnds missing;
    map->maze = &map->own_maze;
    map->rules = mazed_default_rules();
    if (!own_maze_read(call, ends_matter, &missing)) {
        return false;
    }
    if (!map->maze->profiles) {
        hint_at_floor(map, missing, &call->reply.hint);
    }
    return true;
}

static bool read_changes(Call *call) {
    RequestMap *map = &call->map;
    Maze *maze = &map->own_maze;
    if (map->kept.maze) {
        MazedGrid *grid =
            map->kept.map ? map_draft_grid(map->kept.map) : mazed_grid_overlay(map->maze->grid);
        if (!problem_check(call->problem, maze_with_grid(map->maze, grid, maze))) {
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
    return ok && read_world(call, maze->grid);
}

static Features features_asked(const Call *call) {
    const Options *options = &call->options;
    MazedQuery query = {.turn_cost = options->turn_cost,
                        .fewest_turns = options->fewest_turns,
                        .optimize_order = options->optimize_order,
                        .want_smooth = options->route_outputs >> OUTPUT_SMOOTH & 1,
                        .want_count = options->route_outputs >> OUTPUT_ROUTE_COUNT & 1,
                        .want_chokepoints = options->route_outputs >> OUTPUT_CHOKEPOINTS & 1,
                        .want_visited = options->route_outputs >> OUTPUT_VISITED & 1,
                        .routes = (size_t)options->routes};
    return query_features(&query) | feature_if(FEATURE_TABLE, call->request.operation == OP_TABLE) |
           feature_if(FEATURE_FIELD, call->request.operation == OP_FIELD);
}

static bool check_features(Call *call, Features features) {
    const Conflict *conflict = conflict_among(features | features_asked(call));
    if (!conflict) {
        return true;
    }
    const char *name = FEATURE_NAMES[conflict->feature];
    bool is_output = name_index(name, OUTPUT_NAMES, OUTPUT_COUNT) < OUTPUT_COUNT;
    Value field = {.name = is_output ? "output" : name};
    if (conflict->other == FEATURE_FREE_LINKS) {
        return value_fail(&field, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "`%s` does not work with `links` that cost 0. Give each a cost.", name);
    }
    if (conflict->other == FEATURE_TABLE || conflict->other == FEATURE_FIELD) {
        return value_fail(&field, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "`%s` is for routes. Ask /v1/batch for the cost of each.", name);
    }
    return value_fail(&field, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                      "`%s` does not work together with `%s`.", name,
                      FEATURE_NAMES[conflict->other]);
}

bool check_conflicts(Call *call, Features more) {
    return check_features(call, world_features(call->map.maze->grid, &call->map.rules) | more);
}

static bool check_combination(Call *call, const MazedGrid *grid, MazedRules rules) {
    if (call->map.maze->unsound_diagonals >> rules.diagonal & 1) {
        return value_fail(
            &call->fields[FIELD_DIAGONAL], call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
            "A tile of this level bars a diagonal way in, with a property such as "
            "ge_collide_up-left, and this `diagonal` rule could pass it. Move without "
            "diagonals, or give the tile the two fences beside that corner too.");
    }
    return check_features(call, world_features(grid, &rules));
}

static bool check_every_profile(Call *call) {
    const Profiles *profiles = profiles_of(call->map.maze);
    MazedGrid world = *call->map.maze->grid;
    bool ok = true;
    for (size_t i = 0; i < profiles->count && ok; i++) {
        world.clearance = profiles->each[i].clearance;
        ok = check_combination(call, &world, profiles->each[i].rules);
    }
    return ok;
}

static bool select_and_check(Call *call, const Profile *profile, const Value *absent,
                             RequestMap *map) {
    return select_profile(call, profile, absent, map) &&
           check_combination(call, map->maze->grid, map->rules);
}

bool request_map_for_profile(Call *call, const Profile *profile, const Value *absent,
                             RequestMap *map) {
    *map = call->map;
    return !map->maze->profiles || select_and_check(call, profile, absent, map);
}

static bool settle_unit(Call *call) {
    RequestMap *map = &call->map;
    const Value *name = &call->fields[FIELD_PROFILE];
    const Profile *profile = NULL;
    if (!read_profile_name(call, name, &profile)) {
        return false;
    }
    if (!map->maze->profiles) {
        return check_combination(call, map->maze->grid, map->rules);
    }
    map->values = map->maze;
    map->common_rules = map->rules;
    if (!map->kept.maze && !read_profile_rules(call)) {
        return false;
    }
    if (!is_question(call)) {
        return check_every_profile(call);
    }
    return call->request.operation == OP_BATCH || select_and_check(call, profile, name, map);
}

bool request_map_read(Call *call, bool ends_matter) {
    RequestMap *map = &call->map;
    if (!(call->options.map ? read_kept_map(call) : read_own_maze(call, ends_matter))) {
        return false;
    }
    const Value *for_live_maps = field_with_trait(call->fields, FOR_LIVE_MAPS);
    if (for_live_maps && !map->kept.version) {
        return value_fail(for_live_maps, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "`%s` is for a live map, named in `map`. Others never change.",
                          for_live_maps->name);
    }
    read_request_rules(call, &map->rules);
    return (!field_with_trait(call->fields, CHANGES_GRID) || read_changes(call)) &&
           settle_unit(call) &&
           read_cells(&call->fields[FIELD_BLOCKED], &map->coordinates, call_list_limit(call),
                      &map->blocked, call->problem) &&
           read_cells(&call->fields[FIELD_OCCUPIED], &map->coordinates, call_list_limit(call),
                      &map->occupied, call->problem);
}

bool request_map_take_maze(Call *call, Maze *maze) {
    RequestMap *map = &call->map;
    if (!map->kept.maze) {
        *maze = map->own_maze;
        map->own_maze = (Maze){0};
        return true;
    }
    MazedStatus status = maze_edit(map->maze, NULL, 0, &call->stop, maze);
    if (status != MAZED_OK) {
        maze_free(maze);
    }
    return problem_check(call->problem, status);
}

const MazedMap *request_map_make(Call *call, RequestMap *map) {
    const MazedMap *base = map->base;
    MazedMapDef def = {.grid = map->maze->grid,
                       .base = base,
                       .rules = map->rules,
                       .blocked = cell_list_view(&map->blocked),
                       .occupied = cell_list_view(&map->occupied),
                       .stop = &call->stop};
    if (base && def.grid == base->grid && def.blocked.count == 0 && def.occupied.count == 0 &&
        rules_equal(&map->rules, &base->board->rules)) {
        return base;
    }
    problem_check(call->problem, mazed_map_create(&def, &map->own_map, NULL));
    return map->own_map;
}

const MazedMap *request_map_to_ask(Call *call) {
    return request_map_make(call, &call->map);
}

bool snap_areas(Call *call, const MazedMap *map, MazedCellList *list, MazedExtent *extents) {
    return !call->map.snaps ||
           problem_check(call->problem, mazed_snap_areas(map, call->map.snap, list->cells, extents,
                                                         list->count, &call->stop));
}

MazedStatus write_snapped(Buffer *out, const Call *call, const char *name, Goals goals) {
    if (!call->map.snaps) {
        return MAZED_OK;
    }
    buffer_printf(out, ",\"%s\":", name);
    return write_goals(out, &call->map.coordinates, goals, &call->stop);
}

void request_map_release_asked(RequestMap *map) {
    mazed_map_free(map->own_map);
    mazed_grid_free(map->profile_grid);
}

void request_map_release(Call *call) {
    RequestMap *map = &call->map;
    request_map_release_asked(map);
    maze_free(&map->own_maze);
    image_free(&map->picture.image);
    if (map->kept.maze) {
        call->front_end->maps.release(call->front_end->maps.owner, &map->kept);
    }
    cell_list_free(&map->blocked);
    cell_list_free(&map->occupied);
    *map = (RequestMap){0};
}
