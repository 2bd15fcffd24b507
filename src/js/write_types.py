"""Usage: write_types.py OPENAPI HEAD: prints mazed.d.ts.

That is HEAD, the package's own declarations, and then a type for each schema of OPENAPI that they
need.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import yaml

Schema = dict[str, Any]

PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}


def comment(schema: Schema, indent: str) -> str:
    lines = schema.get("description", "").replace("*/", "* /").strip().splitlines()
    if len(lines) < 2:
        return f"{indent}/** {lines[0]} */\n" if lines else ""
    return "".join(f"{indent}{line}\n" for line in ["/**", *(f" * {line}".rstrip() for line in lines), " */"])


class Writer:
    def __init__(self, schemas: dict[str, Schema]) -> None:
        self.schemas = schemas
        self.needed: list[str] = []

    def need(self, name: str) -> str:
        if name not in self.needed:
            self.needed.append(name)
        return name

    def array(self, schema: Schema, indent: str) -> str:
        items = schema.get("prefixItems")
        if not items and "maxItems" in schema and schema["maxItems"] == schema.get("minItems"):
            items = [schema["items"]] * schema["maxItems"]
        if items:
            return f"[{', '.join(self.type(item, indent) for item in items)}]"
        return f"Array<{self.type(schema.get('items', {}), indent)}>"

    def object(self, schema: Schema, indent: str) -> str:
        inner = indent + "  "
        members = [
            f"{comment(member, inner)}{inner}{name}{'' if name in schema.get('required', []) else '?'}: "
            f"{self.type(member, inner)};\n" for name, member in schema.get("properties", {}).items()]
        others = schema.get("additionalProperties", False)
        if others is not False:
            members.append(f"{inner}[name: string]: {self.type({} if others is True else others, inner)};\n")
        return f"{{\n{''.join(members)}{indent}}}" if members else "object"

    def plain(self, kind: str, schema: Schema, indent: str) -> str:
        if kind == "array":
            return self.array(schema, indent) + (" | TypedArray" if schema.get("x-typed-array") else "")
        return self.object(schema, indent) if kind == "object" else PLAIN[kind]

    def type(self, schema: Schema, indent: str = "") -> str:
        if "$ref" in schema:
            return self.need(schema["$ref"].rpartition("/")[2])
        if "const" in schema or "enum" in schema:
            return " | ".join(json.dumps(value) for value in schema.get("enum", [schema.get("const")]))
        if "allOf" in schema:
            own = [self.object(schema, indent)] if "properties" in schema else []
            return " & ".join([*(f"({self.type(part, indent)})" for part in schema["allOf"]), *own])
        choices = schema.get("oneOf", schema.get("anyOf"))
        if choices and "properties" not in schema:
            return " | ".join(self.type(choice, indent) for choice in choices)
        kinds = schema.get("type", "object" if "properties" in schema else [])
        return " | ".join(self.plain(kind, schema, indent)
                          for kind in ([kinds] if isinstance(kinds, str) else kinds)) or "unknown"


def main(openapi: str, head_path: str) -> None:
    writer = Writer(yaml.safe_load(Path(openapi).read_text())["components"]["schemas"])
    head = Path(head_path).read_text()
    print(head)
    for name in re.findall(r"\w+", re.sub(r"/\*.*?\*/|//[^\n]*", "", head, flags=re.DOTALL)):
        if name in writer.schemas:
            writer.need(name)
    for name in writer.needed:  # which grows meanwhile
        schema = writer.schemas[name]
        print(f"{comment(schema, '')}export type {name} = {writer.type(schema)};\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
