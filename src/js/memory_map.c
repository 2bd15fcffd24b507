#include "js/memory_map.h"

#include <inttypes.h>

#include "base/memory.h"
#include "format/profiles.h"
#include "grid/edit.h"
#include "grid/grid.h"
#include "request/map.h"
#include "request/patch.h"

/* After this many questions about one version, as many more are likely. */
enum { MANY_QUESTIONS = 8 };

/* A change makes a whole new one, so that a failure leaves the old one as it was. */
typedef struct {
    Maze ground; /* with the plain edits */
    MazedOverlays overlays;
    Maze maze; /* the ground with the overlays on it */
    MazedMap *map;
    uint64_t questions; /* so far */
} Version;

/* The map as it was last prepared. Later versions are variants of it, and use its index. */
typedef struct {
    Maze maze;
    MazedMap *map;
} Prepared;

struct MemoryMap {
    MazedRules rules;
    int64_t number; /* of the version; 0 while the map is empty */
    Version version;
    Prepared prepared;
};

static void version_free(Version *version) {
    mazed_map_free(version->map);
    maze_free(&version->maze);
    overlays_clear(&version->overlays);
    maze_free(&version->ground);
}

static void prepared_free(Prepared *prepared) {
    mazed_map_free(prepared->map);
    maze_free(&prepared->maze);
}

MemoryMap *memory_map_new(void) {
    return memory_zeroed(1, sizeof(MemoryMap));
}

void memory_map_free(MemoryMap *map) {
    if (map) {
        version_free(&map->version);
        prepared_free(&map->prepared);
        memory_free(map);
    }
}

static MemoryMap *map_of(const Call *call) {
    return call->front_end->maps.owner;
}

static bool acquire(Call *call, const char *name, KeptMap *kept) {
    (void)name;
    MemoryMap *map = map_of(call);
    *kept = (KeptMap){&map->version.maze, map->rules, map->version.map,
                      map->number,        map,        ++map->version.questions > MANY_QUESTIONS};
    return call->options.min_version <= map->number ||
           value_fail(&call->fields[FIELD_MIN_VERSION], call->problem, PROBLEM_VERSION_AHEAD,
                      "The map is at version %" PRId64 ".", map->number);
}

static void release(void *owner, const KeptMap *kept) {
    (void)owner, (void)kept;
}

static bool make_map(Call *call, const Maze *maze, const MazedMap *base, MazedMap **map) {
    MazedMapDef def = {maze->grid, base, map_of(call)->rules, .stop = &call->stop};
    MazedReason reason;
    MazedStatus status = base ? mazed_map_create(&def, map, &reason)
                              : maze_make_map(maze, def.rules, NULL, def.stop, map, &reason);
    return status == MAZED_UNSUPPORTED
               ? problem_fail(call->problem, PROBLEM_UNSUPPORTED_COMBINATION, "%s.", reason.text)
               : problem_check(call->problem, status);
}

static void write_facts(Call *call) {
    const MemoryMap *map = map_of(call);
    const MazedGrid *grid = map->version.maze.grid;
    buffer_printf(&call->reply.body, "{\"version\":%" PRId64 ",\"rows\":%d,\"cols\":%d",
                  map->number, grid->rows, grid->cols);
}

/* Completes `next`, whose ground is set, and takes it over whatever happens. */
static bool advance(Call *call, Version *next, const MazedOverlays *patch) {
    MemoryMap *map = map_of(call);
    Problem *problem = call->problem;
    if (!problem_check(problem, overlays_patch(&map->version.overlays, patch, &next->overlays)) ||
        !overlays_check_limits(&map->version.overlays, &next->overlays, problem) ||
        !problem_check(problem, maze_overlay(&next->ground, NULL, 0, NULL, &next->maze)) ||
        !problem_check(problem, overlays_lay(&next->overlays, next->maze.grid, &call->stop)) ||
        !make_map(call, &next->maze, map->prepared.map, &next->map)) {
        version_free(next);
        return false;
    }
    version_free(&map->version);
    map->version = *next;
    map->number++;
    write_facts(call);
    return true;
}

/* The answer to a change must not fail once the change is made. */
static bool reserve_answer(Call *call) {
    enum { FACTS_ROOM = 128 };
    return buffer_reserve(&call->reply.body, FACTS_ROOM) || problem_no_memory(call->problem);
}

static bool read_put(Call *call) {
    return !call->options.map
               ? request_map_read(call, true)
               : value_fail(&call->fields[FIELD_MAP], call->problem, PROBLEM_MAP_NOT_FOUND,
                            "Stored maps live in a server. Give the maze itself.");
}

static bool answer_put(Call *call, const MazedContext *context) {
    (void)context;
    Version first = {0};
    map_of(call)->rules = call->map.rules;
    return request_map_take_maze(call, &first.ground) && advance(call, &first, NULL);
}

static bool read_change(Call *call) {
    KeptMap kept;
    return require_patch(call) && acquire(call, NULL, &kept) && request_map_adopt(call, kept) &&
           read_patch(call, call->question);
}

static bool answer_change(Call *call, const MazedContext *context) {
    const Patch *patch = call->question;
    Version next = {0};
    if (!reserve_answer(call) ||
        !problem_check(call->problem, maze_edit(&map_of(call)->version.ground, patch->edits,
                                                patch->edit_count, context->stop, &next.ground))) {
        version_free(&next);
        return false;
    }
    return advance(call, &next, &patch->overlays);
}

static void release_change(void *patch) {
    patch_free(patch);
}

static bool read_nothing(Call *call) {
    (void)call;
    return true;
}

/* The index is of the map without its overlays' walls, so that it holds when they are removed. It
 * may take half of the memory that is left. */
static bool answer_prepare(Call *call, const MazedContext *context) {
    MemoryMap *map = map_of(call);
    Version *version = &map->version;
    Problem *problem = call->problem;
    Prepared next = {0};
    MazedMap *variant = NULL;
    if (!problem_check(problem, maze_edit(&version->ground, NULL, 0, context->stop, &next.maze)) ||
        !problem_check(problem,
                       overlays_relax(&version->overlays, next.maze.grid, context->stop)) ||
        !make_map(call, &next.maze, NULL, &next.map) ||
        !problem_check(problem, mazed_map_prepare(next.map, memory_unused() / 2, context)) ||
        !make_map(call, &version->maze, next.map, &variant)) {
        prepared_free(&next);
        return false;
    }
    mazed_map_free(version->map);
    prepared_free(&map->prepared);
    version->map = variant;
    map->prepared = next;
    write_facts(call);
    return true;
}

void memory_map_attach(MemoryMap *map, FrontEnd *front_end) {
    static const Operation PUT = {0, read_put, answer_put, NULL};
    static const Operation PATCH = {sizeof(Patch), read_change, answer_change, release_change};
    static const Operation PREPARE = {0, read_nothing, answer_prepare, NULL};
    static const Operation *const OPERATIONS[OP_COUNT] = {
        [OP_PUT_LIVE] = &PUT, [OP_PATCH_LIVE] = &PATCH, [OP_GET_LIVE] = &PREPARE};
    front_end->maps = (MapResolver){acquire, release, map};
    front_end->map_operations = OPERATIONS;
}
