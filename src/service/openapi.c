#include "service/openapi.h"

#include <cJSON.h>
#include <stdlib.h>
#include <yaml.h>

static const char *text_of(const yaml_node_t *scalar) {
    return (const char *)scalar->data.scalar.value;
}

/* Without quotes, a scalar that is also a JSON literal is that literal. */
static cJSON *convert_scalar(const yaml_node_t *node) {
    const char *text = text_of(node);
    char *end = NULL;
    (void)strtod(text, &end);
    bool number = strchr("-0123456789", text[0]) && end != text && *end == '\0';
    bool word = !strcmp(text, "true") || !strcmp(text, "false") || !strcmp(text, "null");
    bool literal = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && (number || word);
    return literal ? cJSON_CreateRaw(text) : cJSON_CreateString(text);
}

/* Returns `parent`, or deletes both and returns NULL. `key` is NULL for an array. */
static cJSON *adopt(cJSON *parent, const char *key, cJSON *child) {
    if (key ? cJSON_AddItemToObject(parent, key, child) : cJSON_AddItemToArray(parent, child)) {
        return parent;
    }
    cJSON_Delete(parent);
    cJSON_Delete(child);
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): only as deep as our own document
static cJSON *convert(yaml_document_t *document, const yaml_node_t *node) {
    if (node->type == YAML_SCALAR_NODE) {
        return convert_scalar(node);
    }
    if (node->type == YAML_SEQUENCE_NODE) {
        cJSON *array = cJSON_CreateArray();
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             array && item < node->data.sequence.items.top; item++) {
            array = adopt(array, NULL, convert(document, yaml_document_get_node(document, *item)));
        }
        return array;
    }
    cJSON *object = cJSON_CreateObject();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         object && pair < node->data.mapping.pairs.top; pair++) {
        object = adopt(object, text_of(yaml_document_get_node(document, pair->key)),
                       convert(document, yaml_document_get_node(document, pair->value)));
    }
    return object;
}

static cJSON *parse_yaml(const char *yaml, size_t size) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return NULL;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, size);
    yaml_document_t document;
    cJSON *tree = NULL;
    if (yaml_parser_load(&parser, &document)) {
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        tree = root ? convert(&document, root) : NULL;
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return tree;
}

void openapi_json(const char *yaml, size_t size, Buffer *out) {
    cJSON *tree = parse_yaml(yaml, size);
    char *json = tree ? cJSON_PrintUnformatted(tree) : NULL;
    if (json) {
        buffer_append_text(out, json);
    } else {
        out->failed = true;
    }
    cJSON_free(json);
    cJSON_Delete(tree);
}
