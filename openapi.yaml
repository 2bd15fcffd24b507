# Answers that come only to a request whose Accept asks for them are under `x-on-accept`, beside
# `content`, so that a generated client's answers have one type. An example's `x-after` names the
# examples to send before it. No property of a request has a `default`, since generators would make
# it required.
openapi: 3.1.0
info:
  title: mazed
  version: 2.0.0
  summary: Exact shortest paths in grid mazes.
  description: |
    Send a maze and get the shortest path through it.

    A **cell** is `[row, col]`, counted from 0, with row 0 on top. **Length** counts moves. **Cost**
    is what is minimised: each move costs the cell it enters, times `diagonal_cost` if it is
    diagonal. "No path" is an answer (200), not an error.

    A body that opens with `{`, `[[` or `["` is JSON under any Content-Type, and a bare array is the
    maze itself. A field set to `null` counts as absent; an unknown or repeated one is an error.

    Any option may come in the query string instead: a cell as `source=0,0`, cells as `via=1,2;3,4`,
    lists as `output=moves,corners` and `open=0,.`, a range as `open=0..49`, costs as
    `costs=1:1,2:5.5`, or any value as JSON. Giving one in both places is an error.
    Any body may have `Content-Encoding: gzip`.

    The same request, solved by the same `algorithm`, gives the same bytes. Timings are in the
    `Server-Timing` header. Later releases may add fields to answers.

    If the server was started with `--api-key-file`, send a **key** with each request to `/v1/`, as a
    header. With curl, add `-H 'Authorization: Bearer KEY'`.
servers:
  - url: /
    description: The server that gave you this document.
security:
  - {}
  - apiKey: []
tags:
  - name: Questions
    description: |
      Each question takes a `maze`, or names a stored or live `map`, and may set any movement rules.
  - name: Puzzles
    description: Generate a maze of a given kind and size.
  - name: Stored maps
    description: |
      Upload a map once, and then ask about it by its id. A stored map never changes. Its id is a
      hash of its content and rules, so it is the same on every replica, whichever format you sent.
  - name: Live maps
    description: A live map has a name, and changes in place. Any question takes the name as `map`.
  - name: Service
    description: |
      Health probes, metrics, and facts about the server. Of these, only `/v1/info` needs the API
      key.

paths:
  /v1/solve:
    post:
      operationId: solve
      tags: [Questions]
      summary: Find a route
      description: |
        The body is JSON, or a file with its options in the query string. With `Accept` set to
        `image/svg+xml`, `image/png` or `text/plain`, the answer is the maze with the route drawn on
        it. If `Accept` allows JSON just as well, the answer is JSON.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/profile"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/destination"
        - $ref: "#/components/parameters/destinations"
        - $ref: "#/components/parameters/via"
        - $ref: "#/components/parameters/optimize_order"
        - $ref: "#/components/parameters/snap"
        - $ref: "#/components/parameters/blocked"
        - $ref: "#/components/parameters/occupied"
        - $ref: "#/components/parameters/closest"
        - $ref: "#/components/parameters/fewest_turns"
        - $ref: "#/components/parameters/turn_cost"
        - $ref: "#/components/parameters/heading"
        - $ref: "#/components/parameters/max_cost"
        - $ref: "#/components/parameters/algorithm"
        - $ref: "#/components/parameters/output"
        - $ref: "#/components/parameters/routes"
        - $ref: "#/components/parameters/solution"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SolveRequest"}
            examples:
              shortest:
                summary: The shortest path
                value: {maze: [[1, 1, 0], [0, 1, 0], [0, 1, 1]], source: [0, 0], destination: [2, 2]}
              wall_bits:
                summary: Walls between cells, as bits
                value: {maze: [[13, 3], [13, 6]], wall_bits: URDL, destination: [1, 0],
                        output: [moves]}
              passage_bits:
                summary: Ways out, as bits
                value: {maze: ["2C", "29"], passage_bits: URDL, destination: [1, 0],
                        algorithm: astar, output: [moves]}
              by_value:
                summary: Walls and ends by their values
                value: {maze: ["P ", "% ", ". "], walls: ["%"], source: {value: P},
                        destination: {value: "."}, algorithm: bfs, output: [moves]}
              no_path:
                summary: No path
                value: {maze: [[1, 0], [0, 1]]}
              marks:
                summary: Rows as text, with marks, and other outputs
                value: {maze: ["S.#", "#.#", "#.E"], output: [moves, corners]}
              open:
                summary: Zero is open
                value: {maze: [[0, 0], [1, 0]], open: [0], output: [moves]}
              occupancy:
                summary: A flat occupancy grid
                value:
                  maze: {width: 3, data: [0, 100, 0, 20, 10, 0]}
                  open: {min: 0, max: 49}
                  output: [moves]
              rat:
                summary: Rat in a maze, with its solution matrix
                value: {maze: [[1, 1, 1], [1, 0, 1], [1, 1, 1]], algorithm: rat, output: [matrix]}
              diagonal:
                summary: Diagonal moves
                value:
                  maze: ["..#", "...", "#.."]
                  diagonal: no_corner_cutting
                  diagonal_cost: 1.5
                  output: [moves]
              terrain:
                summary: Terrain costs
                value: {maze: ["S~E", "..."], costs: {"~": 5.5}, output: [moves]}
              values:
                summary: Each number is its own cost
                value: {maze: [[1, 9], [0.5, 2]], costs: values, output: [moves, maze]}
              blocked:
                summary: Cells closed for one request
                value: {maze: ["S.E", "..."], blocked: [[0, 1]], output: [moves]}
              agent_size:
                summary: A unit of 2×2 cells
                value: {maze: ["..##", "....", "...."], agent_size: 2, output: [moves]}
              destinations:
                summary: The cheapest of several destinations
                value: {maze: ["...S.."], destinations: [[0, 0], [0, 5]], output: [moves]}
              via:
                summary: Stops, in the given order
                value: {maze: ["S...E"], via: [[0, 3], [0, 1]], output: [moves]}
              optimize_order:
                summary: Stops, in the best order
                value:
                  maze: ["S...E"]
                  via: [[0, 3], [0, 1]]
                  optimize_order: true
                  output: [moves]
              closest:
                summary: As near as one can get
                value: {maze: ["S..#E"], closest: true, output: [moves]}
              fewest_turns:
                summary: Fewest turns
                value: {maze: ["S.#", "...", "..E"], fewest_turns: true, output: [corners]}
              smooth:
                summary: Any-angle waypoints
                value: {maze: ["S....", ".....", "....E"], output: [smooth]}
              fences:
                summary: A wall between two cells
                value: {maze: ["SE", ".."], fences: [{cell: [0, 0], sides: R}], output: [moves]}
              one_way:
                summary: A one-way aisle
                value: {maze: ["E.S", "..."], one_way: [{cell: [0, 1], direction: R}], output: [moves]}
              links:
                summary: Stairs between two floors
                value: {maze: ["S.#.E"], links: [{from: [0, 1], to: [0, 3], cost: 5}], output: [moves]}
              wrap:
                summary: Edges that join
                value: {maze: [".S#E."], wrap: horizontal, output: [moves]}
              hex:
                summary: Hexagons
                value: {maze: ["S..", "...", ".E."], hex: odd_r, output: [moves]}
              turn_cost:
                summary: Turns that cost
                value: {maze: ["S..", "..E"], turn_cost: 2, heading: D, output: [moves]}
              edits:
                summary: A door opened for one request
                value: {maze: ["S#E"], edits: [{cell: [0, 1], cost: 1}], output: [moves]}
              occupied:
                summary: Other units in the way
                value: {maze: ["S.E", "..."], occupied: [[0, 0], [0, 1]], output: [moves]}
              max_cost:
                summary: Only so far
                value: {maze: ["S...E"], max_cost: 3}
              robot:
                summary: A round robot, in metres
                value:
                  maze: ["....", "....", "##.."]
                  frame: {resolution: 0.5, origin: [-1, 0]}
                  coordinates: world
                  radius: 0.5
                  snap: 0.5
                  source: [-0.75, 0.75]
                  output: [corners, legs]
              stored:
                summary: On a stored map
                x-after: [store]
                value:
                  map: fe3e235e786d358149a35280d7f8b08f1a45cc05519c83e31b69eb02e818595b
                  algorithm: bfs
                  output: [moves]
              live:
                summary: On a live map, with its door closed
                x-after: [create, door]
                value: {map: hall, algorithm: bfs, output: [moves]}
              ragged:
                summary: An error
                value: {maze: [[1, 1, 1], [1, 1]]}
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The route, or why there is none.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
            Map-Version: {$ref: "#/components/headers/Map-Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Solution"}
              examples:
                shortest:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [2, 2],
                          path: [[0, 0], [0, 1], [1, 1], [2, 1], [2, 2]]}
                wall_bits:
                  value: {reachable: true, length: 3, cost: 3, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [1, 0], moves: RDL}
                passage_bits:
                  value: {reachable: true, length: 3, cost: 3, optimal: true, algorithm: astar,
                          source: [0, 0], destination: [1, 0], moves: RDL}
                by_value:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bfs,
                          source: [0, 0], destination: [2, 0], moves: RDDL}
                no_path:
                  value: {reachable: false, length: -1, reason: no_path,
                          source: [0, 0], destination: [1, 1]}
                marks:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [2, 2],
                          moves: RDDR, corners: [[0, 0], [0, 1], [2, 1], [2, 2]]}
                open:
                  value: {reachable: true, length: 2, cost: 2, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [1, 1], moves: RD}
                occupancy:
                  value: {reachable: true, length: 3, cost: 3, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [1, 2], moves: DRR}
                rat:
                  value: {reachable: true, length: 4, cost: 4, optimal: false, algorithm: rat,
                          source: [0, 0], destination: [2, 2],
                          matrix: [[1, 0, 0], [1, 0, 0], [1, 1, 1]]}
                diagonal:
                  value: {reachable: true, length: 2, cost: 3, optimal: true, algorithm: jps,
                          source: [0, 0], destination: [2, 2], moves: CC}
                terrain:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: astar,
                          source: [0, 0], destination: [0, 2], moves: DRRU}
                values:
                  value: {reachable: true, length: 2, cost: 2.5, optimal: true, algorithm: astar,
                          source: [0, 0], destination: [1, 1], moves: DR, maze: [[1, 9], [0.5, 2]]}
                blocked:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 2], moves: DRRU}
                agent_size:
                  value: {reachable: true, length: 3, cost: 3, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [1, 2], moves: DRR}
                destinations:
                  value: {reachable: true, length: 2, cost: 2, optimal: true, algorithm: bitboard,
                          source: [0, 3], destination: [0, 5], moves: RR}
                via:
                  value: {reachable: true, length: 8, cost: 8, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 4], moves: RRRLLRRR}
                optimize_order:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 4], order: [1, 0], moves: RRRR}
                closest:
                  value: {reachable: false, length: -1, reason: no_path,
                          source: [0, 0], destination: [0, 4],
                          closest: {destination: [0, 2], length: 2, cost: 2, moves: RR}}
                fewest_turns:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: astar,
                          source: [0, 0], destination: [2, 2], corners: [[0, 0], [2, 0], [2, 2]]}
                smooth:
                  value: {reachable: true, length: 6, cost: 6, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [2, 4], smooth: [[0, 0], [2, 4]],
                          smooth_length: 4.472135955}
                fences:
                  value: {reachable: true, length: 3, cost: 3, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 1], moves: DRU}
                one_way:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bitboard,
                          source: [0, 2], destination: [0, 0], moves: DLLU}
                links:
                  value: {reachable: true, length: 3, cost: 7, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 4], links: [0], moves: RJR}
                wrap:
                  value: {reachable: true, length: 3, cost: 3, optimal: true, algorithm: bitboard,
                          source: [0, 1], destination: [0, 3], moves: LLL}
                hex:
                  value: {reachable: true, length: 2, cost: 2, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [2, 1], moves: CC}
                turn_cost:
                  value: {reachable: true, length: 3, cost: 5, optimal: true, algorithm: astar,
                          source: [0, 0], destination: [1, 2], moves: DRR}
                edits:
                  value: {reachable: true, length: 2, cost: 2, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 2], moves: RR}
                occupied:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bitboard,
                          source: [0, 0], destination: [0, 2], moves: DRRU}
                max_cost:
                  value: {reachable: false, length: -1, reason: too_far,
                          source: [0, 0], destination: [0, 4]}
                robot:
                  value: {reachable: true, length: 5, cost: 2.5, optimal: true, algorithm: bitboard,
                          source: [-0.75, 1.25], destination: [0.75, 0.25],
                          corners: [[-0.75, 1.25], [0.75, 1.25], [0.75, 0.25]],
                          legs: [{length: 5, cost: 2.5}]}
                stored:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bfs,
                          source: [0, 0], destination: [2, 2], moves: RDDR}
                live:
                  value: {reachable: true, length: 4, cost: 4, optimal: true, algorithm: bfs,
                          source: [0, 0], destination: [0, 2], moves: DRRU, version: 2}
          x-on-accept:
            image/svg+xml: {schema: {type: string}}
            image/png: {schema: {type: string, format: binary}}
            text/plain: {schema: {type: string}}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422":
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
              examples:
                ragged:
                  value:
                    type: "urn:mazed:problem:ragged_maze"
                    title: Ragged maze
                    status: 422
                    code: ragged_maze
                    detail: Row 1 is 2 wide, but row 0 is 3 wide. Make every row the same width.
                    pointer: /maze/1
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/batch:
    post:
      operationId: batch
      tags: [Questions]
      summary: Find many routes in one maze
      description: |
        The maze is read only once. A `source`, `destination`, `destinations` or `via` next to
        `queries` is the default for every query. One invalid query fails the whole batch, and the
        error's `pointer` names it.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/profile"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/destination"
        - $ref: "#/components/parameters/destinations"
        - $ref: "#/components/parameters/via"
        - $ref: "#/components/parameters/optimize_order"
        - $ref: "#/components/parameters/snap"
        - $ref: "#/components/parameters/blocked"
        - $ref: "#/components/parameters/occupied"
        - $ref: "#/components/parameters/closest"
        - $ref: "#/components/parameters/fewest_turns"
        - $ref: "#/components/parameters/turn_cost"
        - $ref: "#/components/parameters/heading"
        - $ref: "#/components/parameters/max_cost"
        - $ref: "#/components/parameters/algorithm"
        - $ref: "#/components/parameters/queries"
        - $ref: "#/components/parameters/output"
        - $ref: "#/components/parameters/routes"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
            examples:
              batch:
                summary: Two queries
                value:
                  maze: ["...#."]
                  output: [moves]
                  queries:
                    - {source: [0, 0], destination: [0, 2]}
                    - {source: [0, 0], destination: [0, 4]}
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: An answer for each query, in order.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
            Map-Version: {$ref: "#/components/headers/Map-Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Batch"}
              examples:
                batch:
                  value:
                    results:
                      - {reachable: true, length: 2, cost: 2, optimal: true, algorithm: bitboard,
                         source: [0, 0], destination: [0, 2], moves: RR}
                      - {reachable: false, length: -1, reason: no_path,
                         source: [0, 0], destination: [0, 4]}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/table:
    post:
      operationId: table
      tags: [Questions]
      summary: Get the cost between every pair
      description: |
        With `Accept` set to `application/x-npy`, the answer is a NumPy file of the costs as float64,
        with infinity where there is no route.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/profile"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/sources"
        - $ref: "#/components/parameters/destinations"
        - $ref: "#/components/parameters/snap"
        - $ref: "#/components/parameters/blocked"
        - $ref: "#/components/parameters/turn_cost"
        - $ref: "#/components/parameters/heading"
        - $ref: "#/components/parameters/algorithm"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TableRequest"}
            examples:
              table:
                summary: Between three places
                value: {maze: ["...#."], sources: [[0, 0], [0, 2], [0, 4]]}
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The table.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
            Map-Version: {$ref: "#/components/headers/Map-Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Table"}
              examples:
                table:
                  value: {algorithm: bitboard, costs: [[0, 2, null], [2, 0, null], [null, null, 0]]}
          x-on-accept:
            application/x-npy: {schema: {type: string, format: binary}}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/field:
    post:
      operationId: field
      tags: [Questions]
      summary: Get a distance or flow field
      description: |
        Give `sources` or `destinations`. With `Accept` set to `image/svg+xml`, `image/png` or
        `text/plain`, the answer is a heat map. With `application/x-npy` it is a NumPy file of one
        output: `costs` as float64, with infinity where not reached, or `flow` as bytes.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/profile"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/sources"
        - $ref: "#/components/parameters/destinations"
        - $ref: "#/components/parameters/snap"
        - $ref: "#/components/parameters/blocked"
        - $ref: "#/components/parameters/occupied"
        - $ref: "#/components/parameters/turn_cost"
        - $ref: "#/components/parameters/heading"
        - $ref: "#/components/parameters/max_cost"
        - $ref: "#/components/parameters/algorithm"
        - $ref: "#/components/parameters/output"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FieldRequest"}
            examples:
              distance:
                summary: The cost from a source to every cell
                value: {maze: ["...", "##."], sources: [[0, 0]]}
              range:
                summary: The cells within reach
                value: {maze: ["....."], sources: [[0, 0]], max_cost: 2, output: [cells]}
              flow:
                summary: Which way to go from every cell
                value: {maze: ["...", "##."], destinations: [[1, 2]], output: [flow]}
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The field.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
            Map-Version: {$ref: "#/components/headers/Map-Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Field"}
              examples:
                distance:
                  value: {algorithm: bfs, costs: [[0, 1, 2], [null, null, 3]]}
                range:
                  value: {algorithm: bfs, cells: [[0, 0, 0], [0, 1, 1], [0, 2, 2]]}
                flow:
                  value: {algorithm: bfs, flow: [RRD, "##*"]}
          x-on-accept:
            application/x-npy: {schema: {type: string, format: binary}}
            image/svg+xml: {schema: {type: string}}
            image/png: {schema: {type: string, format: binary}}
            text/plain: {schema: {type: string}}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/fleet:
    post:
      operationId: fleet
      tags: [Questions]
      summary: Plan routes for many agents that never collide
      description: |
        At each step every agent makes one straight move, takes one link, or waits. No two share a
        cell or swap cells, and an agent stays on its destination after its last move. Diagonals,
        hexagons, terrain costs and large agents are `unsupported_combination`. With `Accept` set to
        `image/svg+xml` the answer is an animation, and with `text/plain` a line for each agent.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/profile"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/snap"
        - $ref: "#/components/parameters/blocked"
        - $ref: "#/components/parameters/agents"
        - $ref: "#/components/parameters/improve_ms"
        - $ref: "#/components/parameters/output"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FleetRequest"}
            examples:
              fleet:
                summary: One steps into the bay to let the other pass
                value:
                  maze: ["....", "#.##"]
                  agents: [{source: [0, 0], destination: [0, 3]}, {source: [0, 3], destination: [0, 0]}]
                  improve_ms: 500
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The plans, or why there are none.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
            Map-Version: {$ref: "#/components/headers/Map-Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Fleet"}
              examples:
                fleet:
                  value:
                    solved: true
                    sum_of_costs: 8
                    makespan: 5
                    lower_bound: 6
                    optimal: true
                    plans: [{length: 5, moves: RDURR}, {length: 3, moves: LLL}]
          x-on-accept:
            image/svg+xml: {schema: {type: string}}
            text/plain: {schema: {type: string}}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/fleet/next:
    post:
      operationId: fleetNext
      tags: [Questions]
      summary: Plan the next steps of agents whose goals keep coming
      description: |
        Moves and collisions are those of `/v1/fleet`. Terrain costs are preferences: each move still
        takes one step. The server keeps no session, so any replica can answer.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/profile"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/snap"
        - $ref: "#/components/parameters/blocked"
        - $ref: "#/components/parameters/agents"
        - $ref: "#/components/parameters/improve_ms"
        - $ref: "#/components/parameters/horizon"
        - $ref: "#/components/parameters/rotate"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/output"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FleetNextRequest"}
            examples:
              fleetNext:
                summary: A robot works for one step at the far end, and starts back
                value:
                  maze: ["..."]
                  horizon: 4
                  agents: [{source: [0, 0], goals: [{cell: [0, 2], dwell: 1}, [0, 0]]}]
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The plans.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
            Map-Version: {$ref: "#/components/headers/Map-Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FleetNext"}
              examples:
                fleetNext:
                  value:
                    plans: [{moves: RRWL, reached: [3]}]
                    state: AQEDzq3Yl
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/generate:
    post:
      operationId: generate
      tags: [Puzzles]
      summary: Make a maze
      description: |
        One request with a `seed` gives one maze on every machine. With `Accept` set to
        `image/svg+xml`, `image/png` or `text/plain`, the answer is the unsolved puzzle, with its
        entrance and exit open.
      parameters:
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/rows"
        - $ref: "#/components/parameters/cols"
        - $ref: "#/components/parameters/style"
        - $ref: "#/components/parameters/loops"
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/solution"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/GenerateRequest"}
            examples:
              generate:
                summary: A maze of two by three rooms
                value: {rows: 2, cols: 3, seed: 7}
      responses:
        "200":
          description: The maze, and how hard it is.
          headers:
            Server-Timing: {$ref: "#/components/headers/Server-Timing"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Puzzle"}
              examples:
                generate:
                  value:
                    seed: 7
                    length: 10
                    decisions: 0
                    dead_ends: 0
                    request: {"source": [1, 1], "destination": [3, 5], "maze": ["#######", "#.#...#", "#.#.#.#", "#...#.#", "#######"]}
          x-on-accept:
            image/svg+xml: {schema: {type: string}}
            image/png: {schema: {type: string, format: binary}}
            text/plain: {schema: {type: string}}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/maps:
    post:
      operationId: createMap
      tags: [Stored maps]
      summary: Store a map
      description: |
        Send a `maze`, a file, or a `map` with `edits`. The answer comes once the map is durable.
        It is then prepared for its rules in the background: answers get faster, and costs stay
        the same.
      parameters:
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MapRequest"}
            examples:
              store:
                summary: Store a maze
                value: {maze: ["S.#", "#.#", "#.E"], name: yard}
              derive:
                summary: Derive a map from a stored one
                x-after: [store]
                value:
                  map: fe3e235e786d358149a35280d7f8b08f1a45cc05519c83e31b69eb02e818595b
                  edits: [{cell: [1, 1], cost: 0}, {rect: [0, 2, 1, 2], cost: 3}]
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The map was there already.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MapSummary"}
        "201":
          description: The map is stored.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MapSummary"}
              examples:
                store:
                  value:
                    id: fe3e235e786d358149a35280d7f8b08f1a45cc05519c83e31b69eb02e818595b
                    name: yard
                    rows: 3
                    cols: 3
                    prepared: false
                derive:
                  value:
                    id: e27e8c83afdc3eecea4f4ed7a2773ddfcdb91737d087be8100be25e577b7ff1e
                    rows: 3
                    cols: 3
                    prepared: false
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
        "507": {$ref: "#/components/responses/StoreFull"}
    get:
      operationId: listMaps
      tags: [Stored maps]
      summary: List the maps
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/timeout_ms"
      responses:
        "200":
          description: A page of maps, in order of id.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MapList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/maps/{id}:
    parameters:
      - name: id
        in: path
        required: true
        description: The map's id.
        schema: {type: string}
    get:
      operationId: getMap
      tags: [Stored maps]
      summary: Get a map's facts
      parameters:
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/include"
        - $ref: "#/components/parameters/timeout_ms"
      responses:
        "200":
          description: The map.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Map"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
    delete:
      operationId: deleteMap
      tags: [Stored maps]
      summary: Delete a map
      parameters:
        - $ref: "#/components/parameters/timeout_ms"
      responses:
        "204":
          description: The map is gone.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
        "507": {$ref: "#/components/responses/StoreFull"}

  /v1/live:
    get:
      operationId: listLiveMaps
      tags: [Live maps]
      summary: List the live maps
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/timeout_ms"
      responses:
        "200":
          description: A page of live maps, in order of name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LiveList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}

  /v1/live/{name}:
    parameters:
      - name: name
        in: path
        required: true
        description: The live map's name.
        example: hall
        schema: {type: string, pattern: "^[A-Za-z0-9._-]{1,63}$"}
    put:
      operationId: putLiveMap
      tags: [Live maps]
      summary: Create or replace a live map
      description: It takes any body that `POST /v1/maps` does, and answers once the map is durable.
      parameters:
        - $ref: "#/components/parameters/If-Match"
        - $ref: "#/components/parameters/If-None-Match"
        - $ref: "#/components/parameters/maze"
        - $ref: "#/components/parameters/map"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/open"
        - $ref: "#/components/parameters/walls"
        - $ref: "#/components/parameters/costs"
        - $ref: "#/components/parameters/wall_bits"
        - $ref: "#/components/parameters/passage_bits"
        - $ref: "#/components/parameters/wall_keys"
        - $ref: "#/components/parameters/passage_keys"
        - $ref: "#/components/parameters/threshold"
        - $ref: "#/components/parameters/read"
        - $ref: "#/components/parameters/layers"
        - $ref: "#/components/parameters/wall_layers"
        - $ref: "#/components/parameters/wall_property"
        - $ref: "#/components/parameters/cost_property"
        - $ref: "#/components/parameters/diagonal"
        - $ref: "#/components/parameters/diagonal_cost"
        - $ref: "#/components/parameters/agent_size"
        - $ref: "#/components/parameters/profiles"
        - $ref: "#/components/parameters/fences"
        - $ref: "#/components/parameters/one_way"
        - $ref: "#/components/parameters/links"
        - $ref: "#/components/parameters/wrap"
        - $ref: "#/components/parameters/hex"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/frame"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/radius"
        - $ref: "#/components/parameters/clearance"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MapRequest"}
            examples:
              create:
                summary: Create a live map
                value: {maze: ["S.E", "..."]}
          application/octet-stream:
            schema: {$ref: "#/components/schemas/File"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Form"}
      responses:
        "200":
          description: The map is replaced.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LiveSummary"}
        "201":
          description: The map is created.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LiveSummary"}
              examples:
                create:
                  value: {name: hall, version: 1, rows: 2, cols: 3, prepared: false}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "412": {$ref: "#/components/responses/VersionStale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
        "507": {$ref: "#/components/responses/StoreFull"}
    patch:
      operationId: patchLiveMap
      tags: [Live maps]
      summary: Change cells of a live map
      description: |
        A patch is applied completely or not at all. Patches that are sent at the same time all take
        effect. A question that is sent after the answer sees the new version, on any replica.
      parameters:
        - $ref: "#/components/parameters/If-Match"
        - $ref: "#/components/parameters/edits"
        - $ref: "#/components/parameters/overlays"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/timeout_ms"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Patch"}
            examples:
              door:
                summary: Close a door
                x-after: [create]
                value: {edits: [{cell: [0, 1], cost: 0}]}
      responses:
        "200":
          description: The patch is durable.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LiveSummary"}
              examples:
                door:
                  value: {name: hall, version: 2, rows: 2, cols: 3, prepared: false}
        "400": {$ref: "#/components/responses/Unreadable"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/VersionStale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedEncoding"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
        "507": {$ref: "#/components/responses/StoreFull"}
    get:
      operationId: getLiveMap
      tags: [Live maps]
      summary: Get a live map's facts
      parameters:
        - $ref: "#/components/parameters/If-None-Match"
        - $ref: "#/components/parameters/min_version"
        - $ref: "#/components/parameters/max_age_ms"
        - $ref: "#/components/parameters/coordinates"
        - $ref: "#/components/parameters/include"
        - $ref: "#/components/parameters/timeout_ms"
      responses:
        "200":
          description: The map.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LiveMap"}
        "304":
          description: The map is still at a version that `If-None-Match` lists.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/VersionAhead"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
    delete:
      operationId: deleteLiveMap
      tags: [Live maps]
      summary: Delete a live map
      parameters:
        - $ref: "#/components/parameters/If-Match"
        - $ref: "#/components/parameters/timeout_ms"
      responses:
        "204":
          description: The map is gone.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/VersionStale"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/MapUnreadable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/DeadlineExceeded"}
        "507": {$ref: "#/components/responses/StoreFull"}

  /v1/info:
    get:
      operationId: info
      tags: [Service]
      summary: Get the version, algorithms and limits
      responses:
        "200":
          description: The server's facts.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Info"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /healthz:
    get:
      operationId: health
      tags: [Service]
      summary: Check that the server is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /readyz:
    get:
      operationId: readiness
      tags: [Service]
      summary: Check that the server wants work
      description: It answers 503 `draining` from the moment the server is told to stop.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /metrics:
    get:
      operationId: metrics
      tags: [Service]
      summary: Get Prometheus metrics
      security: []
      responses:
        "200":
          description: The Prometheus text format.
          content:
            text/plain: {schema: {type: string}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /openapi.yaml:
    get:
      operationId: openapiYaml
      tags: [Service]
      summary: Get this document
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/yaml: {schema: {type: string}}
        "304": {description: "`If-None-Match` has the document's `ETag`."}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /openapi.json:
    get:
      operationId: openapiJson
      tags: [Service]
      summary: Get this document as JSON
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/json: {schema: {type: object, additionalProperties: true}}
        "304": {description: "`If-None-Match` has the document's `ETag`."}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: Needed on `/v1/*` if the server was started with `--api-key-file`.

  parameters:
    source:
      name: source
      in: query
      description: A cell, such as `0,0`, or the value that it holds, such as `A`.
      schema: {type: string}
    destination:
      name: destination
      in: query
      description: A cell, such as `7,5`; the value that it holds; or an area, `1,2..3,4` or `1,2~5`.
      schema: {type: string}
    output:
      name: output
      in: query
      description: Outputs, such as `moves,corners`.
      schema: {type: string}
    open:
      name: open
      in: query
      description: The open values, such as `0,.` or `0..49`.
      schema: {type: string}
    walls:
      name: walls
      in: query
      description: The values that are walls, such as `%` or `50..100`.
      schema: {type: string}
    wall_bits:
      name: wall_bits
      in: query
      description: |
        Each value is a bit mask of its cell's walls. These letters, such as `URDL`, name the sides
        of bits 1, 2, 4 and 8.
      schema: {$ref: "#/components/schemas/BitSides"}
    passage_bits:
      name: passage_bits
      in: query
      description: Like `wall_bits`, but a set bit is a way out of the cell.
      schema: {$ref: "#/components/schemas/BitSides"}
    wall_keys:
      name: wall_keys
      in: query
      description: The members of each cell that hold its walls, such as `north,east,south,west`.
      schema: {type: string}
    passage_keys:
      name: passage_keys
      in: query
      description: Like `wall_keys`, but true is a way out of the cell.
      schema: {type: string}
    offset:
      name: offset
      in: query
      description: The row and column of the top left cell, such as `-1,5`.
      schema: {type: string}
    costs:
      name: costs
      in: query
      description: "`values`, or costs by value, such as `1:1,2:5.5`."
      schema: {type: string}
    diagonal:
      name: diagonal
      in: query
      description: When a diagonal move is allowed. By default `never`.
      schema: {$ref: "#/components/schemas/Diagonal"}
    threshold:
      name: threshold
      in: query
      description: |
        In a picture file, a pixel that is brighter than this is open. By default mazed works it out
        from the picture. With `read=cells` the default is 127, or 250 for PGM.
      schema: {type: integer, minimum: 0, maximum: 255}
    read:
      name: read
      in: query
      description: |
        How a file is read. With `maze`, the default, a line drawing has rooms and a picture has an
        outside. With `cells`, each character or pixel is simply a cell.
      schema: {type: string, enum: [maze, cells], default: maze}
    wall_layers:
      name: wall_layers
      in: query
      description: The layers of a Tiled map on which any tile is a wall, such as `rocks,water`.
      schema: {type: string}
    coordinates:
      name: coordinates
      in: query
      description: How points are written. By default `row_col`.
      schema: {$ref: "#/components/schemas/Coordinates"}
    radius:
      name: radius
      in: query
      description: The radius of a round unit.
      schema: {$ref: "#/components/schemas/Radius"}
    name:
      name: name
      in: query
      description: A label for the map.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: The most maps on a page. By default 100.
      schema: {type: integer, minimum: 1, maximum: 1000}
    after:
      name: after
      in: query
      description: The `next` of the page before.
      schema: {type: string}
    include:
      name: include
      in: query
      description: "`maze` adds the cell costs, and `overlays` those of a live map."
      schema: {type: string, enum: [maze, overlays, "maze,overlays"]}
    # These mean what the fields of the same names do.
    maze: {name: maze, in: query, description: "As JSON.", schema: {type: string}}
    map: {name: map, in: query, schema: {type: string}}
    min_version: {name: min_version, in: query, schema: {type: integer, minimum: 0}}
    max_age_ms: {name: max_age_ms, in: query, schema: {type: integer, minimum: 0}}
    layers: {name: layers, in: query, description: "Names, with commas between them.", schema: {type: string}}
    wall_property: {name: wall_property, in: query, description: "Names, with commas between them.",
                    schema: {type: string}}
    cost_property: {name: cost_property, in: query, description: "Names, with commas between them.",
                    schema: {type: string}}
    diagonal_cost: {name: diagonal_cost, in: query, schema: {type: number, minimum: 1, maximum: 2}}
    agent_size: {name: agent_size, in: query, schema: {type: integer, minimum: 1}}
    profiles: {name: profiles, in: query, description: "As JSON.", schema: {type: string}}
    profile: {name: profile, in: query, schema: {type: string}}
    fences: {name: fences, in: query, description: "As JSON.", schema: {type: string}}
    one_way: {name: one_way, in: query, description: "As JSON.", schema: {type: string}}
    links: {name: links, in: query, description: "As JSON.", schema: {type: string}}
    wrap: {name: wrap, in: query, schema: {type: string, enum: [horizontal, vertical, both]}}
    hex: {name: hex, in: query, schema: {type: string, enum: [odd_r, even_r, odd_q, even_q]}}
    edits: {name: edits, in: query, description: "As JSON.", schema: {type: string}}
    frame: {name: frame, in: query, description: "The resolution and the origin, such as `0.05,-10,2.5`.",
            schema: {type: string}}
    clearance: {name: clearance, in: query, description: "The distance and the cost, such as `0.5,4`.",
                schema: {type: string}}
    destinations: {name: destinations, in: query, description: "Cells, such as `1,2;3,4`.", schema: {type: string}}
    via: {name: via, in: query, description: "Cells, such as `1,2;3,4`.", schema: {type: string}}
    optimize_order: {name: optimize_order, in: query, schema: {type: boolean}}
    snap: {name: snap, in: query, schema: {type: number, minimum: 0}}
    blocked: {name: blocked, in: query, description: "Cells, such as `1,2;3,4`.", schema: {type: string}}
    occupied: {name: occupied, in: query, description: "Cells, such as `1,2;3,4`.", schema: {type: string}}
    closest: {name: closest, in: query, schema: {type: boolean}}
    fewest_turns: {name: fewest_turns, in: query, schema: {type: boolean}}
    turn_cost: {name: turn_cost, in: query, schema: {type: number, minimum: 0}}
    heading: {name: heading, in: query, schema: {type: string, enum: [U, D, L, R, Q, E, Z, C]}}
    max_cost: {name: max_cost, in: query, schema: {type: number, minimum: 0}}
    algorithm: {name: algorithm, in: query,
                schema: {type: string, enum: [auto, backtracking, rat, bfs, bitboard, dijkstra, astar, jps]}}
    routes: {name: routes, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
    solution: {name: solution, in: query, schema: {type: boolean}}
    timeout_ms: {name: timeout_ms, in: query, schema: {type: integer, minimum: 1}}
    queries: {name: queries, in: query, description: "As JSON.", schema: {type: string}}
    sources: {name: sources, in: query, description: "Cells, such as `1,2;3,4`.", schema: {type: string}}
    agents: {name: agents, in: query, description: "As JSON.", schema: {type: string}}
    improve_ms: {name: improve_ms, in: query, schema: {type: integer, minimum: 0, maximum: 86400000}}
    horizon: {name: horizon, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
    rotate: {name: rotate, in: query, schema: {type: boolean}}
    state: {name: state, in: query, schema: {type: string}}
    kind: {name: kind, in: query,
           schema: {type: string, enum: [backtracker, prim, wilson, braided, thin_walls, two_floors, rooms, caves, landscape,
                                         scatter, warehouse, empty]}}
    rows: {name: rows, in: query, schema: {type: integer, minimum: 1}}
    cols: {name: cols, in: query, schema: {type: integer, minimum: 1}}
    style: {name: style, in: query, schema: {type: string, enum: [cells, fences]}}
    loops: {name: loops, in: query, schema: {type: number, minimum: 0, maximum: 1}}
    seed: {name: seed, in: query, schema: {type: integer, minimum: -9007199254740992}}
    overlays: {name: overlays, in: query, description: "As JSON.", schema: {type: string}}
    If-Match:
      name: If-Match
      in: header
      description: Write only if the live map has this `ETag`.
      schema: {type: string}
    If-None-Match:
      name: If-None-Match
      in: header
      description: With `*`, write only if there is no such map yet. A GET of a listed `ETag` gets 304.
      schema: {type: string}

  headers:
    ETag:
      required: true
      description: The live map's version, in quotes.
      schema: {type: string}
    Map-Version:
      description: The version that the question saw, if it was about a live map.
      schema: {type: integer}
    Server-Timing:
      required: true
      description: The milliseconds spent in `decode`, `queue`, `solve` and `encode`.
      schema: {type: string}
    Location:
      required: true
      description: The path of the map.
      schema: {type: string}

  responses:
    Healthy:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [status]
            properties:
              status: {type: string}
    Unreadable:
      description: The body is not valid JSON, or not a file that can be read.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Unauthorized:
      description: The API key is missing or wrong.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Forbidden:
      description: >-
        The page's origin is not allowed by `--cors-origin`, or the `Host` by `--allow-host`; or a
        read-only key tried to write.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    UnsupportedEncoding:
      description: The `Content-Encoding` is neither `gzip` nor `identity`.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    NotFound:
      description: There is no such map.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    VersionAhead:
      description: The live map has not reached `min_version`.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    VersionStale:
      description: "`If-Match` or `If-None-Match` does not hold. Nothing was changed."
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    TooLarge:
      description: |
        The request exceeds a limit. `detail` gives the limit, and the flag that raises it.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Invalid:
      description: A field is missing, unknown or wrong.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    MapUnreadable:
      description: The stored map is damaged, or was written by a newer release.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Unavailable:
      description: The server is overloaded or draining, or the store is down. Try again.
      headers:
        Retry-After:
          required: true
          description: Seconds to wait.
          schema: {type: integer}
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    DeadlineExceeded:
      description: The deadline passed.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    StoreFull:
      description: The store's quota or disk is full.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}

  schemas:
    # What requests are made of

    Cell:
      description: "`[row, col]`, counted from the top left cell, which is `offset`; or as `coordinates` says."
      type: array
      prefixItems: [{type: number}, {type: number}]
      minItems: 2
      maxItems: 2
    CellInput:
      description: A cell in any of three spellings. `x` is the column, as in tile maps.
      oneOf:
        - $ref: "#/components/schemas/Cell"
        - type: object
          additionalProperties: false
          required: [row, col]
          properties:
            row: {type: integer}
            col: {type: integer}
        - type: object
          additionalProperties: false
          required: [x, "y"]
          properties:
            x: {type: number}
            "y": {type: number}
    Area:
      description: |
        A rectangle, or all cells whose centres are at most `within` from the centre of `cell`. The
        route uses whichever of these cells makes it cheapest. In a query string, an area may also
        be written `1,2..3,4` or `1,2~5`.
      oneOf:
        - type: object
          additionalProperties: false
          required: [rect]
          properties:
            rect: {$ref: "#/components/schemas/Rect"}
        - type: object
          additionalProperties: false
          required: [cell]
          properties:
            cell: {$ref: "#/components/schemas/CellInput"}
            within: {description: By default 0., type: number, minimum: 0}
    Goal:
      description: A cell or an area.
      oneOf:
        - $ref: "#/components/schemas/CellInput"
        - $ref: "#/components/schemas/Area"
    CellValue:
      description: |
        What a cell holds. `1`, `1.0`, `"1"` and `true` are one value. `null`, `"inf"` and
        `"Infinity"` are walls.
      type: [number, boolean, string, "null"]
    BitSides:
      description: The sides of bits 1, 2, 4 and 8. `URDL` is north, east, south and west.
      type: string
      pattern: "^[UDLR]{4}$"
    SideKeys:
      description: The members for the sides U, R, D and L, or one member that lists all four.
      type: array
      items: {type: string}
      minItems: 1
      maxItems: 4
    MazeCell:
      description: A value, or with `wall_keys` or `passage_keys` an object.
      anyOf:
        - $ref: "#/components/schemas/CellValue"
        - type: object
    CellValues:
      oneOf:
        - type: array
          items: {$ref: "#/components/schemas/CellValue"}
        - type: object
          additionalProperties: false
          properties:
            min: {type: number}
            max: {type: number}
    End:
      description: |
        A cell, or the value that it holds. Cells with that value are then open. If several cells
        have the destination's value, the route goes to the cheapest. You cannot give a value for a
        stored map, or within `queries`.
      oneOf:
        - $ref: "#/components/schemas/CellInput"
        - type: object
          additionalProperties: false
          required: [value]
          properties:
            value: {$ref: "#/components/schemas/CellValue"}
    Maze:
      description: |
        Any rectangle: a matrix; rows as strings, a character per cell; or flat.

        Without `open`, the values `1`, `.` and space are open, and `0 # @ X T O W o + - | █` are
        walls. `S` or `s` marks the source, and `E e F G g` the destination. Any other value is a
        `bad_cell` error. A mark is open, and stays a mark unless `open` or `costs` names it.

        A whole Tiled map is a maze too. A CSV-encoded layer fits the flat form: with
        `"type": "tilelayer"` its flip bits are cleared, and `open` or `costs` is required (`[0]` for a collision layer).
      anyOf:
        - type: array
          items:
            type: array
            items: {$ref: "#/components/schemas/MazeCell"}
        - type: array
          items: {type: string}
        - type: object
          additionalProperties: true
          required: [width, data]
          properties:
            width: {type: integer, minimum: 1}
            data:
              x-typed-array: true # in the JavaScript package
              type: array
              items: {$ref: "#/components/schemas/MazeCell"}
        - type: object
          additionalProperties: true
          required: [width, layers]
          properties:
            width: {type: integer, minimum: 0}
            layers:
              type: array
              items: {type: object, additionalProperties: true}
    File:
      description: |
        A maze as a file, under any Content-Type.

        **Text** has a row on each line. Either each character is a cell, or the cells are separated
        by commas, semicolons, tabs or spaces. If the maze has no marks, its corners are walls and
        its border has two gaps, then the gaps are the default ends.

        In a **line drawing** (`+--+`, `o---o`, `|_ _|` or box characters), each room is a cell, and
        the lines are fences.

        In a **Moving AI map**, `.`, `G` and `S` are open, and there are no marks.

        A **picture** may be PNG, JPEG, GIF, BMP, WebP or PGM, and each pixel is a cell. Its default
        ends are its two coloured marks or its two openings. See `read` and `threshold`.

        A **Tiled** map may be XML or JSON. For a **ROS** map, send its YAML and its image as a
        form. A **NumPy** `.npy` file with two dimensions is a matrix.
      type: string
      format: binary
    Form:
      description: |
        A map with the files that it names, such as tilesets or a ROS image. Those are matched by
        file name, whatever their parts are called. A part without a file name is an option, spelled
        as in the query string.
      type: object
      required: [map]
      properties:
        map: {$ref: "#/components/schemas/File"}
      additionalProperties: {type: string, format: binary}
    Names:
      oneOf:
        - {type: string}
        - type: array
          items: {type: string}
    Offset:
      description: |
        `[row, col]` of the top left cell, whatever `coordinates` says; by default `[0, 0]`. Every row
        and column of the request and the answer counts from it, and world points do not. It is stored
        with the map; an infinite Tiled map has one.
      type: array
      items: {type: integer, minimum: -1000000000, maximum: 1000000000}
      minItems: 2
      maxItems: 2
    Frame:
      description: Where the map lies. It is stored with the map; a ROS map has one.
      type: object
      additionalProperties: false
      required: [resolution]
      properties:
        resolution: {description: A cell's side., type: number, minimum: 1.0e-9, maximum: 1.0e+9}
        y_down:
          description: Whether y grows downward, as on a screen. `origin` is then the top left corner.
          type: boolean
        origin:
          description: "`[x, y]` of the bottom left corner. By default `[0, 0]`."
          type: array
          prefixItems: [{type: number}, {type: number}]
          minItems: 2
          maxItems: 2
    Coordinates:
      description: |
        How every point of the request and the answer is written. `row_col`, the default, is `[row,
        col]`, and `xy` is `[col, row]`. `world` is `[x, y]` in the units of the `frame`, and
        answers give the centres of cells. With `world`, distances and the costs of routes, links
        and turns are in those units too.
      type: string
      enum: [row_col, xy, world]
    Radius:
      description: |
        The unit is a disc. It cannot stand where the centre of a wall is at this distance or
        nearer. The edge of the map is not a wall.
      type: number
      minimum: 0
    Clearance:
      description: A cell at d < `distance` from the nearest wall costs 1 + `cost`·(1 − d/`distance`) times as much.
      type: object
      additionalProperties: false
      required: [distance, cost]
      properties:
        distance: {type: number, minimum: 0}
        cost: {type: number, minimum: 0}
    Snap:
      description: |
        If the unit cannot stand on an end or a stop, that point moves to the nearest cell within
        this distance where it can. If several are equally near, a route takes the one that makes it
        cheapest. The answer says which cells were used.
      type: number
      minimum: 0
    Diagonal:
      description: |
        When a diagonal move is allowed. `no_corner_cutting` needs both cells beside the move to be
        open, and `corner_cutting` at least one.
      type: string
      enum: [never, no_corner_cutting, corner_cutting, always]
    Algorithm:
      description: |
        `backtracking` tries every simple path. `rat` takes the first path that depth-first search
        finds in the order down, right, up, left, which need not be the shortest. `bfs` is
        breadth-first search, and `bitboard` its bit-parallel form. `dijkstra` and `astar` take
        terrain costs and diagonals. `jps` is jump point search, for diagonals at one cost.
        `index` answers from a prepared map; only `auto` chooses it.
      type: string
      enum: [backtracking, rat, bfs, bitboard, dijkstra, astar, jps, index]

    Rect:
      description: "`[top, left, bottom, right]`, inclusive; or two corners as `coordinates` says."
      type: array
      prefixItems: [{type: number}, {type: number}, {type: number}, {type: number}]
      minItems: 4
      maxItems: 4
    Fences:
      description: |
        Walls between cells. No straight move crosses the given sides of any cell in the `cell` or
        `rect`. With `map`, they are added to the map's own fences.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [sides]
        properties:
          cell: {$ref: "#/components/schemas/CellInput"}
          rect: {$ref: "#/components/schemas/Rect"}
          sides: {type: string, pattern: "^[UDLR]+$"}
          blocks:
            description: By default `both`. With `in` it is a ledge, where a cell can be left but not entered.
            type: string
            enum: [both, in, out]
    OneWayAreas:
      description: |
        No straight move that starts or ends in the `cell` or `rect` may go against `direction`.
        With `map`, they are added to the map's own one-way areas.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [direction]
        properties:
          cell: {$ref: "#/components/schemas/CellInput"}
          rect: {$ref: "#/components/schemas/Rect"}
          direction: {type: string, enum: [U, D, L, R]}
    Links:
      description: |
        Stairs, lifts and teleporters. Taking one is a single move, `J`. With `map`, they are added
        to the map's own links, and numbered after them.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [from, to]
        properties:
          from: {$ref: "#/components/schemas/CellInput"}
          to: {$ref: "#/components/schemas/CellInput"}
          cost: {description: By default that of the cell it enters., type: number, minimum: 0}
          one_way: {type: boolean}
    Wrap:
      description: The edges that join.
      type: string
      enum: [horizontal, vertical, both]
    Hex:
      description: |
        The cells are hexagons: the odd or even rows are shifted right by half a cell, or the columns
        down. The moves are `L R Q E Z C` for rows and `U D Q E Z C` for columns.
      type: string
      enum: [odd_r, even_r, odd_q, even_q]

    Costs:
      description: |
        The cost of entering each value, which is 1 by default. The values listed here are open too.
        With `"values"`, each number is its own cost, and 0 or less is a wall.
      oneOf:
        - type: object
          additionalProperties: {type: number, minimum: 1.0e-100, maximum: 1.0e+100}
        - {type: string, const: values}
    Profiles:
      description: |
        The kinds of unit that share the maze, by name. The map then keeps each cell's value. A
        field next to `profiles` is the default for every profile.
      type: object
      minProperties: 1
      maxProperties: 32
      propertyNames: {pattern: "^[A-Za-z0-9._-]{1,63}$"}
      additionalProperties:
        type: object
        additionalProperties: false
        properties:
          open: {$ref: "#/components/schemas/CellValues"}
          walls: {$ref: "#/components/schemas/CellValues"}
          costs: {$ref: "#/components/schemas/Costs"}
          diagonal: {$ref: "#/components/schemas/Diagonal"}
          diagonal_cost: {type: number, minimum: 1, maximum: 2}
          agent_size: {type: integer, minimum: 1}
          radius: {$ref: "#/components/schemas/Radius"}
          clearance: {$ref: "#/components/schemas/Clearance"}
    ProfileName:
      description: |
        The profile of the unit that moves. Instead of naming one, a question may give its own
        `open`, `walls` or `costs`.
      type: string
    KeptCells:
      description: |
        With `include=maze`: each cell's cost, with 0 for a wall. A map with `profiles` gives each
        cell's value instead, or `null` where an edit has set a wall or one of the costs in `edits`.
      type: array
      items:
        type: array
        items: {type: [number, string, "null"]}
    Terrain:
      description: A maze or a stored map, and the rules that can be stored with it.
      type: object
      properties:
        maze: {$ref: "#/components/schemas/Maze"}
        map:
          description: |
            The id of a stored map or the name of a live one, in place of `maze`. Its rules are the
            defaults. `open`, `walls` or `costs` is an `unsupported_combination`, except in a question
            about a map with `profiles`.
          type: string
        min_version:
          description: The live map must have reached this version, whatever `max_age_ms` is.
          type: integer
          format: int64
          minimum: 0
        max_age_ms:
          description: |
            Accept a version of the live map that was current within this many milliseconds. The
            store then need not be asked, and may be down. The default is the server's
            `--max-age-ms`, which is normally 0.
          type: integer
          format: int64
          minimum: 0
        open:
          description: The values that can be entered, as a list or a range. All others are walls.
          $ref: "#/components/schemas/CellValues"
        walls:
          description: In place of `open`, the values that are walls. All others are open, or marks.
          $ref: "#/components/schemas/CellValues"
        wall_bits:
          description: |
            Each value, a number or a hexadecimal digit, is a mask of its cell's fences. A fence that
            either neighbour declares stands.
          $ref: "#/components/schemas/BitSides"
        passage_bits:
          description: |
            Like `wall_bits`, but a set bit is a way out. A move needs the bit of the cell that it
            leaves.
          $ref: "#/components/schemas/BitSides"
        wall_keys:
          description: The cells are objects, and these members say whether a wall stands on each side.
          $ref: "#/components/schemas/SideKeys"
        passage_keys:
          description: Like `wall_keys`, but true is a way out.
          $ref: "#/components/schemas/SideKeys"
        costs: {$ref: "#/components/schemas/Costs"}
        profiles: {$ref: "#/components/schemas/Profiles"}
        threshold:
          description: The brightness above which a pixel is open. It applies to picture files, so give it in the query string.
          type: integer
          minimum: 0
          maximum: 255
        read:
          description: How a file is read. It applies to files only, so give it in the query string.
          type: string
          enum: [maze, cells]
        layers:
          description: The layers of a Tiled map that count; a group stands for its layers. By default all, or those of the lowest `ge_charLayer`.
          $ref: "#/components/schemas/Names"
        wall_layers:
          description: Any tile or object on these layers is a wall.
          $ref: "#/components/schemas/Names"
        wall_property:
          description: A tile, object or layer on which this property is true is a wall. By default `collides` and `ge_collide`.
          $ref: "#/components/schemas/Names"
        cost_property:
          description: |
            The property that holds a tile's cost. By default `cost` and `ge_cost`. A cell has the
            highest cost of its tiles.
          $ref: "#/components/schemas/Names"
        offset: {$ref: "#/components/schemas/Offset"}
        frame: {$ref: "#/components/schemas/Frame"}
        coordinates: {$ref: "#/components/schemas/Coordinates"}
        radius: {$ref: "#/components/schemas/Radius"}
        clearance: {$ref: "#/components/schemas/Clearance"}
        diagonal:
          description: When a diagonal move is allowed. By default `never`.
          $ref: "#/components/schemas/Diagonal"
        diagonal_cost:
          description: What a diagonal move's cost is multiplied by. By default √2.
          type: number
          minimum: 1
          maximum: 2
        agent_size:
          description: |
            The unit fills a square of this many cells each way, and its position is its top left
            cell. It pays the highest cost among the cells that it covers, and cannot reach over the
            edge of the map. By default 1.
          type: integer
          minimum: 1
        fences: {$ref: "#/components/schemas/Fences"}
        one_way: {$ref: "#/components/schemas/OneWayAreas"}
        links: {$ref: "#/components/schemas/Links"}
        wrap: {$ref: "#/components/schemas/Wrap"}
        hex: {$ref: "#/components/schemas/Hex"}
        edits:
          description: |
            New costs or values for cells, applied in order. In a question they apply to this
            request only. In an upload they are stored.
          type: array
          items: {$ref: "#/components/schemas/Edit"}
        timeout_ms:
          description: |
            The deadline in milliseconds, including time in the queue. It cannot exceed the
            server's.
          type: integer
          minimum: 1
    Search:
      description: What every question takes.
      type: object
      properties:
        profile: {$ref: "#/components/schemas/ProfileName"}
        snap: {$ref: "#/components/schemas/Snap"}
        blocked:
          description: Cells closed for this request only. It applies before `agent_size`.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        algorithm:
          description: |
            By default `auto`, which chooses by the rules and the map. An algorithm that cannot
            handle an option answers `unsupported_combination`. Name one to get the same route every
            time when several are equally cheap.
          oneOf:
            - {type: string, const: auto}
            - $ref: "#/components/schemas/Algorithm"
        turn_cost:
          description: |
            The cost of a turn of 90°. Other angles cost in proportion, and turns at stops count
            too. The first move is free, and so is the one after a link.
          type: number
          minimum: 0
        heading:
          description: |
            The direction in which the unit faces at the start, so that the first move may be a
            turn.
          type: string
          enum: [U, D, L, R, Q, E, Z, C]
    Query:
      description: Where a route goes.
      type: object
      properties:
        source:
          description: By default the `S` mark, else the top left.
          $ref: "#/components/schemas/End"
        destination:
          description: |
            By default the destination mark, else the last stop of `via`, else the bottom right
            (`[rows-k, cols-k]` for an `agent_size` of k).
          oneOf:
            - $ref: "#/components/schemas/End"
            - $ref: "#/components/schemas/Area"
        destinations:
          description: |
            In place of `destination`. The route goes to the cheapest of these, as it does when the
            maze has several destination marks.
          type: array
          items: {$ref: "#/components/schemas/Goal"}
        via:
          description: Stops to pass, in order.
          type: array
          items: {$ref: "#/components/schemas/Goal"}
    RouteOptions:
      description: Which route is wanted, and in what form.
      type: object
      properties:
        optimize_order:
          description: |
            Pass the stops in the cheapest order. It is exact up to 15 stops; beyond that, or with
            many large areas, it is a local search, and `optimal` is false.
          type: boolean
        closest:
          description: |
            If there is no path, add the route to the reachable cell nearest the destination in a
            straight line. Ties go to the cheapest.
          type: boolean
        fewest_turns:
          description: Among the cheapest paths, take one with the fewest changes of direction.
          type: boolean
        occupied:
          description: Like `blocked`, but what the unit covers at its own source, stops and destinations stays open.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        max_cost:
          description: |
            The search stops at this cost. If no route is within it, the `reason` is `too_far`.
          type: number
          minimum: 0
        output:
          description: The fields wanted in the answer. By default `["path"]`; `[]` omits the route.
          type: array
          items: {type: string, enum: [path, moves, corners, smooth, legs, matrix, maze, count, chokepoints, visited]}
        routes:
          description: |
            List this many of the cheapest routes that enter no cell twice. Like the outputs `count`,
            `chokepoints` and `visited`, it does not go with `via` or `turn_cost`.
          type: integer
          minimum: 1
          maximum: 1000

    # Requests

    SolveRequest:
      type: object
      unevaluatedProperties: false
      properties:
        solution: {description: With false a picture leaves the route out., type: boolean}
      allOf:
        - $ref: "#/components/schemas/Terrain"
        - $ref: "#/components/schemas/Query"
        - $ref: "#/components/schemas/RouteOptions"
        - $ref: "#/components/schemas/Search"
    BatchRequest:
      type: object
      unevaluatedProperties: false
      required: [queries]
      properties:
        queries:
          description: The routes wanted.
          type: array
          items:
            type: object
            properties:
              profile: {$ref: "#/components/schemas/ProfileName"}
              blocked:
                description: Cells closed for this query, besides the request's.
                type: array
                items: {$ref: "#/components/schemas/CellInput"}
            allOf:
              - $ref: "#/components/schemas/Query"
      allOf:
        - $ref: "#/components/schemas/Terrain"
        - $ref: "#/components/schemas/Query"
        - $ref: "#/components/schemas/RouteOptions"
        - $ref: "#/components/schemas/Search"
    TableRequest:
      type: object
      unevaluatedProperties: false
      required: [sources]
      properties:
        sources:
          description: A row of the table for each.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        destinations:
          description: A column for each. By default the sources.
          type: array
          items: {$ref: "#/components/schemas/Goal"}
      allOf:
        - $ref: "#/components/schemas/Terrain"
        - $ref: "#/components/schemas/Search"
    FieldRequest:
      type: object
      unevaluatedProperties: false
      properties:
        sources:
          description: Get each cell's cost from the nearest of these.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        destinations:
          description: Get each cell's cost to the nearest of these.
          type: array
          items: {$ref: "#/components/schemas/Goal"}
        occupied:
          description: Like `blocked`, but what the unit covers at the field's own origins stays open.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        max_cost:
          description: Cells that cost more are not reached.
          type: number
          minimum: 0
        output:
          description: By default `["costs"]`. `flow` needs `destinations`.
          type: array
          items: {type: string, enum: [costs, cells, flow]}
      allOf:
        - $ref: "#/components/schemas/Terrain"
        - $ref: "#/components/schemas/Search"
    FleetRequest:
      type: object
      unevaluatedProperties: false
      required: [agents]
      properties:
        agents:
          description: No two may have one source, or one destination.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [source, destination]
            properties:
              source: {$ref: "#/components/schemas/CellInput"}
              destination: {$ref: "#/components/schemas/CellInput"}
        blocked:
          description: Cells closed for this request only.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        profile: {$ref: "#/components/schemas/ProfileName"}
        snap: {$ref: "#/components/schemas/Snap"}
        improve_ms:
          description: |
            Spend up to this long on lowering `sum_of_costs`. If the deadline comes first, you get
            the best plan so far. By default you get the first plan found, which is the same every
            time.
          type: integer
          minimum: 0
          maximum: 86400000
        output:
          description: What each plan holds. By default `moves`.
          oneOf:
            - {type: string, enum: [moves, path]}
            - type: array
              items: {type: string, enum: [moves, path]}
      allOf:
        - $ref: "#/components/schemas/Terrain"
    FleetNextRequest:
      type: object
      unevaluatedProperties: false
      required: [agents]
      properties:
        agents:
          description: No two may have one source. With `state`, keep them in the same order.
          type: array
          items: {$ref: "#/components/schemas/NextAgent"}
        horizon:
          description: The steps to return. Every plan has exactly that many.
          type: integer
          minimum: 1
          maximum: 1000
        state:
          description: |
            The `state` of the last answer. Send it even if the agents have not moved as planned. If
            it is missing, old or damaged, throughput may be lower, but the plans are still valid.
          type: string
        rotate:
          description: |
            Agents move only forward. `>` is a quarter turn clockwise, `<` is one anticlockwise, and
            each takes one step.
          type: boolean
        blocked:
          description: Cells closed for this request only.
          type: array
          items: {$ref: "#/components/schemas/CellInput"}
        profile: {$ref: "#/components/schemas/ProfileName"}
        snap: {$ref: "#/components/schemas/Snap"}
        improve_ms:
          description: |
            Spend up to this long on better plans. Without it, the same request always gets the same
            answer.
          type: integer
          minimum: 0
          maximum: 86400000
        output:
          description: What each plan holds. It has `moves`, unless `path` is named without them.
          oneOf:
            - {type: string, enum: [moves, path, after]}
            - type: array
              items: {type: string, enum: [moves, path, after]}
      allOf:
        - $ref: "#/components/schemas/Terrain"
    NextAgent:
      type: object
      additionalProperties: false
      required: [source]
      properties:
        source: {description: "If the cell is closed, the agent may still leave it.", $ref: "#/components/schemas/CellInput"}
        goals:
          description: |
            The cells to reach, in order. Agents may share goals. An agent that starts on its first
            goal reaches it at step 0. An agent with no goal left stays where it is, but moves aside
            for others.
          type: array
          items:
            anyOf:
              - $ref: "#/components/schemas/CellInput"
              - type: object
                additionalProperties: false
                required: [cell]
                properties:
                  cell: {$ref: "#/components/schemas/CellInput"}
                  dwell:
                    description: |
                      The number of steps that the agent waits at the goal, during which it is not
                      pushed aside. If it is already waiting, send the steps that are left.
                    type: integer
                    minimum: 0
        committed:
          description: |
            The moves that the agent has already been given. Its plan begins with them. They get
            `invalid_field` if the map does not allow them, or if they run into an agent that cannot
            move aside.
          type: string
          pattern: "^[UDLRJW<>]*$"
          maxLength: 1000
        links:
          description: The link of each committed `J`, as its plan gave them. Needed only where a cell has several.
          type: array
          items: {type: integer, minimum: 0}
        heading: {description: "Required with `rotate`, and refused without it.", type: string, enum: [U, D, L, R]}
    GenerateRequest:
      type: object
      additionalProperties: false
      required: [rows, cols]
      properties:
        kind:
          description: |
            `backtracker`, `prim` and `wilson` make perfect mazes, and under `wilson` each is equally
            likely, with up to 20,000 rooms a side. The others make maps, and take neither `style`
            nor `loops`. The default is `backtracker`.
          type: string
          enum: [backtracker, prim, wilson, braided, thin_walls, two_floors, rooms, caves, landscape, scatter, warehouse, empty]
        rows: {description: "The height: rooms for a perfect maze, or at least 5 cells for a map.", type: integer, minimum: 1}
        cols: {description: The width., type: integer, minimum: 1}
        style:
          description: |
            Under `cells`, the default, a wall is a cell, so the maze is 2 × `rows` + 1 high.
            Under `fences` a room is a cell.
          type: string
          enum: [cells, fences]
        loops: {description: The share of dead ends that are opened. By default none., type: number, minimum: 0, maximum: 1}
        seed: {description: By default a random one., type: integer, minimum: -9007199254740992, maximum: 9007199254740992}
        solution: {description: With true a picture shows the route., type: boolean}
        timeout_ms: {description: Give up after this long., type: integer, minimum: 1}
    MapRequest:
      type: object
      unevaluatedProperties: false
      properties:
        name:
          description: |
            A label of up to 200 bytes. It does not affect the id. If the map is already stored, it
            keeps its first label.
          type: string
      allOf:
        - $ref: "#/components/schemas/Terrain"
    Edit:
      description: A new `cost` or a new `value` for a `cell` or a `rect`.
      type: object
      additionalProperties: false
      properties:
        cell: {$ref: "#/components/schemas/CellInput"}
        rect: {$ref: "#/components/schemas/Rect"}
        cost:
          description: 0 is a wall. It holds for every profile.
          type: number
          minimum: 0
        value:
          description: On a map with `profiles`, the value that the cells now hold.
          type: [number, string, boolean]

    Overlay:
      type: object
      additionalProperties: false
      properties:
        edits:
          description: A later edit wins over an earlier one.
          type: array
          items: {$ref: "#/components/schemas/Edit"}
        fences: {$ref: "#/components/schemas/Fences"}
        one_way: {$ref: "#/components/schemas/OneWayAreas"}
        links: {$ref: "#/components/schemas/Links"}

    Patch:
      type: object
      description: It needs `edits`, `overlays` or both.
      additionalProperties: false
      properties:
        overlays:
          description: |
            Changes that can be taken back, by name. Sending a name again replaces it, and `null`
            removes it. They lie on top of the map and its `edits`, in the byte order of their names.
            A map may have 10,000, with 100,000 changes and 2^26 cells of area together.
          type: object
          propertyNames: {pattern: "^[A-Za-z0-9._-]{1,63}$"}
          additionalProperties:
            oneOf:
              - $ref: "#/components/schemas/Overlay"
              - type: "null"
        edits:
          description: A later edit wins over an earlier one.
          type: array
          items: {$ref: "#/components/schemas/Edit"}
        coordinates: {$ref: "#/components/schemas/Coordinates"}
        timeout_ms: {description: A deadline., type: integer, minimum: 1}

    # Answers

    Path:
      description: Every cell of the route, both ends included.
      type: array
      items: {$ref: "#/components/schemas/Cell"}
    Moves:
      description: |
        A letter per move: `U D L R`, and `Q` up-left, `E` up-right, `Z` down-left, `C` down-right.
        `J` takes a link.
      type: string
      pattern: "^[UDLRQEZCJ]*$"
    Corners:
      description: Both ends, each turn, each stop, and both ends of a link or of a move across a wrapped edge.
      type: array
      items: {$ref: "#/components/schemas/Cell"}
    Smooth:
      description: |
        Waypoints for movement at any angle. The straight lines between them touch no wall and no
        more expensive terrain, cross no fence, and respect one-way areas. They include every stop,
        and both ends of a link or of a move across a wrapped edge.
      type: array
      items: {$ref: "#/components/schemas/Cell"}
    SmoothLength:
      description: With `smooth`, its Euclidean length. A link adds nothing.
      type: number
      minimum: 0
    Legs:
      description: |
        The length and cost of each part of the route, from one end or stop to the next, in the
        order travelled.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [length, cost]
        properties:
          length: {type: integer, minimum: 0}
          cost: {type: number, minimum: 0}
    Snapped:
      description: |
        With `snap`, where the cells now are, in the order given. Of equally near cells, a table or a
        field names the first in reading order, though each of its costs uses the best.
      type: array
      items: {$ref: "#/components/schemas/Goal"}
    LinksTaken:
      description: Where the map has links, the indices of those taken, in order.
      type: array
      items: {type: integer, minimum: 0}
    AllDestinations:
      description: With `maze`, all the destinations, unless there is just one. A route that ends at a stop has none.
      type: array
      items: {$ref: "#/components/schemas/Cell"}
    World:
      description: With `maze`, what the map has besides its cells, if anything.
      type: object
      additionalProperties: false
      properties:
        offset: {$ref: "#/components/schemas/Offset"}
        frame: {$ref: "#/components/schemas/Frame"}
        fences: {$ref: "#/components/schemas/Fences"}
        one_way: {$ref: "#/components/schemas/OneWayAreas"}
        links: {$ref: "#/components/schemas/Links"}
        wrap: {$ref: "#/components/schemas/Wrap"}
        hex: {$ref: "#/components/schemas/Hex"}
    SolutionMatrix:
      description: 1 on the route, else 0.
      type: array
      items:
        type: array
        items: {type: integer, enum: [0, 1]}
    CellCosts:
      description: The maze as it was read. Each number is the cost of a cell, and 0 is a wall.
      type: array
      items:
        type: array
        items: {type: number, minimum: 0}
    CostMatrix:
      description: Costs, with `null` where there is no path.
      type: array
      items:
        type: array
        items: {type: [number, "null"], minimum: 0}
    Hint:
      description: What to try if the maze looks misread, such as inverted. It may come with a route.
      type: string
    HintOptions:
      description: |
        What the hint or the error proposes, as options of the query string. Send the request again
        with these, in place of any fields of the same names.
      type: object
      additionalProperties: {type: string}
    HintCodes:
      description: |
        The kinds of advice in the hint or the error, for a client that words it itself. Later releases
        may add more.

        - `floor`: walls and floor may be the wrong way round.
        - `cell_values`, `zero_cost`, `marks`, `tiled_csv`: some values may have been meant otherwise.
        - `separators`, `read_as_cells`, `one_row`, `height`: the rows may have been laid out otherwise.
        - `ends_taken`: how the ends were chosen.
        - `end_in_wall`, `end_near_wall`: why an end is blocked.
        - `units`: points may have been meant in the frame's units.
        - `empty_tiles`, `wall_layers`, `level_contents`: what may be a wall in a level.
        - `missing_file`, `ignored`: a part of the map was not read.
        - `not_changed`: a write was refused whole.
      type: array
      items: {type: string}
    HintValues:
      description: |
        What the hint or the error lists, by kind: `layer` for a level's layers, and `file` for a file
        that is missing.
      type: object
      additionalProperties: {type: array, items: {type: string}}
    Version:
      description: |
        A live map's version. It only grows, and jumps to 16 digits after a failover. The answer to
        a question has the version that it saw, which is also in the header `Map-Version`.
      type: integer
      format: int64
      minimum: 1
    Count:
      description: How many cheapest routes there are. It stops at 2^53. No link may cost 0.
      type: integer
      minimum: 0
    Routes:
      description: The cheapest routes that enter no cell twice, cheapest first.
      type: array
      items: {$ref: "#/components/schemas/OtherRoute"}
    Chokepoints:
      description: |
        The cells, other than the ends, that would leave no route if just that one were closed. They
        are in the order of the route. This output cannot be combined with `agent_size` or `radius`.
      type: array
      items: {$ref: "#/components/schemas/Cell"}
    Visited:
      description: |
        The cells in the order in which the textbook form of `algorithm` first expands them. That must
        be `rat`, `backtracking`, `bfs`, `dijkstra` or `astar`.
      type: array
      items: {$ref: "#/components/schemas/Cell"}
    Puzzle:
      type: object
      additionalProperties: false
      required: [seed, length, decisions, dead_ends, request]
      properties:
        seed: {description: Send it to get the same maze again., type: integer}
        length: {description: The moves of the solution., type: integer, minimum: 0}
        decisions:
          description: The number of cells on the solution that have more than one way on, not counting the destination.
          type: integer
          minimum: 0
        dead_ends:
          description: The number of open cells that have one neighbour, not counting the two ends.
          type: integer
          minimum: 0
        request:
          description: A body for `/v1/solve`, with the maze and its ends.
          $ref: "#/components/schemas/SolveRequest"
    Solution:
      oneOf:
        - $ref: "#/components/schemas/Route"
        - $ref: "#/components/schemas/NoRoute"
    Route:
      type: object
      additionalProperties: false
      required: [reachable, length, cost, optimal, algorithm, source, destination]
      properties:
        reachable: {type: boolean, const: true}
        length: {description: The number of moves., type: integer, minimum: 0}
        cost: {description: The sum of the moves' costs., type: number, minimum: 0}
        optimal: {description: Whether the route is sure to be the cheapest., type: boolean}
        algorithm:
          description: The one that ran.
          $ref: "#/components/schemas/Algorithm"
        source: {$ref: "#/components/schemas/Cell"}
        destination:
          description: Where the route ends.
          $ref: "#/components/schemas/Cell"
        via:
          description: With `snap` or areas, the cell that was used for each stop, in the order given.
          type: array
          items: {$ref: "#/components/schemas/Cell"}
        order:
          description: With `optimize_order`, the indices into `via` in the order they are passed.
          type: array
          items: {type: integer, minimum: 0}
        path: {$ref: "#/components/schemas/Path"}
        moves: {$ref: "#/components/schemas/Moves"}
        corners: {$ref: "#/components/schemas/Corners"}
        smooth: {$ref: "#/components/schemas/Smooth"}
        smooth_length: {$ref: "#/components/schemas/SmoothLength"}
        legs: {$ref: "#/components/schemas/Legs"}
        links: {$ref: "#/components/schemas/LinksTaken"}
        matrix: {$ref: "#/components/schemas/SolutionMatrix"}
        count: {$ref: "#/components/schemas/Count"}
        routes: {$ref: "#/components/schemas/Routes"}
        chokepoints: {$ref: "#/components/schemas/Chokepoints"}
        visited: {$ref: "#/components/schemas/Visited"}
        maze: {$ref: "#/components/schemas/CellCosts"}
        destinations: {$ref: "#/components/schemas/AllDestinations"}
        world: {$ref: "#/components/schemas/World"}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    NoRoute:
      type: object
      additionalProperties: false
      required: [reachable, length, reason, source]
      properties:
        reachable: {type: boolean, const: false}
        length: {type: integer, const: -1}
        reason:
          description: Why there is no route.
          type: string
          enum: [source_blocked, destination_blocked, via_blocked, via_unreachable, no_path, too_far]
        via_index: {description: The stop at fault., type: integer, minimum: 0}
        source: {$ref: "#/components/schemas/Cell"}
        destination:
          description: Absent unless exactly one cell was asked for.
          $ref: "#/components/schemas/Cell"
        via: {$ref: "#/components/schemas/Snapped"}
        closest: {$ref: "#/components/schemas/OtherRoute"}
        count: {$ref: "#/components/schemas/Count"}
        routes: {$ref: "#/components/schemas/Routes"}
        chokepoints: {$ref: "#/components/schemas/Chokepoints"}
        visited: {$ref: "#/components/schemas/Visited"}
        maze: {$ref: "#/components/schemas/CellCosts"}
        destinations: {$ref: "#/components/schemas/AllDestinations"}
        world: {$ref: "#/components/schemas/World"}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    OtherRoute:
      description: One of `routes`, or the route to the reachable cell nearest the destination.
      type: object
      additionalProperties: false
      required: [destination, length, cost]
      properties:
        destination: {$ref: "#/components/schemas/Cell"}
        length: {type: integer, minimum: 0}
        cost: {type: number, minimum: 0}
        path: {$ref: "#/components/schemas/Path"}
        moves: {$ref: "#/components/schemas/Moves"}
        corners: {$ref: "#/components/schemas/Corners"}
        smooth: {$ref: "#/components/schemas/Smooth"}
        smooth_length: {$ref: "#/components/schemas/SmoothLength"}
        legs: {$ref: "#/components/schemas/Legs"}
        links: {$ref: "#/components/schemas/LinksTaken"}
        matrix: {$ref: "#/components/schemas/SolutionMatrix"}
    Batch:
      type: object
      additionalProperties: false
      required: [results]
      properties:
        results:
          type: array
          items: {$ref: "#/components/schemas/Solution"}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    Table:
      type: object
      additionalProperties: false
      required: [algorithm, costs]
      properties:
        algorithm:
          description: The one that ran.
          $ref: "#/components/schemas/Algorithm"
        sources: {$ref: "#/components/schemas/Snapped"}
        destinations: {$ref: "#/components/schemas/Snapped"}
        costs:
          description: A row per source; `null` where unreachable, or from a wall to itself.
          $ref: "#/components/schemas/CostMatrix"
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    Field:
      type: object
      additionalProperties: false
      required: [algorithm]
      properties:
        algorithm:
          description: The one that ran.
          $ref: "#/components/schemas/Algorithm"
        sources: {$ref: "#/components/schemas/Snapped"}
        destinations: {$ref: "#/components/schemas/Snapped"}
        costs:
          description: Each cell's cost; `null` where not reached.
          $ref: "#/components/schemas/CostMatrix"
        cells:
          description: "`[row, col, cost]` for each cell reached."
          type: array
          items:
            type: array
            prefixItems: [{type: number}, {type: number}, {type: number}]
            minItems: 3
            maxItems: 3
        flow:
          description: Rows of move letters, with `*` on a destination and `#` where not reached.
          type: array
          items: {type: string, pattern: "^[UDLRQEZCJ*#]+$"}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    Fleet:
      oneOf:
        - $ref: "#/components/schemas/FleetPlans"
        - $ref: "#/components/schemas/NoFleetPlans"
    FleetPlans:
      type: object
      additionalProperties: false
      required: [solved, sum_of_costs, makespan, lower_bound, optimal, plans]
      properties:
        solved: {type: boolean, const: true}
        sum_of_costs: {description: The sum of the plans' lengths., type: integer, minimum: 0}
        makespan: {description: "The length of the longest plan.", type: integer, minimum: 0}
        lower_bound:
          description: The sum of the lengths that the agents would have alone.
          type: integer
          minimum: 0
        optimal: {description: True only when it is proved that no plans cost less., type: boolean}
        plans:
          description: One for each agent, in order.
          type: array
          items: {$ref: "#/components/schemas/Plan"}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    Plan:
      type: object
      additionalProperties: false
      required: [length]
      properties:
        length: {description: The step of the agent's last arrival., type: integer, minimum: 0}
        source: {description: "With `snap`, where it moved.", $ref: "#/components/schemas/Cell"}
        destination: {description: "With `snap`, where the destination moved.", $ref: "#/components/schemas/Cell"}
        moves:
          description: A letter for each step. `J` takes a link, whatever its cost, and `W` waits.
          type: string
          pattern: "^[UDLRJW]*$"
        path:
          description: The agent's cell at each step from 0 to `length`.
          type: array
          items: {$ref: "#/components/schemas/Cell"}
        links:
          description: The indices of the links taken, in order, if there are any.
          type: array
          items: {type: integer, minimum: 0}
    NoFleetPlans:
      type: object
      additionalProperties: false
      required: [solved, reason]
      properties:
        solved: {type: boolean, const: false}
        reason:
          description: With `no_plan`, it is proved that the agents cannot get past each other.
          type: string
          enum: [source_blocked, destination_blocked, no_path, no_plan]
        agent_index:
          description: The first agent at fault. It is absent if the `reason` is `no_plan`.
          type: integer
          minimum: 0
        faults:
          description: Every agent at fault, in order.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [agent_index, reason]
            properties:
              agent_index: {type: integer, minimum: 0}
              reason: {type: string, enum: [source_blocked, destination_blocked, no_path]}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    FleetNext:
      type: object
      additionalProperties: false
      required: [plans, state]
      properties:
        plans:
          description: One for each agent, in order.
          type: array
          items: {$ref: "#/components/schemas/NextPlan"}
        state: {description: Opaque. Send it with the next request., type: string}
        version: {$ref: "#/components/schemas/Version"}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    NextPlan:
      type: object
      additionalProperties: false
      required: [reached]
      properties:
        moves: {description: A letter for each step., type: string, pattern: "^[UDLRJW<>]*$"}
        path:
          description: The agent's cell at each step from 0 to `horizon`.
          type: array
          items: {$ref: "#/components/schemas/Cell"}
        links:
          description: The indices of the links taken, in order, if there are any.
          type: array
          items: {type: integer, minimum: 0}
        reached:
          description: The step at which each goal was finished, its dwell included.
          type: array
          items: {type: integer, minimum: 0}
        reason:
          description: |
            Why the agent cannot reach its next goal. It is then planned as if it had no goal.
          type: string
          enum: [destination_blocked, no_path]
        after:
          description: |
            Each item is `[step, agent, its_step]`. This agent may begin `step` only when `agent`
            has finished `its_step`. Steps count from 1. Agents that follow these rules never
            collide or deadlock, however late any of them is.
          type: array
          items: {type: array, minItems: 3, maxItems: 3, items: {type: integer, minimum: 0}}
        source: {description: "With `snap`, where it moved.", $ref: "#/components/schemas/Cell"}
        goals:
          description: With `snap`, where the goals moved.
          type: array
          items: {$ref: "#/components/schemas/Cell"}
    MapSummary:
      type: object
      additionalProperties: false
      required: [id, rows, cols, prepared]
      properties:
        id: {description: "A hash of the cells, costs, world, marks and rules.", type: string}
        name: {description: "The label, if it was given one.", type: string}
        rows: {type: integer, minimum: 1}
        cols: {type: integer, minimum: 1}
        prepared: {description: Whether this server has the map's index ready., type: boolean}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    Map:
      type: object
      additionalProperties: false
      required: [id, rows, cols, prepared, diagonal, diagonal_cost, agent_size]
      properties:
        id: {description: "A hash of the cells, costs, world, marks and rules.", type: string}
        name: {description: "The label, if it was given one.", type: string}
        rows: {type: integer, minimum: 1}
        cols: {type: integer, minimum: 1}
        prepared: {description: Whether this server has the map's index ready., type: boolean}
        diagonal: {$ref: "#/components/schemas/Diagonal"}
        diagonal_cost: {type: number, minimum: 1, maximum: 2}
        agent_size: {type: integer, minimum: 1}
        offset: {$ref: "#/components/schemas/Offset"}
        frame: {$ref: "#/components/schemas/Frame"}
        radius: {$ref: "#/components/schemas/Radius"}
        clearance: {$ref: "#/components/schemas/Clearance"}
        source:
          description: The source mark.
          $ref: "#/components/schemas/Cell"
        destinations:
          description: The destination marks.
          type: array
          items: {$ref: "#/components/schemas/Cell"}
        profiles: {$ref: "#/components/schemas/Profiles"}
        maze: {$ref: "#/components/schemas/KeptCells"}
        edits:
          type: array
          items: {$ref: "#/components/schemas/Edit"}
        fences: {$ref: "#/components/schemas/Fences"}
        one_way: {$ref: "#/components/schemas/OneWayAreas"}
        links: {$ref: "#/components/schemas/Links"}
        wrap: {$ref: "#/components/schemas/Wrap"}
        hex: {$ref: "#/components/schemas/Hex"}
    MapList:
      type: object
      additionalProperties: false
      required: [maps, next]
      properties:
        maps:
          type: array
          items: {$ref: "#/components/schemas/MapSummary"}
        next:
          description: Pass it as `after` for the next page; `null` on the last.
          type: [string, "null"]
    LiveSummary:
      type: object
      additionalProperties: false
      required: [name, version, rows, cols, prepared]
      properties:
        name: {type: string}
        version: {$ref: "#/components/schemas/Version"}
        rows: {type: integer, minimum: 1}
        cols: {type: integer, minimum: 1}
        prepared: {description: Whether an index on this server serves this version., type: boolean}
        hint: {$ref: "#/components/schemas/Hint"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
    LiveMap:
      type: object
      additionalProperties: false
      required: [name, version, rows, cols, prepared, diagonal, diagonal_cost, agent_size]
      properties:
        name: {type: string}
        version: {$ref: "#/components/schemas/Version"}
        rows: {type: integer, minimum: 1}
        cols: {type: integer, minimum: 1}
        prepared: {description: Whether an index on this server serves this version., type: boolean}
        diagonal: {$ref: "#/components/schemas/Diagonal"}
        diagonal_cost: {type: number, minimum: 1, maximum: 2}
        agent_size: {type: integer, minimum: 1}
        offset: {$ref: "#/components/schemas/Offset"}
        frame: {$ref: "#/components/schemas/Frame"}
        radius: {$ref: "#/components/schemas/Radius"}
        clearance: {$ref: "#/components/schemas/Clearance"}
        source:
          description: The source mark.
          $ref: "#/components/schemas/Cell"
        destinations:
          description: The destination marks.
          type: array
          items: {$ref: "#/components/schemas/Cell"}
        profiles: {$ref: "#/components/schemas/Profiles"}
        maze: {$ref: "#/components/schemas/KeptCells"}
        edits:
          type: array
          items: {$ref: "#/components/schemas/Edit"}
        fences: {$ref: "#/components/schemas/Fences"}
        one_way: {$ref: "#/components/schemas/OneWayAreas"}
        links: {$ref: "#/components/schemas/Links"}
        wrap: {$ref: "#/components/schemas/Wrap"}
        hex: {$ref: "#/components/schemas/Hex"}
        overlays:
          description: With `include=overlays`. They are in `maze` and its lists too.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Overlay"}
    LiveList:
      type: object
      additionalProperties: false
      required: [maps, next]
      properties:
        maps:
          type: array
          items: {$ref: "#/components/schemas/LiveSummary"}
        next:
          description: Pass it as `after` for the next page; `null` on the last.
          type: [string, "null"]
    Info:
      type: object
      additionalProperties: false
      required: [version, cpu, algorithms, conflicts, workers, queue, limits]
      properties:
        version: {type: string}
        cpu: {description: The instruction set in use., type: string}
        algorithms:
          description: What `algorithm` may be.
          type: array
          items: {type: string}
        conflicts:
          description: >-
            Pairs that cannot be combined. A name is a field, the output `smooth`, or a kind of
            question: `table`, `field` or `fleet`. `costs` stands for costs that differ from cell to cell.
          type: array
          items: {type: array, items: {type: string}, minItems: 2, maxItems: 2}
        workers: {description: Threads that solve., type: integer}
        queue: {description: "The number of jobs that may wait for a worker.", type: integer}
        limits: {$ref: "#/components/schemas/Limits"}
    Limits:
      description: Each is set by the flag of its name, as `max_cells` is by `--max-cells`.
      type: object
      additionalProperties: false
      required: [timeout_ms, max_body, max_cells, max_queries, max_table_cells, max_stops, max_agents, max_list, memory]
      properties:
        timeout_ms: {description: The longest deadline; 0 for none., type: integer}
        max_body: {description: Bytes in a request., type: integer}
        max_cells: {description: Cells in a maze., type: integer}
        max_queries: {description: Queries in a batch., type: integer}
        max_table_cells: {description: Sources times destinations., type: integer}
        max_stops: {description: Stops in `via`., type: integer}
        max_agents: {description: Agents in a fleet., type: integer}
        max_list: {description: Entries in any other list., type: integer}
        memory: {description: Bytes for all requests and cached maps together., type: integer}
    Problem:
      description: An error, as RFC 9457 `application/problem+json`.
      type: object
      additionalProperties: false
      required: [type, title, status, code, detail]
      properties:
        type: {description: "`urn:mazed:problem:` and the `code`.", type: string}
        title: {type: string}
        status: {description: The HTTP status., type: integer}
        code:
          description: A stable name, for programs.
          type: string
          enum: [invalid_json, unreadable_file, unauthorized, host_not_allowed,
                 origin_not_allowed, forbidden, unsupported_encoding, not_found,
                 map_not_found, method_not_allowed, too_large, missing_field, unknown_field,
                 invalid_field, empty_maze, ragged_maze, bad_cell, out_of_bounds,
                 unsupported_combination, map_unreadable, overloaded, draining, store_unavailable,
                 deadline_exceeded, store_full, version_conflict]
        detail: {description: What was found and what to do., type: string, minLength: 1}
        pointer: {description: A JSON Pointer to the field at fault., type: string, pattern: "^/"}
        hint_options: {$ref: "#/components/schemas/HintOptions"}
        hint_codes: {$ref: "#/components/schemas/HintCodes"}
        hint_values: {$ref: "#/components/schemas/HintValues"}
