/* `mazed solve`: one request through the API, with a file as its body. */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/files.h"
#include "app/nearby_files.h"
#include "app/solve_options.h"
#include "base/array.h"
#include "base/clock.h"

enum { EXIT_NO_PATH = 1 };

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
    const char *path; /* NULL for the standard output */
    SolveFormat format;
    bool in_colour;
    size_t max_width; /* of a drawing that is worth showing; 0 for any */
} Target;

/* For `return COMPLAIN(...)` in a function that returns whether it succeeded. */
#define COMPLAIN(...) (flags_complain(solve_flags(), __VA_ARGS__), false)

static SolveFormat format_by_extension(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t format = FORMAT_TEXT; extension && format < COUNT_OF(FORMATS); format++) {
        if (strcasecmp(extension, FORMATS[format].extension) == 0) {
            return (SolveFormat)format;
        }
    }
    return FORMAT_AUTO;
}

/* Whether --output asks for something that only JSON can show. */
static bool outputs_need_json(const FlagList *outputs) {
    return outputs->count > 1 || (outputs->count == 1 && strcmp(outputs->items[0], "smooth") != 0);
}

static bool choose_format(const SolveOptions *options, Target *target) {
    const FlagList *outputs = &options->fields.of[FIELD_OUTPUT].list;
    if (outputs->count > 0 && format_by_extension(outputs->items[0]) != FORMAT_AUTO) {
        return COMPLAIN("--output lists the parts of the answer; to write a file, use -o %s",
                        outputs->items[0]);
    }
    SolveFormat asked = options->json ? FORMAT_JSON : (SolveFormat)options->format;
    SolveFormat implied = target->path ? format_by_extension(target->path) : FORMAT_AUTO;
    if (options->json && ((options->format && options->format != FORMAT_JSON) ||
                          (implied && implied != FORMAT_JSON))) {
        return COMPLAIN("--json goes with no other format; choose one");
    }
    if (target->path && !asked && !implied) {
        return COMPLAIN("%s does not end in .png, .svg, .txt or .json; rename it, or give --format",
                        target->path);
    }
    SolveFormat usual = outputs_need_json(outputs) ? FORMAT_JSON : FORMAT_TEXT;
    target->format = asked ? asked : implied ? implied : usual;
    return true;
}

static bool terminal_takes_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool choose_target(const SolveOptions *options, const char *input, Target *target) {
    *target =
        (Target){.path = options->out && strcmp(options->out, "-") != 0 ? options->out : NULL};
    if (!choose_format(options, target)) {
        return false;
    }
    if (target->path && is_the_input(target->path, input)) {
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
                "Add -o solved.png to see it, or pipe it to `less -S`.\n",
                columns, target->max_width);
        return true;
    }
    return write_output(solve_flags(), target->path, answer);
}

/* It stays out of a stream that another program will parse. */
static void print_summary(const Target *target, const Reply *reply) {
    if (!target->path && target->format == FORMAT_JSON) {
        return;
    }
    FILE *out = target->path || target->format == FORMAT_TEXT ? stdout : stderr;
    if (reply->reachable) {
        fprintf(out, "length %lld, cost %.12g\n", (long long)reply->length, reply->cost);
    } else {
        fputs("unreachable: ", out);
        for (const char *letter = reply->reason; *letter; letter++) {
            fputc(*letter == '_' ? ' ' : *letter, out);
        }
        fputc('\n', out);
    }
    if (reply->hint.text[0]) {
        fprintf(out, "hint: %s\n", worded_as_flags(reply->hint.text, &reply->hint.values).text);
    }
}

static int report(const Target *target, const Reply *reply) {
    if (reply->problem.code != PROBLEM_NONE) {
        return report_problem(solve_flags(), &reply->problem,
                              !target->path && target->format == FORMAT_JSON);
    }
    if (!write_answer(target, &reply->body)) {
        return EXIT_USAGE;
    }
    print_summary(target, reply);
    return reply->reachable ? EXIT_SUCCESS : EXIT_NO_PATH;
}

static int solve(const SolveOptions *options, const char *path, const Buffer *body,
                 const Target *target) {
    request_init();
    FieldOptions query = {0};
    bool has_query = field_options_build(&options->fields, &query);
    FrontEnd service = {.limits = options->limits};
    NearbyFiles nearby = {path, target->path, .bytes_left = options->limits.max_body - body->size};
    CallInput request = {.operation = OP_SOLVE,
                         .body = body->data,
                         .body_size = body->size,
                         .options = query.each,
                         .option_count = query.count,
                         .accept = FORMATS[target->format].media_type,
                         .colour = target->in_colour,
                         .finder = nearby_files_finder(&nearby),
                         .received_ns = clock_now_ns()};
    MazedWorkspace *workspace = has_query ? mazed_workspace_new() : NULL;
    Call *call = workspace ? call_new(&service, &request) : NULL;
    int status;
    if (call) {
        call_run(call, workspace, NULL);
        status = report(target, call_reply(call));
        call_free(call);
    } else {
        status = flags_complain(solve_flags(), "out of memory");
    }
    mazed_workspace_free(workspace);
    nearby_files_free(&nearby);
    buffer_free(&query.text);
    return status;
}

int solve_command(int argc, char **argv) {
    SolveOptions options = {.limits = request_default_limits()};
    options.limits.timeout_ms = 0;
    FlagList files = {0};
    int status;
    if (!flags_read(solve_flags(), argc, argv, &options, &files, &status)) {
        return status;
    }
    if (files.count == 0) {
        return flags_complain(solve_flags(), "name a maze file, or - for the standard input; "
                                             "\"mazed solve --help\" has examples");
    }
    Target target;
    Buffer body = {0};
    bool is_ready = choose_target(&options, files.items[0], &target) &&
                    read_input(solve_flags(), files.items[0], options.limits.max_body, &body);
    status = is_ready ? solve(&options, files.items[0], &body, &target) : EXIT_USAGE;
    buffer_free(&body);
    return status;
}
