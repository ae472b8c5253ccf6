import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "generated/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from a puzzle must stay text.",
        })),
      ],
    },
  },
  { files: ["*.js", "tests/**"], languageOptions: { globals: globals.node } },
];
