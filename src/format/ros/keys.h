/* The keys of a ROS map's YAML. Like nav2_map_server, it needs all but `mode`. */
#ifndef MAZED_FORMAT_ROS_KEYS_H
#define MAZED_FORMAT_ROS_KEYS_H

#include "base/problem.h"
#include "base/span.h"
#include "grid/frame.h"

typedef enum { ROS_TRINARY, ROS_SCALE, ROS_RAW } RosMode;

typedef struct {
    char image[1024];
    Frame frame;
    double yaw;
    double free_threshold;
    double occupied_threshold;
    bool is_negated;
    RosMode mode;
} RosKeys;

bool ros_yaml_read(Span text, RosKeys *keys, Problem *problem);

#endif
