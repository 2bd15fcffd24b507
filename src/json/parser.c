#include "json/parser.h"

#include <stdalign.h>
#include <string.h>

#include "base/memory.h"
#include "base/span.h"
#include "base/stop.h"
#include "json/screen.h"

struct ArenaBlock {
    alignas(max_align_t) ArenaBlock *next;
};

enum { FIRST_BLOCK_BYTES = 960, LARGEST_BLOCK_BYTES = 64 * 1024 };

/* cJSON's hooks take no argument. This is set only during a parse. */
static _Thread_local JsonParser *parsing;

static bool add_block(JsonParser *parser, size_t needed) {
    size_t bytes = parser->blocks ? 4 * memory_size(parser->blocks) : FIRST_BLOCK_BYTES;
    bytes = bytes < LARGEST_BLOCK_BYTES ? bytes : LARGEST_BLOCK_BYTES;
    if (bytes == LARGEST_BLOCK_BYTES && (parser->status = stop_check(parser->stop)) != MAZED_OK) {
        return false;
    }
    bytes = bytes > needed ? bytes : needed;
    ArenaBlock *block = memory_alloc(1, sizeof *block + bytes);
    if (!block) {
        parser->status = MAZED_NO_MEMORY;
        return false;
    }
    block->next = parser->blocks;
    parser->blocks = block;
    parser->free_space = (char *)(block + 1);
    parser->free_bytes = bytes;
    return true;
}

void *json_parser_alloc(JsonParser *parser, size_t size) {
    size = (size + alignof(cJSON) - 1) / alignof(cJSON) * alignof(cJSON);
    if (size > parser->free_bytes && !add_block(parser, size)) {
        return NULL;
    }
    parser->latest = parser->free_space;
    parser->free_space += size;
    parser->free_bytes -= size;
    return parser->latest;
}

static void *hooked_alloc(size_t size) {
    return parsing ? json_parser_alloc(parsing, size) : memory_alloc(size, 1);
}

/* Some builds of cJSON allocate and free a copy of each number. */
static void hooked_free(void *block) {
    JsonParser *parser = parsing;
    if (!parser) {
        memory_free(block);
    } else if (block && block == parser->latest) {
        parser->free_bytes += (size_t)(parser->free_space - parser->latest);
        parser->free_space = parser->latest;
    }
}

void json_install_hooks(void) {
    cJSON_InitHooks(&(cJSON_Hooks){hooked_alloc, hooked_free});
}

cJSON *json_parse_value(JsonParser *parser, const char **text, const char *end, int depth,
                        JsonFault *fault) {
    Screening screening = json_screen_value(*text, end, depth, parser->stop);
    *fault = (JsonFault){.status = screening.status,
                         .values = screening.values,
                         .at = screening.end,
                         .found = screening.fault,
                         .too_many_values = screening.values > parser->max_values};
    if (fault->found || fault->too_many_values || screening.end == *text) {
        return NULL;
    }
    /* With one byte more, cJSON can place an error at the very end of a text that was cut off. */
    size_t size = (size_t)(screening.end - *text) + (screening.end == end);
    parsing = parser;
    cJSON *tree = cJSON_ParseWithLengthOpts(*text, size, text, false);
    parsing = NULL;
    fault->at = *text;
    fault->status = parser->status;
    return tree;
}

bool json_check_end(const char *text, const char *end, JsonFault *fault) {
    text = json_skip_space(text);
    if (text != end) {
        *fault = (JsonFault){.at = text, .found = "text after the value's end"};
    }
    return text == end;
}

const cJSON *json_parse_document(JsonParser *parser, const char *text, const char *end,
                                 JsonFault *fault) {
    text = json_skip_space(text);
    const cJSON *tree = json_parse_value(parser, &text, end, 0, fault);
    return tree && json_check_end(text, end, fault) ? tree : NULL;
}

void json_parser_clear(JsonParser *parser) {
    while (parser->blocks) {
        ArenaBlock *next = parser->blocks->next;
        memory_free(parser->blocks);
        parser->blocks = next;
    }
    *parser = (JsonParser){.stop = parser->stop, .max_values = parser->max_values};
}

static void describe_syntax(const JsonFault *fault, const char *start, const char *end,
                            Problem *problem) {
    const char *line_feed = memrchr(start, '\n', (size_t)(fault->at - start));
    size_t line = 1 + span_count((Span){start, fault->at}, "\n");
    size_t column = 1 + span_character_count((Span){line_feed ? line_feed + 1 : start, fault->at});
    const char *found = fault->found;
    if (found == JSON_NUL_ESCAPE) {
        problem_set(problem, PROBLEM_INVALID_JSON,
                    "At line %zu, column %zu there is %s. That is valid JSON, but no string here "
                    "may hold it.",
                    line, column, found);
        return;
    }
    const char *word = fault->at + (*fault->at == '-');
    if (!found && (strncasecmp(word, "inf", 3) == 0 || strncmp(word, "None", 4) == 0)) {
        found = "a word that JSON does not have; for a cell that cannot be entered, write null";
    } else if (!found) {
        found = fault->at >= end ? "the end of the body; it may have been cut short"
                                 : "something unexpected; check the commas, quotes and brackets";
    }
    problem_set(problem, PROBLEM_INVALID_JSON,
                "The body is not valid JSON: at line %zu, column %zu there is %s.", line, column,
                found);
}

void json_describe_fault(const JsonParser *parser, const JsonFault *fault, const char *start,
                         const char *end, Problem *problem) {
    if (fault->status != MAZED_OK) {
        problem_set_status(problem, fault->status);
    } else if (fault->too_many_values && !fault->found) {
        problem_set(problem, PROBLEM_TOO_LARGE,
                    "Apart from the maze's cells, the body holds more than %zu values. That limit "
                    "follows from --max-queries and --max-list. Split the request.",
                    parser->max_values);
    } else {
        describe_syntax(fault, start, end, problem);
    }
}
