/* GET /v1/maps, and GET and DELETE /v1/maps/{id} */
#include "api/operations/map_facts.h"
#include "api/subject.h"
#include "base/memory.h"
#include "grid/moves.h"

enum { DEFAULT_PAGE = 100, LARGEST_PAGE = 1000 };

typedef struct {
    int64_t limit;
    bool has_after;
    MapId after;
} ListQuestion;

static bool read_list(ApiCall *call) {
    ListQuestion *question = call->question;
    const Value *after = &call->fields[FIELD_AFTER];
    question->limit = DEFAULT_PAGE;
    question->has_after = after->node != NULL;
    if (after->node && !map_id_parse(after->node->valuestring, &question->after)) {
        return value_refuse(after, "a map's id: the `next` of the page before", call->problem);
    }
    return read_integer(&call->fields[FIELD_LIMIT], 1, LARGEST_PAGE, &question->limit,
                        call->problem);
}

static void write_page(Buffer *out, const MapFacts *page, size_t count, size_t limit) {
    buffer_append_text(out, "{\"maps\":[");
    for (size_t i = 0; i < count && i < limit; i++) {
        write_map_facts(out, &page[i]);
        buffer_append_text(out, "},");
    }
    write_list_end(out, ']');
    if (count > limit) {
        buffer_printf(out, ",\"next\":\"%s\"}", page[limit - 1].id.text);
    } else {
        buffer_append_text(out, ",\"next\":null}");
    }
}

/* One map more than the page holds tells whether there is a next page. */
static bool answer_list(ApiCall *call, const MazedContext *context) {
    const ListQuestion *question = call->question;
    size_t limit = (size_t)question->limit;
    MapFacts *page = memory_alloc(limit + 1, sizeof *page);
    if (!page) {
        return problem_no_memory(call->problem);
    }
    size_t count = 0;
    bool ok = catalog_list(call->service->catalog, question->has_after ? &question->after : NULL,
                           limit + 1, context->stop, page, &count, call->problem);
    call_end_phase(call, &call->reply.solve_ns);
    if (ok) {
        write_page(&call->reply.body, page, count, limit);
    }
    memory_free(page);
    return ok;
}

const Operation LIST_MAPS_OPERATION = {sizeof(ListQuestion), read_list, answer_list, NULL};

typedef struct {
    unsigned includes_maze;
} GetQuestion;

static bool read_get(ApiCall *call) {
    static const char *const PARTS[] = {"maze"};
    GetQuestion *question = call->question;
    return read_choices(&call->fields[FIELD_INCLUDE], PARTS, 1, &question->includes_maze,
                        call->problem);
}

static MazedStatus write_stored_map(Buffer *out, const Subject *subject, const MazedStop *stop) {
    const StoredMap *map = subject->stored;
    MapFacts facts = {.id = map->id,
                      .rows = map->maze.grid->rows,
                      .cols = map->maze.grid->cols,
                      .prepared = mazed_map_is_prepared(map->map)};
    memcpy(facts.name, map->name, sizeof facts.name);
    write_map_facts(out, &facts);
    buffer_printf(out,
                  ",\"diagonal\":\"%s\",\"diagonal_cost\":", diagonal_name(map->rules.diagonal));
    write_exact_number(out, map->rules.diagonal_cost);
    buffer_printf(out, ",\"agent_size\":%d", map->rules.agent_size);
    if (map->maze.has_source) {
        buffer_append_text(out, ",\"source\":");
        write_cell(out, &subject->coordinates, map->maze.source);
    }
    if (map->maze.destinations.count == 0) {
        return MAZED_OK;
    }
    buffer_append_text(out, ",\"destinations\":");
    return write_cells(out, &subject->coordinates, cell_list_view(&map->maze.destinations), stop);
}

static bool answer_get(ApiCall *call, const MazedContext *context) {
    const GetQuestion *question = call->question;
    if (!subject_acquire(call, call->request.map_id, NULL)) {
        return false;
    }
    call_end_phase(call, &call->reply.solve_ns);
    Buffer *out = &call->reply.body;
    MazedStatus status = write_stored_map(out, &call->subject, context->stop);
    if (status == MAZED_OK && question->includes_maze) {
        buffer_append_text(out, ",\"maze\":");
        status = write_grid(out, call->subject.maze->grid, context->stop);
    }
    buffer_append_char(out, '}');
    return problem_check(call->problem, status);
}

const Operation GET_MAP_OPERATION = {sizeof(GetQuestion), read_get, answer_get, NULL};

static bool read_delete(ApiCall *call) {
    return subject_parse_id(call, call->request.map_id, call->question);
}

static bool answer_delete(ApiCall *call, const MazedContext *context) {
    call->reply.status = 204;
    call->reply.content_type = NULL;
    bool ok = catalog_delete(call->service->catalog, call->question, context->stop, call->problem);
    call_end_phase(call, &call->reply.solve_ns);
    return ok;
}

const Operation DELETE_MAP_OPERATION = {sizeof(MapId), read_delete, answer_delete, NULL};
