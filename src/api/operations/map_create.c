/* POST /v1/maps */
#include <stdio.h>

#include "api/json/cells.h"
#include "api/operations/map_facts.h"
#include "api/subject.h"
#include "base/array.h"
#include "base/memory.h"
#include "grid/edit.h"

typedef struct {
    char name[MAP_NAME_MAX_BYTES + 1];
    MazedEdit *edits;
    size_t edit_count;
} CreateQuestion;

static bool read_edit(const Value *item, const Coordinates *coordinates, MazedEdit *edit,
                      Problem *problem) {
    static const char *const NAMES[] = {"cell", "rect", "cost"};
    Value cost = value_member(item, "cost");
    if (cJSON_IsObject(item->node) && !check_members(item, NAMES, COUNT_OF(NAMES), problem)) {
        return false;
    }
    if (!read_area(item, coordinates, &edit->area, problem)) {
        return false;
    }
    if (!cost.node) {
        return value_fail(&cost, problem, PROBLEM_MISSING_FIELD,
                          "An edit needs a `cost`: 0 for a wall, 1 for plain floor.");
    }
    if (!read_number(&cost, 0, MAZED_MAX_COST, &edit->cost, problem) ||
        (edit->cost > 0 && edit->cost < MAZED_MIN_COST)) {
        return value_refuse(&cost, "0 for a wall, or a cost from 1e-100 to 1e100", problem);
    }
    return true;
}

static bool read_edits(ApiCall *call, CreateQuestion *question) {
    const Value *edits = &call->fields[FIELD_EDITS];
    if (!edits->node) {
        return true;
    }
    if (!read_list_size(edits, "an array such as [{\"cell\": [0,1], \"cost\": 0}]",
                        call_list_limit(call), &question->edit_count, call->problem)) {
        return false;
    }
    question->edits = memory_zeroed(question->edit_count, sizeof *question->edits);
    bool ok = question->edits || problem_no_memory(call->problem);
    for (Value item = value_first(edits); ok && item.node; value_next(&item)) {
        ok = read_edit(&item, &call->subject.coordinates, &question->edits[item.index],
                       call->problem);
    }
    return ok;
}

static bool read_create(ApiCall *call) {
    CreateQuestion *question = call->question;
    const Value *name = &call->fields[FIELD_NAME];
    if (name->node) {
        const char *text = cJSON_GetStringValue(name->node);
        if (!text || strlen(text) > MAP_NAME_MAX_BYTES) {
            return value_refuse(name, "a string of at most 200 bytes", call->problem);
        }
        memcpy(question->name, text, strlen(text));
    }
    return subject_read(call, true) && read_edits(call, question);
}

/* The maze to store: the request's own, or a copy with the edits made. */
static bool take_maze(ApiCall *call, const CreateQuestion *question, Maze *maze) {
    Subject *subject = &call->subject;
    if (!subject->stored && question->edit_count == 0) {
        *maze = subject->own_maze;
        subject->own_maze = (Maze){0};
        return true;
    }
    MazedStatus status =
        maze_edit(subject->maze, question->edits, question->edit_count, &call->stop, maze);
    if (status != MAZED_OK) {
        maze_free(maze);
    }
    return problem_check(call->problem, status);
}

static bool answer_create(ApiCall *call, const MazedContext *context) {
    const CreateQuestion *question = call->question;
    ApiReply *reply = &call->reply;
    Maze maze;
    MapFacts facts;
    bool created = false;
    if (!take_maze(call, question, &maze) ||
        !catalog_put(call->service->catalog, &maze, call->subject.rules,
                     question->name[0] ? question->name : NULL, context->stop, &facts, &created,
                     call->problem)) {
        return false;
    }
    call_end_phase(call, &reply->solve_ns);
    reply->status = created ? 201 : 200;
    snprintf(reply->location, sizeof reply->location, "/v1/maps/%s", facts.id.text);
    write_map_facts(&reply->body, &facts);
    buffer_append_char(&reply->body, '}');
    return true;
}

static void release_create(void *data) {
    CreateQuestion *question = data;
    memory_free(question->edits);
}

const Operation CREATE_MAP_OPERATION = {sizeof(CreateQuestion), read_create, answer_create,
                                        release_create};
