/* Every shape is taken to the pixels of the editor's screen, and from there to cells. */
#include "format/tiled/shapes.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "format/tile_id.h"
#include "format/tiled/properties.h"

typedef struct {
    Level *level;
    Raster raster;
    Owner owner;
    bool is_settled; /* as a wall, or by the request, so a line that cannot be read does no harm */
    const Layer *layer;
    Vector cell_size;
    Affine to_cells; /* from the screen */
} Painter;

/* An object's own members hide its template's. */
typedef struct {
    const cJSON *node;
    const cJSON *base;
} Shape;

static double number_of(Level *level, Shape shape, const char *name, double fallback) {
    return level_number(level, shape.node, name, level_number(level, shape.base, name, fallback));
}

static const cJSON *member_of(Level *level, Shape shape, const char *name) {
    const cJSON *member = level_member(level, shape.node, name);
    member = member ? member : level_member(level, shape.base, name);
    return cJSON_IsFalse(member) ? NULL : member;
}

/* Positions on an isometric grid count tile heights along both of its axes. */
static Affine projection(bool is_isometric, Vector cell_size) {
    double slant = cell_size.x / cell_size.y / 2;
    return is_isometric ? (Affine){{slant, 0.5}, {-slant, 0.5}, {0, 0}} : affine_shift(0, 0);
}

/* From one cell to the next. Hexagons interlock across the axis on which they are staggered. */
static Vector cell_pitch(Level *level, Vector size) {
    if (level->orientation == HEXAGONAL) {
        double *across = level->shifts_columns ? &size.x : &size.y;
        *across = (*across + fmax(level_number(level, level->map, "hexsidelength", 0), 0)) / 2;
    }
    return size;
}

static Affine screen_to_cells(Level *level, Vector size) {
    if (level->orientation == ISOMETRIC) {
        return (Affine){{1 / size.x, -1 / size.x}, {1 / size.y, 1 / size.y}, {0, 0}};
    }
    Vector pitch = cell_pitch(level, size);
    return affine_then(affine_shift((pitch.x - size.x) / 2, (pitch.y - size.y) / 2),
                       affine_scale(1 / pitch.x, 1 / pitch.y));
}

/* The bottom left corner of the rectangle round a cell, where a tile's picture stands. */
static Vector cell_foot(Level *level, Vector size, int64_t x, int64_t y) {
    if (level->orientation == ISOMETRIC) {
        return (Vector){(double)(x - y - 1) * size.x / 2, (double)(x + y + 2) * size.y / 2};
    }
    Vector pitch = cell_pitch(level, size);
    Vector foot = {(double)x * pitch.x, (double)y * pitch.y + size.y};
    if (level->orientation == HEXAGONAL &&
        ((level->shifts_columns ? x : y) % 2 == 0) == level->shifts_even) {
        foot.x += level->shifts_columns ? 0 : size.x / 2;
        foot.y += level->shifts_columns ? size.y / 2 : 0;
    }
    return foot;
}

static bool start_painter(Painter *painter, Bounds window, Buffer *runs) {
    Level *level = painter->level;
    Vector size = {level_number(level, level->map, "tilewidth", 0),
                   level_number(level, level->map, "tileheight", 0)};
    if (size.x < 1 || size.y < 1 || level->orientation == OBLIQUE) {
        return level_fail(
            level, "The shape of %s is a wall, but cannot be placed on a map that %s.",
            owner_text(painter->owner).text,
            level->orientation == OBLIQUE ? "is oblique" : "has no tilewidth or tileheight");
    }
    painter->raster = (Raster){window,
                               level->orientation == HEXAGONAL,
                               level->shifts_columns,
                               level->shifts_even,
                               &level->meter,
                               runs};
    painter->cell_size = size;
    painter->to_cells =
        affine_then(affine_shift(painter->layer->offset_x, painter->layer->offset_y),
                    screen_to_cells(level, size));
    return true;
}

static bool check_painted(Painter *painter, MazedStatus status) {
    Level *level = painter->level;
    level->failed = level->failed || !problem_check(level->problem, status);
    return level_go_on(level, 16);
}

static bool paint_rectangle(Painter *painter, Affine to_cells, Vector low, Vector high) {
    Vector corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = affine_apply(to_cells, corners[i]);
    }
    return check_painted(painter, raster_polygon(&painter->raster, corners, COUNT_OF(corners)));
}

static bool paint_ellipse(Painter *painter, Affine to_cells, Vector centre, Vector radii) {
    Affine ellipse = {{radii.x, 0}, {0, radii.y}, centre};
    return check_painted(painter, raster_ellipse(&painter->raster, affine_then(ellipse, to_cells)));
}

/* A rectangle whose two shorter sides are half circles. */
static bool paint_capsule(Painter *painter, Affine to_cells, Vector size) {
    double radius = fmin(size.x, size.y) / 2;
    Vector radii = {radius, radius};
    Vector inset = size.x > size.y ? (Vector){radius, 0} : (Vector){0, radius};
    return paint_ellipse(painter, to_cells, radii, radii) &&
           paint_ellipse(painter, to_cells, (Vector){size.x - radius, size.y - radius}, radii) &&
           paint_rectangle(painter, to_cells, inset, (Vector){size.x - inset.x, size.y - inset.y});
}

/* JSON has a list of objects, and XML a string such as "0,0 16,0 8,15". */
static bool read_points(Painter *painter, const cJSON *list, Buffer *points) {
    Level *level = painter->level;
    for (const cJSON *item = list->child; item && !level->failed; item = item->next) {
        Vector point = {level_number(level, item, "x", 0), level_number(level, item, "y", 0)};
        level_append(level, points, &point, sizeof point);
    }
    const char *text = cJSON_IsString(list) ? list->valuestring : "";
    while (*(text += strspn(text, " \t\r\n")) && !level->failed) {
        char *comma;
        char *end = NULL;
        Vector point = {strtod(text, &comma), *comma == ',' ? strtod(comma + 1, &end) : NAN};
        if (comma == text || !end || end == comma + 1 || !(hypot(point.x, point.y) < 1e15)) {
            return level_fail(level, "The points of %s have \"%s\" where x,y belongs.",
                              owner_text(painter->owner).text, SHOWN(text));
        }
        level->meter.work += (size_t)(end - text);
        level_append(level, points, &point, sizeof point);
        text = end;
    }
    return !level->failed;
}

/* A polyline that ends where it began is an outline. Any other has no inside. */
static bool paint_points(Painter *painter, Affine to_cells, Buffer *list, bool is_polyline) {
    Vector *points = (Vector *)list->data;
    size_t count = list->size / sizeof *points;
    if (count == 0) {
        return true;
    }
    if (is_polyline &&
        hypot(points[0].x - points[count - 1].x, points[0].y - points[count - 1].y) > 1) {
        return painter->is_settled ||
               level_refuse(painter->level, PROBLEM_UNSUPPORTED_COMBINATION,
                            "On the layer \"%s\", %s has a wall that is an open polyline, which "
                            "covers no cell. Draw it as a polygon or a rectangle, or leave the "
                            "layer out of `layers`.",
                            SHOWN(painter->layer->name), owner_text(painter->owner).text);
    }
    for (size_t i = 0; i < count; i++) {
        points[i] = affine_apply(to_cells, points[i]);
    }
    return check_painted(painter, raster_polygon(&painter->raster, points, count));
}

/* Turns what is drawn from the origin as the shape says, and moves it to the shape's position. */
static Affine placement(Level *level, Shape shape, Affine project) {
    Vector position = affine_apply(
        project, (Vector){number_of(level, shape, "x", 0), number_of(level, shape, "y", 0)});
    return affine_then(affine_turn(number_of(level, shape, "rotation", 0)),
                       affine_shift(position.x, position.y));
}

static bool paint_shape(Painter *painter, Shape shape, Affine project, Affine to_cells) {
    Level *level = painter->level;
    to_cells = affine_then(affine_then(project, placement(level, shape, project)), to_cells);
    const cJSON *polygon = member_of(level, shape, "polygon");
    const cJSON *polyline = member_of(level, shape, "polyline");
    if (polygon || polyline) {
        Buffer points = {0};
        bool ok = read_points(painter, polygon ? polygon : polyline, &points) &&
                  paint_points(painter, to_cells, &points, !polygon);
        buffer_free(&points);
        return ok;
    }
    Vector size = {number_of(level, shape, "width", 0), number_of(level, shape, "height", 0)};
    if (size.x == 0 && size.y == 0) {
        return check_painted(painter, raster_point(&painter->raster, to_cells.origin));
    }
    if (member_of(level, shape, "ellipse")) {
        Vector radii = {size.x / 2, size.y / 2};
        return paint_ellipse(painter, to_cells, radii, radii);
    }
    return member_of(level, shape, "capsule")
               ? paint_capsule(painter, to_cells, size)
               : paint_rectangle(painter, to_cells, (Vector){0}, size);
}

static const cJSON *tileset_node(const Level *level, Tile tile) {
    return tile.tileset == NO_INDEX ? NULL
                                    : LEVEL_ITEMS(level, tilesets, Tileset)[tile.tileset].node;
}

/* The first collision shape from `node` on, or NULL. */
static const cJSON *next_shape(Level *level, const cJSON *node) {
    for (; node && level_go_on(level, 1); node = node->next) {
        Properties properties = properties_of_node(level, node);
        Owner owner = {"collision shape", level_text(level, node, "name"), 0};
        bool has_extent = level_number(level, node, "width", 0) != 0 ||
                          level_number(level, node, "height", 0) != 0 ||
                          level_member(level, node, "polygon") ||
                          level_member(level, node, "polyline");
        if (has_extent &&
            properties_flag(level, &properties, property_names(level, WALL_PROPERTIES), owner) !=
                FLAG_FALSE) {
            return node;
        }
    }
    return NULL;
}

static const cJSON *first_shape(Level *level, Tile tile) {
    return next_shape(
        level, level_first_in(level, level_member(level, tile.node, "objectgroup"), "objects"));
}

bool tile_has_shapes(Level *level, Tile tile) {
    return first_shape(level, tile) != NULL;
}

static double picture_side(Level *level, Tile tile, const char *name, const char *of_image,
                           const char *of_tileset, double of_map) {
    double side = level_number(level, tileset_node(level, tile), of_tileset, of_map);
    side = level_number(level, level_member(level, tile.node, "image"), name, side);
    side = level_number(level, tile.node, name, level_number(level, tile.node, of_image, side));
    return side >= 1 ? side : of_map;
}

/* A tile may have a picture of its own, and use only a part of that. */
static Vector picture_size(Painter *painter, Tile tile) {
    Level *level = painter->level;
    return (Vector){
        picture_side(level, tile, "width", "imagewidth", "tilewidth", painter->cell_size.x),
        picture_side(level, tile, "height", "imageheight", "tileheight", painter->cell_size.y)};
}

/* Takes the pixels of a tile's picture, scaled to `box` and flipped, to a frame whose origin is
 * the top left corner of the box. */
static Affine fit_picture(Painter *painter, Tile tile, uint32_t flips, Vector box) {
    Level *level = painter->level;
    const cJSON *tileset = tileset_node(level, tile);
    Vector size = picture_size(painter, tile);
    Vector scale = {box.x / size.x, box.y / size.y};
    if (level_text_is(level, tileset, "fillmode", "preserve-aspect-fit")) {
        scale.x = scale.y = fmin(scale.x, scale.y);
    }
    const cJSON *offset = level_member(level, tileset, "tileoffset");
    Vector centre = {box.x / 2 + level_number(level, offset, "x", 0) * scale.x,
                     box.y / 2 + level_number(level, offset, "y", 0) * scale.y};
    Affine fit =
        affine_then(affine_shift(-size.x / 2, -size.y / 2), affine_scale(scale.x, scale.y));
    bool is_hexagonal = level->orientation == HEXAGONAL;
    if (flips & TILE_SWAPS_AXES && !is_hexagonal) {
        fit = affine_then(fit, (Affine){{0, 1}, {1, 0}, {0, 0}});
        centre.x += (box.y - box.x) / 2; /* it keeps its bottom left corner */
        centre.y += (box.y - box.x) / 2;
    }
    fit = affine_then(fit,
                      affine_scale(flips & TILE_FLIPS_X ? -1 : 1, flips & TILE_FLIPS_Y ? -1 : 1));
    if (is_hexagonal) {
        double degrees = (flips & TILE_SWAPS_AXES ? 60 : 0) + (flips & TILE_TURNS_120 ? 120 : 0);
        fit = affine_then(fit, affine_turn(degrees));
    }
    return affine_then(fit, affine_shift(centre.x, centre.y));
}

/* On a tileset with an isometric grid, shapes are drawn on one cell at the foot of the picture. */
static bool paint_tile_shapes(Painter *painter, Tile tile, Affine picture_to_cells) {
    Level *level = painter->level;
    const cJSON *grid = level_member(level, tileset_node(level, tile), "grid");
    bool is_isometric = level_text_is(level, grid, "orientation", "isometric");
    Vector cell = {level_number(level, grid, "width", 1),
                   fmax(level_number(level, grid, "height", 1), 1)};
    if (is_isometric) {
        Affine to_foot = affine_shift(cell.x / 2, picture_size(painter, tile).y - cell.y);
        picture_to_cells = affine_then(to_foot, picture_to_cells);
    }
    for (const cJSON *node = first_shape(level, tile); node; node = next_shape(level, node->next)) {
        paint_shape(painter, (Shape){node, NULL}, projection(is_isometric, cell), picture_to_cells);
    }
    return !level->failed;
}

bool shapes_cover_tile(Level *level, uint32_t id_and_flips, bool is_settled, const Layer *layer,
                       int64_t x, int64_t y, Bounds window, Buffer *runs) {
    Painter painter = {level, .owner = {"tile", "", id_and_flips & TILE_ID_MASK},
                       .is_settled = is_settled, .layer = layer};
    if (!start_painter(&painter, window, runs)) {
        return false;
    }
    Tile tile = level_tile(level, id_and_flips);
    bool fills_cell = level_text_is(level, tileset_node(level, tile), "tilerendersize", "grid");
    Vector box = fills_cell ? painter.cell_size : picture_size(&painter, tile);
    Vector foot = cell_foot(level, painter.cell_size, x, y);
    Affine box_to_cells = affine_then(affine_shift(foot.x, foot.y - box.y), painter.to_cells);
    return paint_tile_shapes(
        &painter, tile, affine_then(fit_picture(&painter, tile, id_and_flips, box), box_to_cells));
}

/* The point of a tile object's box that stands on its position, in shares of the box. */
static Vector anchor_of(Level *level, Tile tile) {
    const char *name = level_text(level, tileset_node(level, tile), "objectalignment");
    if (!*name || strcmp(name, "unspecified") == 0) {
        return (Vector){level->orientation == ISOMETRIC ? 0.5 : 0, 1};
    }
    Vector anchor = {0.5, 0.5};
    anchor.x += strstr(name, "left") ? -0.5 : strstr(name, "right") ? 0.5 : 0;
    anchor.y += strstr(name, "top") ? -0.5 : strstr(name, "bottom") ? 0.5 : 0;
    return anchor;
}

bool shapes_cover_object(Level *level, const LevelObject *object, bool is_wall, Bounds window,
                         Buffer *runs) {
    Painter painter = {level, .owner = owner_of_object(level, object),
                       .layer = &LEVEL_ITEMS(level, layers, Layer)[object->layer]};
    if (!start_painter(&painter, window, runs)) {
        return false;
    }
    Shape shape = {object->node, object->base};
    Affine project = projection(level->orientation == ISOMETRIC, painter.cell_size);
    if (!object->id_and_flips) {
        return paint_shape(&painter, shape, project, painter.to_cells);
    }
    Vector size = picture_size(&painter, object->tile);
    Vector box = {number_of(level, shape, "width", 0), number_of(level, shape, "height", 0)};
    box = box.x != 0 && box.y != 0 ? box : size;
    Vector anchor = anchor_of(level, object->tile);
    Affine box_to_screen = affine_then(affine_shift(-anchor.x * box.x, -anchor.y * box.y),
                                       placement(level, shape, project));
    Affine picture_to_cells =
        affine_then(fit_picture(&painter, object->tile, object->id_and_flips, box),
                    affine_then(box_to_screen, painter.to_cells));
    return is_wall ? paint_rectangle(&painter, picture_to_cells, (Vector){0}, size)
                   : paint_tile_shapes(&painter, object->tile, picture_to_cells);
}
