// The form for the API key, which is kept for this tab only.

import { setApiKey } from "./api.js";
import { byId, onClick } from "./dom.js";
import { on, state, update } from "./state.js";
import { tabStorage } from "./storage.js";

const STORED_AS = "mazed-api-key";
const form = byId("key-form", HTMLFormElement);
const input = byId("key", HTMLInputElement);

/** What is there is selected, so that typing replaces it. */
function askForKey() {
  form.hidden = false;
  input.focus();
  input.select();
}

export function startKeyForm() {
  input.value = tabStorage()?.getItem(STORED_AS) ?? "";
  setApiKey(input.value);
  onClick("key-toggle", () => (form.hidden ? askForKey() : (form.hidden = true)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const key = input.value.trim();
    tabStorage()?.setItem(STORED_AS, key);
    setApiKey(key);
    form.hidden = true;
    update({ outage: "" }, "status", "key");
  });
  let wanted = false;
  on("status", () => {
    const before = wanted;
    wanted = state.outage === "key" || state.outage === "wrong_key";
    if (wanted && !before) askForKey();
  });
}
