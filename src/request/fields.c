#include "request/fields.h"

#include <unistr.h>

#include "format/level/tiled_json.h"
#include "json/suggest.h"

enum {
    ROUTES = 1 << OP_SOLVE | 1 << OP_BATCH,
    QUESTIONS = ROUTES | 1 << OP_TABLE | 1 << OP_FIELD,
    UPLOADS = 1 << OP_CREATE_MAP | 1 << OP_PUT_LIVE,
    FLEET = 1 << OP_FLEET,
    WITH_MAZE = QUESTIONS | FLEET | UPLOADS,
    LISTS = 1 << OP_LIST_MAPS | 1 << OP_LIST_LIVE,
    EVERYWHERE = INT32_MAX,
};

const FieldSpec FIELDS[FIELD_COUNT] = {
    [FIELD_MAZE] = {"maze", WITH_MAZE, .syntax = SYNTAX_WORDS},
    [FIELD_MAP] = {"map", WITH_MAZE, .syntax = SYNTAX_TEXT},
    [FIELD_MIN_VERSION] = {"min_version", WITH_MAZE | 1 << OP_GET_LIVE, .syntax = SYNTAX_NUMBER},
    [FIELD_OPEN] = {"open", WITH_MAZE, SYNTAX_OPEN, "VALUE,...",
                    .help = "the values that can be entered, or a range such as 0..49",
                    .default_text = "1, dot and space; in a picture 1 is bright and 0 is dark",
                    .traits = SETTLED_WHEN_STORED},
    [FIELD_WALLS] = {"walls", WITH_MAZE, SYNTAX_OPEN, "VALUE,...",
                     .help = "the values that are walls; all others can be entered",
                     .traits = SETTLED_WHEN_STORED},
    [FIELD_COSTS] =
        {"costs", WITH_MAZE, SYNTAX_COSTS, "VALUE:COST,...",
         .help = "the cost of entering each value; or \"values\", if each number is its own cost",
         .traits = SETTLED_WHEN_STORED},
    [FIELD_WALL_BITS] =
        {"wall_bits", WITH_MAZE, SYNTAX_TEXT, "URDL",
         .help =
             "each value is a mask of its cell's fences; these are the sides of bits 1, 2, 4 and 8",
         .traits = SETTLED_WHEN_STORED},
    [FIELD_PASSAGE_BITS] = {"passage_bits", WITH_MAZE, SYNTAX_TEXT, "URDL",
                            .help = "the same, where a set bit is a way out",
                            .traits = SETTLED_WHEN_STORED},
    [FIELD_THRESHOLD] = {"threshold", WITH_MAZE, SYNTAX_NUMBER, "0..255",
                         .help = "a pixel above this is bright",
                         .default_text = "127, and 250 for PGM", .traits = SETTLED_WHEN_STORED},
    [FIELD_READ] =
        {"read", WITH_MAZE, SYNTAX_TEXT, "maze|cells",
         .help = "read the file as a person sees it, or take each character or pixel for a cell",
         .default_text = "maze", .traits = SETTLED_WHEN_STORED},
    [FIELD_LAYERS] = {"layers", WITH_MAZE, SYNTAX_WORDS, "NAME,...",
                      .help = "the layers or groups of a Tiled map that count",
                      .default_text = "all", .traits = SETTLED_WHEN_STORED},
    [FIELD_WALL_LAYERS] = {"wall_layers", WITH_MAZE, SYNTAX_WORDS, "NAME,...",
                           .help = "any tile on these layers is a wall",
                           .traits = SETTLED_WHEN_STORED},
    [FIELD_WALL_PROPERTY] = {"wall_property", WITH_MAZE, SYNTAX_WORDS, "NAME,...",
                             .help = "a tile on which this property is true is a wall",
                             .default_text = "collides, ge_collide", .traits = SETTLED_WHEN_STORED},
    [FIELD_COST_PROPERTY] = {"cost_property", WITH_MAZE, SYNTAX_WORDS, "NAME,...",
                             .help = "the property that is a tile's cost",
                             .default_text = "cost, ge_cost", .traits = SETTLED_WHEN_STORED},
    [FIELD_DIAGONAL] = {"diagonal", WITH_MAZE, SYNTAX_TEXT, "RULE",
                        .help = "never, no_corner_cutting, corner_cutting or always",
                        .default_text = "never"},
    [FIELD_DIAGONAL_COST] = {"diagonal_cost", WITH_MAZE, SYNTAX_NUMBER, "X", .help = "from 1 to 2",
                             .default_text = "the square root of 2"},
    [FIELD_AGENT_SIZE] = {"agent_size", WITH_MAZE, SYNTAX_NUMBER, "K",
                          .help = "the mover fills K by K cells", .default_text = "1"},
    [FIELD_FENCES] = {"fences", WITH_MAZE, SYNTAX_WORDS, "JSON",
                      .help = "walls between cells: [{\"cell\": [0,1], \"sides\": \"UR\"}]",
                      .traits = CHANGES_GRID},
    [FIELD_ONE_WAY] = {"one_way", WITH_MAZE, SYNTAX_WORDS, "JSON",
                       .help = "one-way areas: [{\"rect\": [0,1,0,5], \"direction\": \"R\"}]",
                       .traits = CHANGES_GRID},
    [FIELD_LINKS] = {"links", WITH_MAZE, SYNTAX_WORDS, "JSON",
                     .help = "stairs and lifts: [{\"from\": [0,1], \"to\": [4,1], \"cost\": 5}]",
                     .traits = CHANGES_GRID},
    [FIELD_WRAP] = {"wrap", WITH_MAZE, SYNTAX_TEXT, "EDGES",
                    .help = "the edges join: horizontal, vertical or both", .traits = CHANGES_GRID},
    [FIELD_HEX] = {"hex", WITH_MAZE, SYNTAX_TEXT, "LAYOUT",
                   .help = "the cells are hexagons: odd_r, even_r, odd_q or even_q",
                   .traits = CHANGES_GRID},
    [FIELD_OCCUPIED] = {"occupied", ROUTES, SYNTAX_CELLS, "R,C;...",
                        .help = "close these too, but for the route's own ends and stops"},
    [FIELD_FRAME] = {"frame", WITH_MAZE, SYNTAX_FRAME, "SIDE,X,Y",
                     .help = "a cell's side, and the map's bottom left corner",
                     .default_text = "that of a ROS map", .traits = CHANGES_GRID},
    [FIELD_COORDINATES] = {"coordinates",
                           WITH_MAZE | 1 << OP_PATCH_LIVE | 1 << OP_GET_MAP | 1 << OP_GET_LIVE,
                           SYNTAX_TEXT, "row_col|xy|world",
                           .help = "how points are written; under world, costs and distances are "
                                   "in the frame's units too",
                           .default_text = "row_col"},
    [FIELD_RADIUS] = {"radius", WITH_MAZE, SYNTAX_NUMBER, "D",
                      .help = "the mover is a disc, and cannot stand this near a wall",
                      .traits = CHANGES_GRID},
    [FIELD_CLEARANCE] = {"clearance", WITH_MAZE, SYNTAX_CLEARANCE, "D,K",
                         .help = "within D of a wall a cell is dearer, by up to K times its cost",
                         .traits = CHANGES_GRID},
    [FIELD_SNAP] = {"snap", WITH_MAZE & ~UPLOADS, SYNTAX_NUMBER, "D",
                    .help = "an end or a stop may move this far, to where the mover can stand"},
    [FIELD_BLOCKED] = {"blocked", QUESTIONS | FLEET, SYNTAX_CELLS, "R,C;...",
                       .help = "close these cells"},
    [FIELD_SOURCE] = {"source", ROUTES, SYNTAX_END, "R,C|VALUE",
                      .help = "where to start: a cell, or the value that it holds",
                      .default_text = "the S mark or the first gap, else the top left",
                      .letter = 's'},
    [FIELD_DESTINATION] = {"destination", ROUTES, SYNTAX_END, "R,C|VALUE", .help = "where to go",
                           .default_text =
                               "the E, F or G mark or the second gap, else the bottom right",
                           .letter = 'd'},
    [FIELD_SOURCES] = {"sources", QUESTIONS & ~ROUTES, .syntax = SYNTAX_CELLS},
    [FIELD_DESTINATIONS] = {"destinations", QUESTIONS, SYNTAX_CELLS, "R,C;...",
                            .help = "go to the cheapest of these"},
    [FIELD_VIA] = {"via", ROUTES, SYNTAX_CELLS, "R,C;...", .help = "pass these stops, in order"},
    [FIELD_OPTIMIZE_ORDER] = {"optimize_order", ROUTES, SYNTAX_BOOLEAN,
                              .help = "pass them in the cheapest order"},
    [FIELD_CLOSEST] = {"closest", ROUTES, SYNTAX_BOOLEAN,
                       .help = "if there is no path, get as near as possible"},
    [FIELD_FEWEST_TURNS] = {"fewest_turns", ROUTES, SYNTAX_BOOLEAN,
                            .help = "of the cheapest paths, take the one that turns least"},
    [FIELD_TURN_COST] = {"turn_cost", QUESTIONS, SYNTAX_NUMBER, "X",
                         .help = "what a turn of 90 degrees adds to the cost"},
    [FIELD_HEADING] = {"heading", QUESTIONS, SYNTAX_TEXT, "LETTER",
                       .help = "the way the mover faces at the start, such as R"},
    [FIELD_QUERIES] = {"queries", 1 << OP_BATCH, .syntax = SYNTAX_WORDS},
    [FIELD_AGENTS] = {"agents", FLEET, .syntax = SYNTAX_WORDS},
    [FIELD_IMPROVE_MS] = {"improve_ms", FLEET, SYNTAX_NUMBER, "MS",
                          .help = "spend up to this long on lowering the sum of costs"},
    [FIELD_MAX_COST] = {"max_cost", ROUTES | 1 << OP_FIELD, SYNTAX_NUMBER, "X",
                        .help = "do not look for a dearer route"},
    [FIELD_ALGORITHM] = {"algorithm", QUESTIONS, SYNTAX_TEXT, "NAME",
                         .help = "auto, bfs, bitboard, dijkstra, astar, jps, backtracking or rat",
                         .default_text = "auto"},
    [FIELD_OUTPUT] = {"output", ROUTES | 1 << OP_FIELD | FLEET, SYNTAX_WORDS, "NAME,...",
                      .help =
                          "what the JSON holds: path, moves, corners, legs, matrix, maze, smooth; "
                          "smooth is drawn too"},
    [FIELD_NAME] = {"name", UPLOADS, .syntax = SYNTAX_TEXT},
    [FIELD_EDITS] = {"edits", WITH_MAZE | 1 << OP_PATCH_LIVE, SYNTAX_WORDS, "JSON",
                     .help = "open, close or re-cost cells: [{\"cell\": [0,1], \"cost\": 0}]",
                     .traits = CHANGES_GRID},
    [FIELD_LIMIT] = {"limit", LISTS, .syntax = SYNTAX_NUMBER},
    [FIELD_AFTER] = {"after", LISTS, .syntax = SYNTAX_TEXT},
    [FIELD_INCLUDE] = {"include", 1 << OP_GET_MAP | 1 << OP_GET_LIVE, .syntax = SYNTAX_WORDS},
    [FIELD_TIMEOUT_MS] = {"timeout_ms", EVERYWHERE, .syntax = SYNTAX_NUMBER},
};

typedef struct {
    const char *names[FIELD_COUNT]; /* NULL for those that the operation lacks */
    bool seen[FIELD_COUNT];         /* in the body, or in the query string */
    Value *fields;
    Problem *problem;
} Gathering;

/* NULL if the name is refused. */
static Value *claim(Gathering *gathering, const char *name) {
    size_t field = name_index(name, gathering->names, FIELD_COUNT);
    if (field == FIELD_COUNT || gathering->seen[field]) {
        refuse_name(name, gathering->names, FIELD_COUNT, gathering->problem);
        value_point_at(&(Value){.name = name}, gathering->problem);
        return NULL;
    }
    gathering->seen[field] = true;
    return &gathering->fields[field];
}

/* A program may add its question to the map that it has loaded: {...level, source: [0, 1]}. */
static bool is_field_in_level(const Gathering *gathering, const char *name) {
    size_t field = name_index(name, gathering->names, FIELD_COUNT);
    return field != FIELD_COUNT && field != FIELD_LAYERS && field != FIELD_NAME;
}

static bool gather_body(Gathering *gathering, const cJSON *body) {
    bool is_level = tiled_json_is_file(body);
    if (is_level || !cJSON_IsObject(body)) {
        gathering->fields[FIELD_MAZE].node = body;
    }
    for (const cJSON *member = cJSON_IsObject(body) ? body->child : NULL; member;
         member = member->next) {
        if (is_level && !is_field_in_level(gathering, member->string)) {
            continue;
        }
        Value *field = claim(gathering, member->string);
        if (!field) {
            return false;
        }
        field->node = cJSON_IsNull(member) ? NULL : member;
    }
    return true;
}

static bool is_text(const char *bytes, size_t size) {
    return strlen(bytes) == size && !u8_check((const uint8_t *)bytes, size);
}

static bool gather_option(Gathering *gathering, const TextOption *option, JsonParser *parser) {
    Problem *problem = gathering->problem;
    if (!is_text(option->name, option->name_size)) {
        return problem_fail(problem, PROBLEM_UNKNOWN_FIELD,
                            "An option's name in the query string holds a NUL or is not UTF-8.");
    }
    Value *field = claim(gathering, option->name);
    if (!field) {
        return false;
    }
    if (field->node) {
        return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                          "`%s` is given in both the body and the query string. Keep one.",
                          field->name);
    }
    if (!is_text(option->value, option->value_size)) {
        return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                          "`%s` in the query string holds a NUL or is not UTF-8.", field->name);
    }
    return option_parse(option->value, FIELDS[field - gathering->fields].syntax, parser, field,
                        problem);
}

bool fields_gather(const CallInput *request, const cJSON *body, JsonParser *parser,
                   Value fields[FIELD_COUNT], Problem *problem) {
    Gathering gathering = {.fields = fields, .problem = problem};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        bool applies = field_applies(field, request->operation);
        gathering.names[field] = applies ? FIELDS[field].name : NULL;
        fields[field] = (Value){.name = FIELDS[field].name};
    }
    if (!gather_body(&gathering, body)) {
        return false;
    }
    memset(gathering.seen, 0, sizeof gathering.seen);
    for (size_t i = 0; i < request->option_count; i++) {
        const TextOption *option = &request->options[i];
        bool is_stray_ampersand = option->name_size == 0 && option->value_size == 0;
        if (!is_stray_ampersand && !gather_option(&gathering, option, parser)) {
            return false;
        }
    }
    return true;
}
