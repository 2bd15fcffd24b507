/* POST /v1/maps and PUT /v1/live/{name} */
#include <stdio.h>

#include "request/map.h"
#include "service/maps.h"

typedef struct {
    char name[MAP_NAME_MAX_BYTES + 1];
    LiveName live_name;
} CreateQuestion;

static bool read_create(Call *call) {
    CreateQuestion *question = call->question;
    const char *name = call->options.name ? call->options.name : "";
    if (strlen(name) > MAP_NAME_MAX_BYTES) {
        return value_refuse(&call->fields[FIELD_NAME], "a string of at most 200 bytes",
                            call->problem);
    }
    memcpy(question->name, name, strlen(name) + 1);
    return request_map_read(call, true);
}

static bool answer_create(Call *call, const MazedContext *context) {
    const CreateQuestion *question = call->question;
    Reply *reply = &call->reply;
    Maze maze;
    MapFacts facts;
    bool created = false;
    if (!request_map_take_maze(call, &maze) ||
        !catalog_put(catalog_of(call), &maze, call->map.rules,
                     question->name[0] ? question->name : NULL, context->stop, &facts, &created,
                     call->problem)) {
        return false;
    }
    call_end_phase(call, &reply->solve_ns);
    reply->status = created ? 201 : 200;
    snprintf(reply->location, sizeof reply->location, "/v1/maps/%s", facts.id.text);
    write_map_facts(&reply->body, &facts);

    return true;
}

const Operation CREATE_MAP_OPERATION = {sizeof(CreateQuestion), read_create, answer_create, NULL};

static bool read_put(Call *call) {
    CreateQuestion *question = call->question;
    const char *name = call->request.map_id;
    if (!live_name_parse(name, &question->live_name)) {
        return problem_fail(call->problem, PROBLEM_INVALID_FIELD,
                            "A live map's name has 1 to %d characters from A-Z a-z 0-9 . _ -, "
                            "unlike \"%s\".",
                            NAME_MAX_LENGTH, excerpt_of(name, strlen(name)).text);
    }
    return read_create(call);
}

static bool answer_put(Call *call, const MazedContext *context) {
    const CreateQuestion *question = call->question;
    Reply *reply = &call->reply;
    LiveWrite write = live_write_of(call, &question->live_name, context->stop);
    Maze maze;
    bool created = false;
    if (!request_map_take_maze(call, &maze) ||
        !live_put(live_maps_of(call), &write, &maze, call->map.rules, &created)) {
        return false;
    }
    reply->status = created ? 201 : 200;
    snprintf(reply->location, sizeof reply->location, "/v1/live/%s", write.facts.name.text);
    reply_with_live_facts(call, &write.facts);

    return true;
}

const Operation PUT_LIVE_OPERATION = {sizeof(CreateQuestion), read_put, answer_put, NULL};
