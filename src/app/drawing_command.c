#include "app/drawing_command.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/files.h"
#include "app/local_call.h"
#include "base/array.h"

typedef enum { FORMAT_AUTO, FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG, FORMAT_PNG } AnswerFormat;
enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

typedef struct {
    FieldValues fields;
    const char *out; /* a path, or NULL for the standard output */
    bool json;
    uint64_t format; /* an AnswerFormat */
    uint64_t colour;
    RequestLimits limits;
} CommandOptions;

#define OPTION(member) offsetof(CommandOptions, member)

static const Flag ANSWER_FLAGS[] = {
    {"out", FLAG_TEXT, OPTION(out), "FILE", .letter = 'o', .heading = "Answer",
     .help = "write to a file, as its extension says: .png, .svg, .txt or .json"},
    {"json", FLAG_SWITCH, OPTION(json), .help = "print the API's JSON"},
    {"format", FLAG_CHOICE, OPTION(format), "auto|text|json|svg|png", .default_text = "",
     .help = "the format, whatever the extension or the terminal"},
    {"color", FLAG_CHOICE, OPTION(colour), "auto|always|never", .default_text = "",
     .help = "auto colours a drawing on a terminal, unless NO_COLOR is set"},
};

static const Flag LIMIT_FLAGS[] = {
    {"timeout-ms", FLAG_NUMBER, OPTION(limits.timeout_ms), "MS", .heading = "Limits",
     .help = "give up after this long", .max = UINT32_MAX, .default_text = "never"},
    {"max-cells", FLAG_NUMBER, OPTION(limits.max_cells), "N", .help = "the most cells in a maze",
     .min = 1, .max = MAZED_MAX_CELLS},
};

static const Flag FILE_LIMIT_FLAGS[] = {
    {"max-body", FLAG_SIZE, OPTION(limits.max_body), "SIZE", .help = "the largest file", .min = 1},
    {"max-stops", FLAG_NUMBER, OPTION(limits.max_stops), "N", .help = "the most stops", .min = 1},
    {"max-list", FLAG_NUMBER, OPTION(limits.max_list), "N",
     .help = "the most entries in any other list", .min = 1},
};

static FlagSet flags_of(const DrawingCommand *command) {
    static Flag flags[COUNT_OF(ANSWER_FLAGS) + FIELD_COUNT + COUNT_OF(LIMIT_FLAGS) +
                      COUNT_OF(FILE_LIMIT_FLAGS)];
    _Static_assert(COUNT_OF(flags) <= FLAG_SET_MAX, "too many flags");
    Flag *end = mempcpy(flags, ANSWER_FLAGS, sizeof ANSWER_FLAGS);
    end += field_flags(command->operation, OPTION(fields), end);
    end = mempcpy(end, LIMIT_FLAGS, sizeof LIMIT_FLAGS);
    end = mempcpy(end, FILE_LIMIT_FLAGS, command->help.max_operands ? sizeof FILE_LIMIT_FLAGS : 0);
    FlagSet set = command->help;
    set.flags = flags;
    set.flag_count = (size_t)(end - flags);
    set.reads_environment = true;
    return set;
}

static const struct {
    const char *extension;
    const char *media_type;
} FORMATS[] = {
    [FORMAT_TEXT] = {".txt", "text/plain"},
    [FORMAT_JSON] = {".json", "application/json"},
    [FORMAT_SVG] = {".svg", "image/svg+xml"},
    [FORMAT_PNG] = {".png", "image/png"},
};

/* Where the answer goes, and in what form. */
typedef struct {
    const FlagSet *command; /* in whose name errors are reported */
    const char *path;       /* NULL for the standard output */
    AnswerFormat format;
    bool in_colour;
    size_t max_width; /* of a drawing that is worth showing; 0 for any */
} Target;

/* For `return COMPLAIN(...)` in a function that returns whether it succeeded. */
#define COMPLAIN(...) (flags_complain(target->command, __VA_ARGS__), false)

static AnswerFormat format_by_extension(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t format = FORMAT_TEXT; extension && format < COUNT_OF(FORMATS); format++) {
        if (strcasecmp(extension, FORMATS[format].extension) == 0) {
            return (AnswerFormat)format;
        }
    }
    return FORMAT_AUTO;
}

/* Whether --output asks for something that only JSON can show. */
static bool outputs_need_json(const FlagList *outputs) {
    return outputs->count > 1 || (outputs->count == 1 && strcmp(outputs->items[0], "smooth") != 0);
}

static bool choose_format(const CommandOptions *options, Target *target) {
    const FlagList *outputs = &options->fields.of[FIELD_OUTPUT].list;
    if (outputs->count > 0 && format_by_extension(outputs->items[0]) != FORMAT_AUTO) {
        return COMPLAIN("--output lists the parts of the answer; to write a file, use -o %s",
                        outputs->items[0]);
    }
    AnswerFormat asked = options->json ? FORMAT_JSON : (AnswerFormat)options->format;
    AnswerFormat implied = target->path ? format_by_extension(target->path) : FORMAT_AUTO;
    if (options->json && ((options->format && options->format != FORMAT_JSON) ||
                          (implied && implied != FORMAT_JSON))) {
        return COMPLAIN("--json goes with no other format; choose one");
    }
    if (target->path && !asked && !implied) {
        return COMPLAIN("%s does not end in .png, .svg, .txt or .json; rename it, or give --format",
                        target->path);
    }
    AnswerFormat usual = outputs_need_json(outputs) || options->fields.of[FIELD_ROUTES].text
                             ? FORMAT_JSON
                             : FORMAT_TEXT;
    target->format = asked ? asked : implied ? implied : usual;
    return true;
}

static bool terminal_takes_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool choose_target(const CommandOptions *options, const char *input, Target *target) {
    *target =
        (Target){.command = target->command,
                 .path = options->out && strcmp(options->out, "-") != 0 ? options->out : NULL};
    if (!choose_format(options, target)) {
        return false;
    }
    if (target->path && input && is_the_input(target->path, input)) {
        return COMPLAIN("%s is the maze itself; write the answer to another file", target->path);
    }
    bool on_terminal = !target->path && isatty(STDOUT_FILENO);
    if (on_terminal && target->format == FORMAT_PNG) {
        return COMPLAIN("a terminal cannot show a PNG; use -o FILE.png, or a pipe");
    }
    target->in_colour = options->colour == COLOUR_ALWAYS ||
                        (options->colour == COLOUR_AUTO && on_terminal && terminal_takes_colour());
    struct winsize window;
    if (on_terminal && !options->format && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0) {
        target->max_width = window.ws_col;
    }
    return true;
}

/* The columns that the first line fills, colour sequences aside. */
static size_t drawing_columns(const Buffer *drawing) {
    size_t columns = 0;
    bool in_sequence = false;
    for (size_t i = 0; i < drawing->size && drawing->data[i] != '\n'; i++) {
        in_sequence |= drawing->data[i] == '\033';
        columns += !in_sequence && (drawing->data[i] & 0xc0) != 0x80; /* a character's first byte */
        in_sequence &= drawing->data[i] != 'm';
    }
    return columns;
}

static bool write_answer(const Target *target, const Buffer *answer) {
    size_t columns = target->format == FORMAT_TEXT ? drawing_columns(answer) : 0;
    if (target->max_width && columns > target->max_width) {
        fprintf(stderr,
                "The drawing needs %zu columns, and the terminal has %zu.\n"
                "Add -o %s.png to see it, or pipe it to `less -S`.\n",
                columns, target->max_width, target->command->max_operands ? "solved" : "maze");
        return true;
    }
    return write_output(target->command, target->path, answer);
}

/* It stays out of a stream that another program will parse, as `mazed solve` does a new maze. */
static FILE *summary_stream(const DrawingCommand *command, const Target *target) {
    if (target->path || (target->format == FORMAT_TEXT && command->operation == OP_SOLVE)) {
        return stdout;
    }
    return target->format == FORMAT_JSON ? NULL : stderr;
}

static int report(const DrawingCommand *command, const Target *target, const Reply *reply) {
    if (reply->problem.code != PROBLEM_NONE) {
        return report_problem(target->command, &reply->problem,
                              !target->path && target->format == FORMAT_JSON);
    }
    if (!write_answer(target, &reply->body)) {
        return EXIT_USAGE;
    }
    return command->summarise(reply, summary_stream(command, target));
}

static int ask(const DrawingCommand *command, const CommandOptions *options, const char *path,
               const Buffer *body, const Target *target) {
    LocalRequest request = {.operation = command->operation,
                            .limits = options->limits,
                            .fields = &options->fields,
                            .body = body,
                            .body_path = path,
                            .out_path = target->path,
                            .media_type = FORMATS[target->format].media_type,
                            .in_colour = target->in_colour};
    LocalCall local = {0};
    const Reply *reply = local_call_run(&local, &request);
    int status =
        reply ? report(command, target, reply) : flags_complain(target->command, "out of memory");
    local_call_free(&local);
    return status;
}

int run_drawing_command(const DrawingCommand *command, int argc, char **argv) {
    FlagSet flags = flags_of(command);
    CommandOptions options = {.limits = request_default_limits()};
    options.limits.timeout_ms = 0;
    FlagList files = {0};
    int status;
    if (!flags_read(&flags, argc, argv, &options, &files, &status)) {
        return status;
    }
    if (files.count < flags.max_operands) {
        return flags_complain(&flags,
                              "name a maze file, or - for the standard input; "
                              "\"mazed %s --help\" has examples",
                              flags.name);
    }
    const char *path = files.items[0];
    Target target = {.command = &flags};
    Buffer body = {0};
    bool is_ready = choose_target(&options, path, &target) &&
                    (!path || read_input(&flags, path, options.limits.max_body, &body));
    status = is_ready ? ask(command, &options, path, &body, &target) : EXIT_USAGE;
    buffer_free(&body);
    return status;
}
