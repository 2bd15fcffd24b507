// Paths are from the top of the checkout, where `make lint-web` runs.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Text from a file or from the server must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["src/js/*.js"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["tests/**/*.{js,mjs,cjs}"], languageOptions: { globals: globals.node } },
  // These also hold functions that run in the page.
  { files: ["tests/browser/**/*.js"], languageOptions: { globals: globals.browser } },
];
