/* A ROS map: the YAML file, and the image that it names. */
#ifndef MAZED_FORMAT_ROS_ROS_H
#define MAZED_FORMAT_ROS_ROS_H

#include "format/readers.h"

bool ros_is_map(Span text);

/* A cell's value is its occupancy: 0 free, 100 occupied, -1 unknown. Only 0 is open, unless the
 * legend says otherwise. */
bool ros_read(Reading *reading, Span text);

#endif
