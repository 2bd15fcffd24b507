"""Tiled maps, ROS maps, NumPy arrays and forms, written as their own tools write them."""

import base64
import gzip
import json
import struct
import subprocess
import zlib
from xml.sax.saxutils import quoteattr

FLIPPED = 0x80000000
COMPRESSORS = {
    "": bytes, "zlib": zlib.compress, "gzip": gzip.compress,
    "zstd": lambda data: subprocess.run(["zstd"], input=data, check=True,
                                        capture_output=True).stdout}


def form(*parts, **named):
    """(body, headers). A part is (name, file name or None, content)."""
    body = b""
    for name, file_name, content in [*parts, *((name, name, it) for name, it in named.items())]:
        body += f'--cut\r\nContent-Disposition: form-data; name="{name}"'.encode()
        body += f'; filename="{file_name}"'.encode() if file_name else b""
        body += b"\r\n\r\n" + (content.encode() if isinstance(content, str) else content) + b"\r\n"
    return body + b"--cut--\r\n", {"Content-Type": "multipart/form-data; boundary=cut"}


def tiles(rows, stored="csv"):
    """The members that hold these tiles. `stored` is "csv", or the compression of base64."""
    ids = [tile for row in rows for tile in row]
    size = {"width": len(rows[0]), "height": len(rows)}
    if stored == "csv":
        return size | {"data": ids}
    packed = COMPRESSORS[stored](struct.pack(f"<{len(ids)}I", *ids))
    return size | {"data": base64.b64encode(packed).decode(), "encoding": "base64",
                   "compression": stored}


def layer(name, rows, stored="csv"):
    return {"type": "tilelayer", "name": name} | tiles(rows, stored)


def chunked_layer(name, chunks, stored="csv"):
    """`chunks` has rows by their (x, y)."""
    encoding = {} if stored == "csv" else {"encoding": "base64", "compression": stored}
    return {"type": "tilelayer", "name": name, **encoding,
            "chunks": [tiles(rows, stored) | {"x": x, "y": y} for (x, y), rows in chunks.items()]}


def group(name, *layers):
    return {"type": "group", "name": name, "layers": list(layers)}


def properties(values):
    return {"properties": [{"name": name, "value": value} for name, value in values.items()]}


def objects(name, *items, **more):
    return {"type": "objectgroup", "name": name, "objects": list(items)} | more


def tileset(by_id, first=1, more=None):
    """`by_id` has the properties of each local id, and `more` the other members of some."""
    more = more or {}
    return {"firstgid": first, "name": "set", "tilecount": 20, "tiles": [
        {"id": tile} | properties(by_id.get(tile, {})) | more.get(tile, {})
        for tile in by_id | more]}


def level(size, *layers, tilesets=(), **more):
    """A map as Tiled's JSON has it."""
    return {"compressionlevel": -1, "height": size[0], "layers": list(layers),
            "orientation": "orthogonal", "tilesets": list(tilesets), "type": "map",
            "width": size[1], "tilewidth": 16, "tileheight": 16} | more


def _element(tag, node, inside=""):
    def spell(value):
        return value if isinstance(value, str) else json.dumps(value)
    left_out = {"data", "ellipse", "capsule", "point"} | (
        set() if tag in ("tile", "object") else {"type"})
    attributes = "".join(
        f" {name}={quoteattr(spell(value))}" for name, value in node.items()
        if name not in left_out and (name == "value" or not isinstance(value, (list, dict))))
    if node.get("properties"):
        inside = _element("properties", {}, "".join(
            _element("property", each) for each in node["properties"])) + inside
    return f"<{tag}{attributes}>{inside}</{tag}>\n"


def _object(node):
    inside = "".join(f"<{kind}/>" for kind in ("ellipse", "capsule", "point") if node.get(kind))
    for kind in {"polygon", "polyline"} & node.keys():
        inside += _element(kind, {"points": " ".join(f"{p['x']},{p['y']}" for p in node[kind])})
    return _element("object", node, inside)


def _data(node):
    data = node["data"]
    return "\n   " + (data if isinstance(data, str) else ",\n".join(map(str, data))) + "\n"


def _layer(node):
    if node["type"] != "tilelayer":
        return _element(node["type"], node, "".join(
            [*map(_layer, node.get("layers", [])), *map(_object, node.get("objects", []))]))
    encoding = {name: node[name] for name in ("encoding", "compression") if node.get(name)}
    inside = _data(node) if "data" in node else "".join(
        _element("chunk", chunk, _data(chunk)) for chunk in node["chunks"])
    return _element("layer", node, _element("data", encoding or {"encoding": "csv"}, inside))


def as_tsx(node):
    inside = [_element(tag, node[tag]) for tag in ("tileoffset", "grid") if tag in node]
    inside += [_element("tile", tile, _layer(tile["objectgroup"]) if "objectgroup" in tile else "")
               for tile in node.get("tiles", [])]
    return _element("tileset", node, "".join(inside))


def as_tx(node):
    named = _element("tileset", node["tileset"]) if "tileset" in node else ""
    return _element("template", {}, named + _object(node["object"]))


def as_tmx(node):
    node = node | {"infinite": int(node.get("infinite", 0))}
    inside = "".join([*map(as_tsx, node["tilesets"]), *map(_layer, node["layers"])])
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _element("map", node, inside)


def ros_yaml(**keys):
    """A key of None is left out."""
    keys = {"image": "map.pgm", "resolution": 0.5, "origin": [-1.0, 2.0, 0.0], "negate": 0,
            "occupied_thresh": 0.65, "free_thresh": 0.25} | keys
    return "".join(f"{name}: {value}\n" for name, value in keys.items() if value is not None)


def pgm(rows):
    return f"P5\n{len(rows[0])} {len(rows)}\n255\n".encode() + b"".join(map(bytes, rows))


def png_with_alpha(rows):
    """Of (grey, alpha) pixels."""
    def chunk(kind, data):
        check = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + check
    pixels = b"".join(b"\0" + bytes(sample for pixel in row for sample in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 4, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))
