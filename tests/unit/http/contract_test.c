/* openapi.yaml declares just the fields that request/fields.def has, on every route. */
#include <ctype.h>
#include <stdio.h>

#include "base/array.h"
#include "http/routes.h"
#include "request/fields.h"
#include "service/openapi.h"
#include "support/suite.h"
#include "web/assets.h"

static cJSON *document;

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* Every reference is "#/components/KIND/NAME". */
static const cJSON *resolve(const cJSON *node) {
    for (const char *path; (path = cJSON_GetStringValue(member(node, "$ref")));) {
        char kind[32];
        char name[64];
        ck_assert_int_eq(sscanf(path, "#/components/%31[^/]/%63s", kind, name), 2);
        node = member(member(member(document, "components"), kind), name);
        ck_assert_msg(node, "%s leads nowhere", path);
    }
    return node;
}

static const cJSON *operation_of(const HttpRoute *route) {
    char method[8] = "";
    for (size_t i = 0; route->method[i]; i++) {
        method[i] = (char)tolower(route->method[i]);
    }
    const cJSON *operation = member(member(member(document, "paths"), route->path), method);
    ck_assert_msg(operation, "%s %s is not declared", route->method, route->path);
    return operation;
}

typedef struct {
    const HttpRoute *route;
    const char *place;
    bool is_declared[FIELD_COUNT];
} Declarations;

static void check_choices(const FieldSpec *spec, const cJSON *schema) {
    const cJSON *items = resolve(member(schema, "items"));
    const cJSON *choices = member(items ? items : schema, "enum");
    for (size_t i = 0; choices && i < spec->choice_count; i++) {
        bool is_listed = !spec->choices[i];
        for (const cJSON *each = choices->child; each && !is_listed; each = each->next) {
            is_listed = cJSON_IsString(each) && strcmp(each->valuestring, spec->choices[i]) == 0;
        }
        ck_assert_msg(is_listed, "`%s` lacks the choice %s", spec->name, spec->choices[i]);
    }
}

static void check_range(const FieldSpec *spec, const cJSON *schema) {
    const cJSON *min = member(schema, "minimum");
    const cJSON *max = member(schema, "maximum");
    ck_assert_msg((!min || min->valuedouble == spec->min) &&
                      (!max || max->valuedouble == spec->max),
                  "`%s` is from %g to %g", spec->name, spec->min, spec->max);
}

static void declare(Declarations *seen, const char *name, const cJSON *schema) {
    Field field = 0;
    while (field < FIELD_COUNT && !(field_applies(field, seen->route->operation) &&
                                    strcmp(FIELDS[field].name, name) == 0)) {
        field++;
    }
    ck_assert_msg(field < FIELD_COUNT, "%s %s declares `%s` in its %s, and does not take it",
                  seen->route->method, seen->route->path, name, seen->place);
    seen->is_declared[field] = true;
    check_choices(&FIELDS[field], resolve(schema));
    if (FIELDS[field].type == TYPE_INTEGER || FIELDS[field].type == TYPE_NUMBER) {
        check_range(&FIELDS[field], resolve(schema));
    }
}

static void expect_all_declared(const Declarations *seen) {
    for (Field field = 0; field < FIELD_COUNT; field++) {
        ck_assert_msg(seen->is_declared[field] || !field_applies(field, seen->route->operation),
                      "%s %s does not declare `%s` in its %s", seen->route->method,
                      seen->route->path, FIELDS[field].name, seen->place);
    }
}

static void check_query(const HttpRoute *route, const cJSON *operation) {
    Declarations seen = {route, .place = "query"};
    const cJSON *each;
    cJSON_ArrayForEach (each, member(operation, "parameters")) {
        const cJSON *parameter = resolve(each);
        if (strcmp(member(parameter, "in")->valuestring, "query") == 0) {
            declare(&seen, member(parameter, "name")->valuestring, member(parameter, "schema"));
        }
    }
    expect_all_declared(&seen);
}

static void check_body(const HttpRoute *route, const cJSON *content) {
    Declarations seen = {route, .place = "body"};
    const cJSON *parts[32] = {member(member(content, "application/json"), "schema")};
    for (size_t count = 1; count > 0;) {
        const cJSON *schema = resolve(parts[--count]);
        const cJSON *each;
        cJSON_ArrayForEach (each, member(schema, "properties")) {
            declare(&seen, each->string, each);
        }
        cJSON_ArrayForEach (each, member(schema, "allOf")) {
            ck_assert_uint_lt(count, COUNT_OF(parts));
            parts[count++] = each;
        }
    }
    expect_all_declared(&seen);
}

static void check_route(const HttpRoute *route) {
    const cJSON *operation = operation_of(route);
    const cJSON *content = member(member(operation, "requestBody"), "content");
    check_query(route, operation);
    if (content) {
        check_body(route, content);
    }
    bool takes_files = field_applies(FIELD_MAZE, route->operation);
    ck_assert_msg(takes_files == (member(content, "application/octet-stream") != NULL) &&
                      takes_files == (member(content, "multipart/form-data") != NULL),
                  "%s %s: files and forms go with `maze`", route->method, route->path);
    const cJSON *headers =
        member(resolve(member(member(operation, "responses"), "200")), "headers");
    ck_assert_msg(field_applies(FIELD_BLOCKED, route->operation) ==
                      (member(headers, "Map-Version") != NULL),
                  "%s %s: Map-Version goes with questions", route->method, route->path);
}

START_TEST(each_route_declares_just_its_fields) {
    request_init();
    const WebAsset *yaml = web_asset_find("/openapi.yaml");
    Buffer json = {0};
    openapi_json(yaml->bytes, yaml->size, &json);
    document = cJSON_Parse(buffer_text(&json));
    size_t checked = 0;
    for (const HttpRoute *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        if (route->kind == ROUTE_API) {
            check_route(route);
            checked++;
        }
    }
    ck_assert_uint_eq(checked, OP_COUNT);
    cJSON_Delete(document);
    buffer_free(&json);
}
END_TEST

SUITE("contract", each_route_declares_just_its_fields)
