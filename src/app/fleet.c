/* `mazed fleet` and `mazed fleet next`: one request through the API, with the map as its body and
 * the scenario as its `agents`. It runs on a pool, so that it can use every CPU. */
#include <stdlib.h>
#include <strings.h>

#include "app/commands.h"
#include "app/files.h"
#include "app/local_call.h"
#include "app/machine.h"
#include "base/array.h"
#include "format/scenario.h"

enum { EXIT_UNSOLVED = 1 };

typedef struct {
    FieldValues fields;
    uint64_t agent_count; /* 0 for all */
    const char *out;
    bool json;
    uint64_t workers;
    RequestLimits limits;
} FleetOptions;

#define OPTION(member) offsetof(FleetOptions, member)

static const Flag OWN_FLAGS[] = {
    {"agents", FLAG_NUMBER, OPTION(agent_count), "N", .letter = 'n', .heading = "The fleet",
     .help = "take the first N of the scenario", .min = 1, .default_text = "all"},
    {"workers", FLAG_NUMBER, OPTION(workers), "N", .help = "threads", .min = 1, .max = 1024},
    {"out", FLAG_TEXT, OPTION(out), "FILE", .letter = 'o', .heading = "Answer",
     .help = "write to a file, as its extension says: .svg (an animation), .txt or .json"},
    {"json", FLAG_SWITCH, OPTION(json), .help = "print the API's JSON"},
    {"timeout-ms", FLAG_NUMBER, OPTION(limits.timeout_ms), "MS", .heading = "Limits",
     .help = "give up, or stop improving, after this long", .max = UINT32_MAX,
     .default_text = "a minute more than --improve-ms"},
    {"max-agents", FLAG_NUMBER, OPTION(limits.max_agents), "N", .help = "the most agents", .min = 1,
     .max = MAZED_MAX_AGENTS},
    {"max-body", FLAG_SIZE, OPTION(limits.max_body), "SIZE", .help = "the largest file", .min = 1},
    {"max-cells", FLAG_NUMBER, OPTION(limits.max_cells), "N", .help = "the most cells in a maze",
     .min = 1, .max = MAZED_MAX_CELLS},
};

static const FlagSet PLAN_COMMAND = {
    .name = "fleet",
    .usage = "MAP SCENARIO [flags]",
    .about = "Plans routes that never collide, without a server. MAP is any file that \"mazed "
             "solve\" reads. SCENARIO is a Moving AI .scen file, with a line for each agent. "
             "Either may be - for the standard input.",
    .epilogue = "Examples:\n"
                "  mazed fleet warehouse.map warehouse.scen -n 300 --improve-ms 2000 --json\n"
                "  mazed fleet warehouse.map warehouse.scen -n 20 -o plan.svg\n"
                "\n"
                "\"mazed fleet next\" plans for agents whose goals keep coming.\n"
                "\n"
                "Exits with 0 if there is a plan, 1 if there is none, and 2 on an error.\n",
    .max_operands = 2,
    .reads_environment = true,
};

static const FlagSet NEXT_COMMAND = {
    .name = "fleet next",
    .usage = "MAP AGENTS [flags]",
    .about =
        "Plans the next steps of agents whose goals keep coming, and prints the API's JSON. "
        "MAP is any file that \"mazed solve\" reads. AGENTS is a JSON file with the API's list "
        "of agents, or a Moving AI .scen file, in which each has one goal. Either may be - "
        "for the standard input.",
    .epilogue = "Example:\n"
                "  mazed fleet next warehouse.map robots.json --horizon 10 --output after\n"
                "\n"
                "Exits with 0, with 1 if some goal cannot be reached, and with 2 on an error.\n",
    .max_operands = 2,
    .reads_environment = true,
};

/* Which of the two commands this process runs. It is set before anything else is done. */
static OperationKind operation;

static const FlagSet *fleet_flags(void) {
    static Flag flags[COUNT_OF(OWN_FLAGS) + FIELD_COUNT];
    static FlagSet set;
    if (!set.flags) {
        Flag *fields = mempcpy(flags, OWN_FLAGS, sizeof OWN_FLAGS);
        size_t count = field_flags(operation, OPTION(fields), fields);
        for (size_t i = 0; i < count; i++) {
            fields[i].heading = NULL;
        }
        fields[0].heading = "The plan and the map (a cell is ROW,COL, from 0 at the top left)";
        set = operation == OP_FLEET ? PLAN_COMMAND : NEXT_COMMAND;
        set.flags = flags;
        set.flag_count = COUNT_OF(OWN_FLAGS) + count;
    }
    return &set;
}

#define COMPLAIN(...) (flags_complain(fleet_flags(), __VA_ARGS__), false)

static const char JSON[] = "application/json";

static bool choose_media_type(const FleetOptions *options, const FlagList *files,
                              const char **type) {
    static const char *const TYPES[][2] = {
        {".json", JSON}, {".svg", "image/svg+xml"}, {".txt", "text/plain"}};
    bool needs_json = operation == OP_FLEET_NEXT || options->json ||
                      options->fields.of[FIELD_PLAN_OUTPUT].list.count > 0;
    *type = needs_json ? JSON : "text/plain";
    if (!options->out) {
        return true;
    }
    if (is_the_input(options->out, files->items[0]) ||
        is_the_input(options->out, files->items[1])) {
        return COMPLAIN("%s is an input; write the answer to another file", options->out);
    }
    const char *extension = strrchr(options->out, '.');
    for (size_t i = 0; extension && i < COUNT_OF(TYPES); i++) {
        if (strcasecmp(extension, TYPES[i][0]) == 0) {
            *type = TYPES[i][1];
            return !needs_json || *type == JSON ||
                   COMPLAIN("%s", operation == OP_FLEET
                                      ? "--json and --output go with no other format; choose one"
                                      : "the next steps are written only as JSON");
        }
    }
    return needs_json || COMPLAIN("%s does not end in .svg, .txt or .json", options->out);
}

/* Rows and columns are named, so that they mean the same under any --coordinates. */
static void spell_agents(const MazedAgent *agents, size_t count, Buffer *json) {
    for (size_t i = 0; i < count; i++) {
        buffer_printf(json,
                      "%c{\"source\":{\"row\":%d,\"col\":%d},"
                      "%s{\"row\":%d,\"col\":%d}%s}",
                      i == 0 ? '[' : ',', agents[i].source.row, agents[i].source.col,
                      operation == OP_FLEET ? "\"destination\":" : "\"goals\":[",
                      agents[i].destination.row, agents[i].destination.col,
                      operation == OP_FLEET ? "" : "]");
    }
    buffer_append_char(json, ']');
}

static bool read_scenario(const FleetOptions *options, const char *path, const Buffer *file,
                          Buffer *json) {
    Buffer agents = {0};
    Problem problem = {0};
    size_t most = options->agent_count ? options->agent_count : SIZE_MAX;
    bool ok = scenario_read(file->data, file->size, most, &agents, &problem) ||
              COMPLAIN("%s: %s", path, problem.detail);
    size_t count = agents.size / sizeof(MazedAgent);
    if (ok && count < options->agent_count) {
        ok = COMPLAIN("--agents is %zu, but %s lists only %zu", most, path, count);
    } else if (ok && count > options->limits.max_agents) {
        ok = COMPLAIN("%zu agents are more than --max-agents; take fewer with --agents", count);
    } else if (ok) {
        spell_agents((const MazedAgent *)agents.data, count, json);
    }
    buffer_free(&agents);
    return ok;
}

/* A JSON list is handed on as it is, less any byte order mark. */
static bool read_agents(const FleetOptions *options, const char *path, Buffer *json) {
    Buffer file = {0};
    bool ok = read_input(fleet_flags(), path, options->limits.max_body, &file);
    const char *start = ok ? file.data + strspn(file.data, "\xef\xbb\xbf \t\r\n") : "";
    if (*start == '[') {
        buffer_append(json, start, file.size - (size_t)(start - file.data));
        ok = options->agent_count == 0 || COMPLAIN("--agents goes only with a .scen file");
    } else if (ok) {
        ok = read_scenario(options, path, &file, json);
    }
    buffer_free(&file);
    return ok && (buffer_text(json) || COMPLAIN("out of memory"));
}

static int report(const FleetOptions *options, const char *type, const Reply *reply) {
    bool prints_json = !options->out && type == JSON;
    if (reply->problem.code != PROBLEM_NONE) {
        return report_problem(fleet_flags(), &reply->problem, prints_json);
    }
    if (!write_output(fleet_flags(), options->out, &reply->body)) {
        return EXIT_USAGE;
    }
    if (options->out) {
        puts(reply->summary);
    }
    if (reply->hint.text[0] && !prints_json) {
        printf("hint: %s\n", worded_as_flags(reply->hint.text, &reply->hint.values).text);
    }
    return reply->reachable ? EXIT_SUCCESS : EXIT_UNSOLVED;
}

static int plan(const FleetOptions *options, const char *path, const Buffer *map,
                const Buffer *agents, const char *type) {
    LocalRequest request = {.operation = operation,
                            .limits = options->limits,
                            .fields = &options->fields,
                            .agents = agents,
                            .body = map,
                            .body_path = path,
                            .out_path = options->out,
                            .media_type = type,
                            .workers = options->workers};
    LocalCall local = {0};
    const Reply *reply = local_call_run(&local, &request);
    int status =
        reply ? report(options, type, reply) : flags_complain(fleet_flags(), "out of memory");
    local_call_free(&local);
    return status;
}

/* A search for a plan that does not exist may never end, and its memory grows meanwhile. */
static uint64_t default_timeout_ms(const char *improve_ms) {
    return 60000 + (improve_ms ? (uint32_t)strtoul(improve_ms, NULL, 10) : UINT64_C(0));
}

int fleet_command(int argc, char **argv) {
    bool is_next = argc > 1 && strcmp(argv[1], "next") == 0;
    operation = is_next ? OP_FLEET_NEXT : OP_FLEET;
    FleetOptions options = {.workers = machine_measure().cpus, .limits = request_default_limits()};
    options.limits.timeout_ms = UINT64_MAX;
    FlagList files = {0};
    int status;
    if (!flags_read(fleet_flags(), argc - is_next, argv + is_next, &options, &files, &status)) {
        return status;
    }
    if (files.count < 2) {
        return flags_complain(fleet_flags(),
                              "name a map and the agents' file; \"mazed %s --help\" has examples",
                              fleet_flags()->name);
    }
    if (options.limits.timeout_ms == UINT64_MAX) {
        options.limits.timeout_ms = default_timeout_ms(options.fields.of[FIELD_IMPROVE_MS].text);
    }
    options.out = options.out && strcmp(options.out, "-") != 0 ? options.out : NULL;
    const char *type = NULL;
    Buffer map = {0};
    Buffer agents = {0};
    bool is_ready = choose_media_type(&options, &files, &type) &&
                    read_input(fleet_flags(), files.items[0], options.limits.max_body, &map) &&
                    read_agents(&options, files.items[1], &agents);
    status = is_ready ? plan(&options, files.items[0], &map, &agents, type) : EXIT_USAGE;
    buffer_free(&map);
    buffer_free(&agents);
    return status;
}
