#include "http/form.h"

#include <microhttpd.h>
#include <strings.h>

#include "base/stop.h"
#include "format/picture/image.h"
#include "format/ros/ros.h"
#include "http/multipart.h"
#include "request/fields.h"

enum { LONGEST_PATH = 1024 };

static const FormPart *parts_of(const Form *form) {
    return (const FormPart *)form->parts.data;
}

static size_t part_count(const Form *form) {
    return form->parts.size / sizeof(FormPart);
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

/* Some clients percent-encode a name, and some do not. */
static size_t likeness_in_either_spelling(const char *path, const char *name) {
    size_t score = likeness(path, name);
    char decoded[LONGEST_PATH];
    if (score > 0 || !strchr(name, '%') || strstr(name, "%00") || strlen(name) >= sizeof decoded) {
        return score;
    }
    stpcpy(decoded, name);
    MHD_http_unescape(decoded);
    return likeness(path, decoded);
}

/* A part's own name counts too, since a browser calls every Blob "blob". But a file name wins. */
static size_t likeness_of_part(const char *path, const FormPart *part) {
    size_t by_file_name = likeness_in_either_spelling(path, part->file_name);
    return by_file_name > 0 ? 2 * by_file_name + 1
                            : 2 * likeness_in_either_spelling(path, part->name);
}

static bool is_map(const FormPart *part) {
    return strcmp(part->name, "map") == 0;
}

static bool is_project(const FormPart *part) {
    return strcmp(part->name, "project") == 0 || path_is_project(part->file_name);
}

static bool find_file(void *source, const char *path, const char **file, const char **end,
                      Problem *problem) {
    const Form *form = source;
    bool wants_project = strcmp(path, PROJECT_ENDING) == 0;
    size_t best = 0;
    bool is_tied = false;
    for (size_t i = 0; i < part_count(form); i++) {
        const FormPart *part = &parts_of(form)[i];
        if (is_map(part)) {
            continue;
        }
        size_t score = wants_project ? is_project(part) : likeness_of_part(path, part);
        if (score > best) {
            *file = part->content.at;
            *end = part->content.end;
            best = score;
            is_tied = false;
        } else if (score > 0 && score == best) {
            is_tied = true;
        }
    }
    if (is_tied && wants_project) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD,
                            "The form has two Tiled projects. Keep one.");
    }
    return !is_tied || problem_fail(problem, PROBLEM_INVALID_FIELD,
                                    "Several files of the form could be \"%s\". Give each the "
                                    "whole path that the map has for it, as its file name.",
                                    excerpt_of(path, strlen(path)).text);
}

static const FormPart *find_map(const Form *form, Problem *problem) {
    const FormPart *map = NULL;
    for (size_t i = 0; i < part_count(form); i++) {
        const FormPart *part = &parts_of(form)[i];
        if (is_map(part) && map) {
            problem_set(problem, PROBLEM_INVALID_FIELD,
                        "The form has two parts named \"map\". Name the files that the map refers "
                        "to anything else.");
            return NULL;
        }
        map = is_map(part) ? part : map;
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
static bool is_option(const FormPart *part, Span map) {
    const char *name = part->name;
    const char *file_name = path_file_name(part->file_name);
    bool is_field = false;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        is_field |= strcmp(name, FIELDS[i].name) == 0;
    }
    if (!*file_name) {
        return !strchr(name, '.'); /* a part that is named like a file needs no file name */
    }
    return is_field && !(strchr(file_name, '.') && span_has_text(map, file_name));
}

static bool sort_part(Form *form, const FormPart *part, Span map, Problem *problem) {
    const char *name = part->name;
    if (image_is_picture(map) && ros_is_map(part->content)) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD,
                            "The part \"map\" of a ROS map is its YAML, not its image: curl -F "
                            "map=@map.yaml -F image=@map.pgm.");
    }
    if (is_option(part, map)) {
        TextOption option = {name, strlen(name), part->content.at, span_size(part->content)};
        buffer_append(&form->options, &option, sizeof option);
    }
    return true;
}

static bool sort_parts(Form *form, CallInput *request, const MazedStop *stop, Problem *problem) {
    const FormPart *map = find_map(form, problem);
    if (!map) {
        return false;
    }
    buffer_append(&form->options, request->options, request->option_count * sizeof(TextOption));
    for (size_t i = 0; i < part_count(form); i++) {
        const FormPart *part = &parts_of(form)[i];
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

bool form_is_url_encoded(const char *content_type) {
    static const char TYPE[] = "application/x-www-form-urlencoded";
    return content_type && strncasecmp(content_type, TYPE, strlen(TYPE)) == 0;
}

bool form_read(Form *form, const char *content_type, char *body, CallInput *request,
               const MazedStop *stop, Problem *problem) {
    bool is_form;
    if (!multipart_split(content_type, body, request->body_size, stop, &form->parts, &is_form,
                         problem)) {
        return false;
    }
    return !is_form || sort_parts(form, request, stop, problem);
}

void form_free(Form *form) {
    buffer_free(&form->parts);
    buffer_free(&form->options);
}
