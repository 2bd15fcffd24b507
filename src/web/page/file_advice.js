// What there is to say about a file, with buttons that read it again as advised.

import { canStandFor } from "./file_set.js";
import { agree } from "./scene.js";
import { describeAdvice, describeOptions } from "./wording.js";

/** @import { Advice } from "./api.js" */
/** @import { Scene, Upload } from "./scene.js" */
/** @import { Action, Message } from "./state.js" */

/**
 * @typedef {object} Remedies
 * @property {(upload: Upload) => void} read
 * @property {() => void} chooseFile
 */

const MOST_LAYERS = 8;
/** The codes of advice that no longer holds once an end has moved. */
const ABOUT_ENDS = ["ends_taken", "end_in_wall", "end_near_wall"];

/**
 * @param {Upload} upload
 * @param {Record<string, string>} changes  an empty value removes its option
 * @returns {Upload}
 */
export function withOptions({ files, spares, options }, changes) {
  const opposite = { ...(changes.open && { walls: "" }), ...(changes.walls && { open: "" }) };
  const kept = Object.entries({ ...options, ...opposite, ...changes }).filter(([, value]) => value);
  return { files, spares, options: Object.fromEntries(kept) };
}

/** @param {Upload} upload @param {string} name  of a missing file @param {Remedies} remedies @returns {Action[]} */
function standIns({ files, options, spares = [] }, name, { read }) {
  return spares.filter((spare) => canStandFor(spare, name)).flatMap((spare) => [
    {
      label: `Use ${spare.name} as ${name}`,
      run: () => read({ files: [...files, new File([spare], name)], options, spares: spares.filter((other) => other !== spare) }),
    },
    { label: `Open ${spare.name} alone`, run: () => read({ files: [spare], options: {} }) },
  ]);
}

/** @param {Upload} upload @param {Advice} advice @param {Remedies} remedies @returns {Action[]} */
export function actionsFor(upload, { options, values: { file = [], layer = [] } }, remedies) {
  /** @param {string} label @param {Record<string, string>} changes @returns {Action} */
  const setting = (label, changes) => ({ label, run: () => remedies.read(withOptions(upload, changes)) });
  return [
    ...(options ? [setting(describeOptions(options), options)] : []),
    ...file.flatMap((name) => standIns(upload, name, remedies)),
    ...(file.length > 0 ? [{ label: "Choose it…", run: remedies.chooseFile }] : []),
    ...layer.slice(0, MOST_LAYERS).map((name) =>
      setting(`Walls are “${name}”`, { wall_layers: name.includes(",") ? JSON.stringify([name]) : name }),
    ),
  ];
}

/**
 * @param {Upload} upload
 * @param {"0" | "1"} floor
 * @param {Record<string, string> | undefined} proposal  if the server takes the other value for the floor
 * @param {Remedies} remedies
 * @returns {Message}
 */
function aboutFloor(upload, floor, proposal, { read }) {
  const wall = floor === "1" ? "0" : "1";
  const text = `${floor} is read as the floor, and ${wall} as a wall.`;
  const actions = [{ label: "Swap floor and walls", run: () => read(withOptions(upload, proposal ?? { open: wall })) }];
  return proposal ? { title: `${wall} may be the floor`, text, actions } : { text, actions };
}

/**
 * What still holds of the findings about the scene's file.
 * @param {Scene} scene
 * @param {Remedies} remedies
 * @returns {Message[]}
 */
export function messagesAbout(scene, remedies) {
  const { upload } = scene;
  if (!upload?.findings) return [];
  const { advice, remark, ends, floor, isRequest } = upload.findings;
  const endsMoved = !agree(scene, { ...scene, ...ends }, ["source", "destinations"]);
  const proposesSwap = floor && advice?.codes.includes("floor") && advice.options?.open;
  /** @type {Message[]} */
  const messages = [];
  if (remark && !endsMoved) messages.push({ text: remark });
  if (advice && !proposesSwap && !(endsMoved && advice.codes.every((code) => ABOUT_ENDS.includes(code)))) {
    messages.push({ text: describeAdvice(advice, isRequest), actions: actionsFor(upload, advice, remedies) });
  }
  if (floor) messages.push(aboutFloor(upload, floor, proposesSwap ? advice?.options : undefined, remedies));
  return messages;
}
