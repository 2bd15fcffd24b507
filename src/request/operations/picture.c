#include "request/operations/picture.h"

#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "grid/grid.h"

/* In pixels. A narrower one is shown better as cells. */
enum { NARROWEST_CORRIDOR_FOR_BACKDROP = 3 };

/* In the order that breaks ties. */
static const struct {
    const char *type;
    PictureFormat format;
} PICTURES[] = {
    {"image/svg+xml", PICTURE_SVG}, {"image/png", PICTURE_PNG}, {"text/plain", PICTURE_TEXT}};

/* How closely a range names a type: 3 exactly, 2 by its first half, 1 as anything, else 0. */
static int closeness(const char *range, size_t size, const char *type) {
    size_t half = strcspn(type, "/") + 1;
    if (size == strlen(type) && strncasecmp(range, type, size) == 0) {
        return 3;
    }
    if (size == half + 1 && strncasecmp(range, type, half) == 0 && range[half] == '*') {
        return 2;
    }
    return size == 3 && strncmp(range, "*/*", 3) == 0;
}

static double quality_parameter(const char *parameters, const char *end) {
    for (const char *at = parameters; at < end; at++) {
        const char *name = *at == ';' ? at + 1 + strspn(at + 1, " \t") : at;
        if (*at == ';' && strncasecmp(name, "q=", 2) == 0) {
            return strtod(name + 2, NULL);
        }
    }
    return 1;
}

double accept_quality(const char *accept, const char *type) {
    double quality = 0;
    int closest = 0;
    for (const char *range = accept; *(range += strspn(range, " \t,"));) {
        const char *end = range + strcspn(range, ",");
        size_t size = strcspn(range, " \t;,");
        int close = closeness(range, size, type);
        if (close > closest) {
            closest = close;
            quality = quality_parameter(range + size, end);
        }
        range = end;
    }
    return quality;
}

bool accepts_picture(const char *accept, PictureFormat *format) {
    if (!accept) {
        return false;
    }
    double json = accept_quality(accept, "application/json");
    double best = json;
    for (size_t i = 0; i < COUNT_OF(PICTURES) && best < 1; i++) {
        double quality = accept_quality(accept, PICTURES[i].type);
        if (quality > best) {
            best = quality;
            *format = PICTURES[i].format;
        }
    }
    return best > json;
}

bool reply_with_scene(Call *call, const Scene *scene, PictureFormat format) {
    call->reply.content_type = format == PICTURE_SVG   ? "image/svg+xml"
                               : format == PICTURE_PNG ? "image/png"
                                                       : "text/plain; charset=utf-8";
    if (format == PICTURE_TEXT && call->request.colour) {
        format = PICTURE_COLOUR_TEXT;
    }
    return problem_check(call->problem,
                         render_scene(scene, format, &call->stop, &call->reply.body));
}

bool reply_with_picture(Call *call, Scene *scene, PictureFormat format) {
    const Picture *picture = &call->map.picture;
    if (picture->corridor >= NARROWEST_CORRIDOR_FOR_BACKDROP && !scene->field &&
        !call->map.maze->grid->hex) {
        scene->backdrop = &picture->image;
        scene->corridor = picture->corridor;
    }
    scene->grid = call->map.maze->grid;
    scene->lines = call->map.maze->lines;
    scene->occupied = cell_list_view(&call->map.occupied);
    scene->blocked = cell_list_view(&call->map.blocked);
    return reply_with_scene(call, scene, format);
}
