// Every kind of call, through types generated from openapi.yaml. clients.test.js compiles it.

import createClient from "openapi-fetch";

import type { components, paths } from "./mazed.mjs";

type Cell = components["schemas"]["Cell"];

export async function tour(baseUrl: string) {
  const api = createClient<paths>({ baseUrl });
  const maze = ["S.#", "#.#", "#.E"];

  const { data: route } = await api.POST("/v1/solve", { body: { maze, output: ["moves"] } });
  const corner: Cell = [2, 2];
  // @ts-expect-error: a cell has two numbers
  const notCell: Cell = [2, 2, 2];
  const { data: none } = await api.POST("/v1/solve", { body: { maze, blocked: [{ row: 1, col: 1 }] } });

  const { data: stored } = await api.POST("/v1/maps", { body: { maze } });
  const map = stored!.id;
  const { data: batch } = await api.POST("/v1/batch", { body: { map, queries: [{}, { destination: { x: 1, y: 0 } }] } });
  const { data: table } = await api.POST("/v1/table", { body: { map, sources: [[0, 0], [2, 2]] } });
  const { data: field } = await api.POST("/v1/field", { body: { map, destinations: [corner], output: ["flow"] } });
  const { data: facts } = await api.GET("/v1/maps/{id}", { params: { path: { id: map } } });
  await api.DELETE("/v1/maps/{id}", { params: { path: { id: map } } });
  const { error } = await api.POST("/v1/solve", { body: { map } });

  // @ts-expect-error: the types know which rules there are
  await api.POST("/v1/solve", { body: { maze, diagonal: "sometimes" } });

  return {
    moves: route?.reachable && route.moves,
    reason: none?.reachable === false && none.reason,
    lengths: batch?.results.map((result) => result.length),
    table: table?.costs,
    flow: field?.flow,
    rows: facts?.rows,
    refusal: error?.code,
  };
}
