/* The custom properties of tiles, objects and layers, with those that they inherit from templates,
 * tiles and classes. A class's defaults are in the project's file. */
#ifndef MAZED_FORMAT_TILED_PROPERTIES_H
#define MAZED_FORMAT_TILED_PROPERTIES_H

#include "format/tiled/level.h"

enum { MOST_PROPERTY_LISTS = 4 };

/* A name in an earlier list hides the same name in a later one. */
typedef struct {
    const cJSON *lists[MOST_PROPERTY_LISTS]; /* any may be NULL */
    const char *class_name;                  /* "" if there is none */
} Properties;

/* Of a layer or a collision shape, which inherit only from their class. */
Properties properties_of_node(Level *level, const cJSON *node);
Properties properties_of_tile(Level *level, Tile tile);
Properties properties_of_object(Level *level, const LevelObject *object);

typedef struct {
    const char *name; /* NULL if there is no such property */
    CellValue value;  /* true and false are numbers; a class or a list is the text {...} */
} Property;

/* One item of a list. */
Property property_of(Level *level, const cJSON *item);

Property properties_find(Level *level, const Properties *properties, const char *name);

/* The names that count as the wall property, or as the cost property. */
typedef struct {
    const char *const *names;
    size_t count;
} PropertyNames;

PropertyNames property_names(const Level *level, LevelList list);

/* Of several properties, the greatest rules. */
typedef enum { FLAG_ABSENT, FLAG_FALSE, FLAG_BLANK, FLAG_TRUE } Flag;

/* Who has a property, for messages: `tile 7`, or `the object "door"`. */
typedef struct {
    const char *kind;
    const char *name; /* may be empty */
    uint32_t id;      /* used if there is no name */
} Owner;

typedef struct {
    char text[sizeof(Excerpt) + 32];
} OwnerText;

OwnerText owner_text(Owner owner);
Owner owner_of_object(Level *level, const LevelObject *object);

/* Reads properties that are true or false. Any other value is a fault of the level. */
Flag properties_flag(Level *level, const Properties *properties, PropertyNames names, Owner owner);

/* `field` is the one in which another property could be named. */
bool property_refuse(Level *level, Property property, Owner owner, const char *expected,
                     const char *field);

#endif
