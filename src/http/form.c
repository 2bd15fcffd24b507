#include "http/form.h"

#include <strings.h>

#include "base/stop.h"
#include "format/level/ros.h"
#include "format/picture/image.h"
#include "request/fields.h"

/* The library moves all of its buffer for each header and each part, so that is small. */
enum { LIBRARY_BYTES = 4096, SLICE_BYTES = 16 * 1024, MOST_PARTS = 4096 };

typedef struct {
    size_t name; /* these three are places in Form.names */
    size_t file_name;
    size_t unescaped_name; /* some clients percent-encode a file name, and some do not */
    Span content;          /* with a NUL after it */
} Part;

typedef struct {
    Form *form;
    char *end; /* of the parts so far, which never catch up with what the library has taken in */
    Problem *problem;
} Splitting;

static Part *parts_of(const Form *form) {
    return (Part *)form->parts.data;
}

static size_t part_count(const Form *form) {
    return form->parts.size / sizeof(Part);
}

static size_t keep_name(Form *form, const char *name) {
    size_t place = form->names.size;
    buffer_append(&form->names, name, strlen(name) + 1);
    return place;
}

/* A part named like a file needs no file name. */
static bool begin_part(Splitting *splitting, const char *name, const char *file_name) {
    Form *form = splitting->form;
    if (!name) {
        return problem_fail(splitting->problem, PROBLEM_UNREADABLE_FILE,
                            "A part of the form has no name in quotes, such as name=\"map\".");
    }
    if (part_count(form) == MOST_PARTS) {
        return problem_fail(splitting->problem, PROBLEM_TOO_LARGE,
                            "The form has more than %d parts, which is the limit.", MOST_PARTS);
    }
    splitting->end += part_count(form) > 0;
    Part part = {.name = keep_name(form, name), .content = {splitting->end, splitting->end}};
    part.file_name = keep_name(form, file_name ? file_name : strchr(name, '.') ? name : "");
    part.unescaped_name = keep_name(form, file_name ? file_name : "");
    buffer_append(&form->parts, &part, sizeof part);
    if (form->parts.failed || form->names.failed) {
        return problem_no_memory(splitting->problem);
    }
    MHD_http_unescape(form->names.data + part.unescaped_name);
    return true;
}

/* The library may open a part with no bytes, and then give its first ones at offset 0 again. */
static bool is_new_part(const Form *form, const char *name, const char *file_name) {
    const Part *last = part_count(form) ? &parts_of(form)[part_count(form) - 1] : NULL;
    return !last || !name || !span_is_empty(last->content) ||
           strcmp(name, form->names.data + last->name) != 0 ||
           (file_name && strcmp(file_name, form->names.data + last->file_name) != 0);
}

static enum MHD_Result take_bytes(void *context, enum MHD_ValueKind kind, const char *name,
                                  const char *file_name, const char *type, const char *encoding,
                                  const char *bytes, uint64_t offset, size_t size) {
    (void)kind, (void)type, (void)encoding;
    Splitting *splitting = context;
    Form *form = splitting->form;
    if (offset == 0 && is_new_part(form, name, file_name) &&
        !begin_part(splitting, name, file_name)) {
        return MHD_NO;
    }
    splitting->end = mempcpy(splitting->end, bytes, size);
    *splitting->end = '\0';
    parts_of(form)[part_count(form) - 1].content.end = splitting->end;
    return MHD_YES;
}

/* The library takes all the rest of the header for the boundary, and "; charset=UTF-8" may follow
 * it. So the header, which is in the connection's writable buffer, is cut there. */
static bool trim_boundary(struct MHD_Connection *connection) {
    char *boundary = strstr(
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type"), "boundary=");
    if (!boundary) {
        return false;
    }
    boundary += strlen("boundary=");
    boundary[strcspn(boundary, ";")] = '\0';
    return boundary[strspn(boundary, "\"")] != '\0' && strlen(boundary) < LIBRARY_BYTES / 4;
}

static bool split(Splitting *splitting, struct MHD_Connection *connection, Span body,
                  const MazedStop *stop) {
    Problem *problem = splitting->problem;
    if (!trim_boundary(connection)) {
        return true;
    }
    struct MHD_PostProcessor *processor =
        MHD_create_post_processor(connection, LIBRARY_BYTES, take_bytes, splitting);
    if (!processor) {
        return problem_no_memory(problem);
    }
    bool ok = true;
    for (Span slice; ok && !span_is_empty(body); body.at = slice.end) {
        slice = span_head(body, SLICE_BYTES);
        ok = MHD_post_process(processor, slice.at, span_size(slice)) == MHD_YES &&
             problem_check(problem, stop_check(stop));
    }
    ok = MHD_destroy_post_processor(processor) == MHD_YES && ok;
    return ok || (problem->code == PROBLEM_NONE &&
                  problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                               "The multipart form is damaged, or lacks its last boundary."));
}

/* 0 unless the file names are the same; then the more of their folders agree, the higher. */
static size_t likeness(const char *path, const char *file_name) {
    if (!*file_name || strcmp(path_file_name(path), path_file_name(file_name)) != 0) {
        return 0;
    }
    size_t left = strlen(path);
    size_t right = strlen(file_name);
    size_t score = 1;
    for (; left && right && path[left - 1] == file_name[right - 1]; left--, right--) {
        score += 2;
    }
    return score + (left == 0 && right == 0);
}

static bool is_map(const Form *form, const Part *part) {
    return strcmp(form->names.data + part->name, "map") == 0;
}

static bool find_file(void *source, const char *path, const char **file, const char **end,
                      Problem *problem) {
    const Form *form = source;
    size_t best = 0;
    bool is_tied = false;
    for (const Part *part = parts_of(form); part < parts_of(form) + part_count(form); part++) {
        if (is_map(form, part)) {
            continue;
        }
        size_t score = likeness(path, form->names.data + part->file_name);
        score = score ? score : likeness(path, form->names.data + part->unescaped_name);
        if (score > best) {
            *file = part->content.at;
            *end = part->content.end;
            best = score;
            is_tied = false;
        } else if (score > 0 && score == best) {
            is_tied = true;
        }
    }
    return !is_tied || problem_fail(problem, PROBLEM_INVALID_FIELD,
                                    "Several files of the form could be \"%s\". Give each the "
                                    "whole path that the map has for it, as its file name.",
                                    excerpt_of(path, strlen(path)).text);
}

static const Part *find_map(const Form *form, Problem *problem) {
    const Part *map = NULL;
    for (const Part *part = parts_of(form); part < parts_of(form) + part_count(form); part++) {
        if (is_map(form, part) && map) {
            problem_set(problem, PROBLEM_INVALID_FIELD,
                        "The form has two parts named \"map\". Name the files that the map refers "
                        "to anything else.");
            return NULL;
        }
        map = is_map(form, part) ? part : map;
    }
    if (!map) {
        problem_set(problem, PROBLEM_MISSING_FIELD,
                    "The form needs a part named \"map\", as curl -F map=@FILE sends.");
        problem_point_at(problem, "/map");
    }
    return map;
}

/* A field may come as a file: from `curl -F edits=@edits.json`, or from a client that makes the
 * part's name its file name. But the part "walls" may as well be a tileset that the map names. */
static bool is_option(const Form *form, const Part *part, Span map) {
    const char *name = form->names.data + part->name;
    const char *file_name = path_file_name(form->names.data + part->file_name);
    bool is_field = false;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        is_field |= strcmp(name, FIELDS[i].name) == 0;
    }
    return !*file_name || (is_field && !(strchr(file_name, '.') && span_has_text(map, file_name)));
}

static bool sort_part(Form *form, const Part *part, Span map, Problem *problem) {
    const char *name = form->names.data + part->name;
    if (image_is_picture(map) && ros_is_map(part->content)) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD,
                            "The part \"map\" of a ROS map is its YAML, not its image: curl -F "
                            "map=@map.yaml -F image=@map.pgm.");
    }
    if (is_option(form, part, map)) {
        TextOption option = {name, strlen(name), part->content.at, span_size(part->content)};
        buffer_append(&form->options, &option, sizeof option);
    }
    return true;
}

static bool sort_parts(Form *form, CallInput *request, const MazedStop *stop, Problem *problem) {
    const Part *map = find_map(form, problem);
    if (!map) {
        return false;
    }
    buffer_append(&form->options, request->options, request->option_count * sizeof(TextOption));
    for (const Part *part = parts_of(form); part < parts_of(form) + part_count(form); part++) {
        if (part != map && !(sort_part(form, part, map->content, problem) &&
                             problem_check(problem, stop_check(stop)))) {
            return false;
        }
    }
    request->body = map->content.at;
    request->body_size = span_size(map->content);
    request->options = (const TextOption *)form->options.data;
    request->option_count = form->options.size / sizeof(TextOption);
    request->finder = (FileFinder){
        find_file, form, "Send it under that file name: curl -F 'file=@FILE;filename=NAME'."};
    return !form->options.failed || problem_no_memory(problem);
}

bool form_is_declared(const char *content_type) {
    static const char TYPE[] = "multipart/form-data";
    return content_type && strncasecmp(content_type, TYPE, strlen(TYPE)) == 0;
}

bool form_read(Form *form, struct MHD_Connection *connection, char *body, CallInput *request,
               const MazedStop *stop, Problem *problem) {
    Splitting splitting = {form, body, problem};
    return split(&splitting, connection, (Span){body, body + request->body_size}, stop) &&
           (part_count(form) == 0 || sort_parts(form, request, stop, problem));
}

void form_free(Form *form) {
    buffer_free(&form->parts);
    buffer_free(&form->names);
    buffer_free(&form->options);
}
