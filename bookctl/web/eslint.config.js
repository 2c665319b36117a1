// Patterns are relative to the repository root: `npm run lint` runs ESLint there, so that it covers the tests.

import js from "@eslint/js";
import globals from "globals";

const markupProperties = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["bookctl/web/client/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...markupProperties.map((property) => ({
          property,
          message: "Insert book data as text, never as markupProperties.",
        })),
      ],
    },
  },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
