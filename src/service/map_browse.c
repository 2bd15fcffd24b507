/* GET /v1/maps and /v1/live, with or without a map's id or name, and DELETE /v1/maps/{id} */
#include "base/memory.h"
#include "grid/grid.h"
#include "request/profiles_write.h"
#include "request/world_write.h"
#include "service/maps.h"
#include "service/precondition.h"

typedef struct {
    bool has_after;
    MapId after;
    LiveName after_name;
} ListQuestion;

static bool read_list(Call *call) {
    ListQuestion *question = call->question;
    const Value *after = &call->fields[FIELD_AFTER];
    question->has_after = after->node != NULL;
    if (after->node && !map_id_parse(call->options.after, &question->after)) {
        return value_refuse(after, "a map's id: the `next` of the page before", call->problem);
    }
    return true;
}

/* Writes one map of a page, and returns its id or name. */
typedef const char *ItemWriter(Buffer *out, const void *page, size_t place);

static void write_page(Buffer *out, ItemWriter *write_item, const void *page, size_t count,
                       size_t limit) {
    const char *last = NULL;
    buffer_append_text(out, "{\"maps\":[");
    for (size_t i = 0; i < count && i < limit; i++) {
        last = write_item(out, page, i);
        buffer_append_text(out, "},");
    }
    write_list_end(out, ']');
    if (count > limit && last) {
        buffer_printf(out, ",\"next\":\"%s\"", last);
    } else {
        buffer_append_text(out, ",\"next\":null");
    }
}

static const char *write_stored_item(Buffer *out, const void *page, size_t place) {
    const MapFacts *facts = (const MapFacts *)page + place;
    write_map_facts(out, facts);
    return facts->id.text;
}

/* One map more than the page holds tells whether there is a next page. */
static bool answer_list(Call *call, const MazedContext *context) {
    const ListQuestion *question = call->question;
    size_t limit = (size_t)call->options.limit;
    MapFacts *page = memory_alloc(limit + 1, sizeof *page);
    if (!page) {
        return problem_no_memory(call->problem);
    }
    size_t count = 0;
    bool ok = catalog_list(catalog_of(call), question->has_after ? &question->after : NULL,
                           limit + 1, context->stop, page, &count, call->problem);
    call_end_phase(call, &call->reply.solve_ns);
    if (ok) {
        write_page(&call->reply.body, write_stored_item, page, count, limit);
    }
    memory_free(page);
    return ok;
}

const Operation LIST_MAPS_OPERATION = {sizeof(ListQuestion), read_list, answer_list, NULL};

static bool read_live_list(Call *call) {
    ListQuestion *question = call->question;
    const Value *after = &call->fields[FIELD_AFTER];
    if (after->node && !live_name_parse(call->options.after, &question->after_name)) {
        return value_refuse(after, "a live map's name: the `next` of the page before",
                            call->problem);
    }
    return true;
}

static const char *write_live_item(Buffer *out, const void *page, size_t place) {
    const LiveFacts *facts = (const LiveFacts *)page + place;
    write_live_facts(out, facts);
    return facts->name.text;
}

static bool answer_live_list(Call *call, const MazedContext *context) {
    const ListQuestion *question = call->question;
    size_t limit = (size_t)call->options.limit;
    size_t count = 0;
    LiveFacts *page = memory_alloc(limit + 1, sizeof *page);
    bool ok = page ? live_list(live_maps_of(call), &question->after_name, limit + 1, context->stop,
                               page, &count, call->problem)
                   : problem_no_memory(call->problem);
    call_end_phase(call, &call->reply.solve_ns);
    if (ok) {
        write_page(&call->reply.body, write_live_item, page, count, limit);
    }
    memory_free(page);
    return ok;
}

const Operation LIST_LIVE_OPERATION = {sizeof(ListQuestion), read_live_list, answer_live_list,
                                       NULL};

static MazedStatus write_rules_and_marks(Buffer *out, const RequestMap *map,
                                         const MazedStop *stop) {
    const StoredMap *stored = map->kept.handle;
    buffer_append_char(out, ',');
    write_rules(out, stored->rules);
    write_world_shape(out, stored->maze.grid);
    write_frame(out, map->coordinates.frame);
    write_clearance(out, &map->coordinates, stored->maze.grid->clearance);
    if (stored->maze.profiles) {
        write_profiles(out, &map->coordinates, profiles_of(&stored->maze));
    }
    if (stored->maze.has_source) {
        buffer_append_text(out, ",\"source\":");
        write_cell(out, &map->coordinates, stored->maze.source);
    }
    if (stored->maze.destinations.count == 0) {
        return MAZED_OK;
    }
    buffer_append_text(out, ",\"destinations\":");
    return write_cells(out, &map->coordinates, cell_list_view(&stored->maze.destinations), stop);
}

static MazedStatus write_maze(Buffer *out, const RequestMap *map, const MazedStop *stop) {
    if (map->maze->profiles) {
        return write_values(out, &map->coordinates, profiles_of(map->maze), stop);
    }
    buffer_append_text(out, ",\"maze\":");
    return write_grid(out, map->maze->grid, stop);
}

/* Goes on with the object that the map's facts have opened. */
static bool write_details(Call *call, const MazedContext *context) {
    Buffer *out = &call->reply.body;
    if (!problem_check(call->problem, write_rules_and_marks(out, &call->map, context->stop))) {
        return false;
    }
    if (!(call->options.includes >> INCLUDE_MAZE & 1)) {
        return true;
    }
    return problem_check(call->problem, write_maze(out, &call->map, context->stop)) &&
           problem_check(call->problem,
                         write_world_lists(out, &call->map.coordinates, context->stop));
}

static bool read_stored_get(Call *call) {
    if (call->options.includes >> INCLUDE_OVERLAYS & 1) {
        return value_fail(&call->fields[FIELD_INCLUDE], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION, "Only a live map has overlays.");
    }
    return adopt_map(call, acquire_stored(call, call->request.map_id));
}

static bool answer_get(Call *call, const MazedContext *context) {
    call_end_phase(call, &call->reply.solve_ns);
    const StoredMap *map = stored_map_of(call);
    MapFacts facts = {.id = map->id,
                      .rows = map->maze.grid->rows,
                      .cols = map->maze.grid->cols,
                      .prepared = mazed_map_is_prepared(map->map)};
    memcpy(facts.name, map->name, sizeof facts.name);
    write_map_facts(&call->reply.body, &facts);
    return write_details(call, context);
}

const Operation GET_MAP_OPERATION = {0, read_stored_get, answer_get, NULL};

typedef struct {
    LiveFacts facts;
    MazedOverlays overlays;
} LiveGetQuestion;

static bool includes_overlays(const Call *call) {
    return call->options.includes >> INCLUDE_OVERLAYS & 1;
}

static bool read_live_get(Call *call) {
    LiveGetQuestion *question = call->question;
    LiveName name;
    if (!read_live_name(call, &name)) {
        return false;
    }
    LiveRead read = live_read_of(call, &name);
    read.overlays = includes_overlays(call) ? &question->overlays : NULL;
    bool ok = adopt_map(call, acquire_live(call, &read));
    question->facts = read.facts;
    return ok;
}

static bool answer_live_get(Call *call, const MazedContext *context) {
    const LiveGetQuestion *question = call->question;
    if (is_not_modified(&call->request, question->facts.version)) {
        call->reply.status = 304;
        call->reply.content_type = NULL;
        call->reply.etag = question->facts.version;
        return true;
    }
    reply_with_live_facts(call, &question->facts);
    if (includes_overlays(call)) {
        write_overlays(&call->reply.body, &call->map.coordinates, profiles_of(call->map.maze),
                       &question->overlays);
    }
    return write_details(call, context);
}

static void release_live_get(void *data) {
    LiveGetQuestion *question = data;
    overlays_clear(&question->overlays);
}

const Operation GET_LIVE_OPERATION = {sizeof(LiveGetQuestion), read_live_get, answer_live_get,
                                      release_live_get};

static bool read_delete(Call *call) {
    return read_map_id(call, call->request.map_id, call->question);
}

static bool answer_delete(Call *call, const MazedContext *context) {
    call->reply.status = 204;
    call->reply.content_type = NULL;
    bool ok = catalog_delete(catalog_of(call), call->question, context->stop, call->problem);
    call_end_phase(call, &call->reply.solve_ns);
    return ok;
}

const Operation DELETE_MAP_OPERATION = {sizeof(MapId), read_delete, answer_delete, NULL};
