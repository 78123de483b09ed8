import javascript from "@eslint/js";
import typescript from "typescript-eslint";

const readonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default typescript.config(
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["public/*.js"],
    extends: [javascript.configs.recommended],
    languageOptions: { globals: readonly("document", "localStorage", "matchMedia") },
  },
  {
    files: ["cli/tests/*.mjs", "packaging/npm/*.mjs"],
    extends: [javascript.configs.recommended],
    languageOptions: { globals: readonly("process", "setTimeout", "URL") },
  },
  {
    files: ["server/src/agents/**/*.js"],
    extends: [javascript.configs.recommended],
    languageOptions: { globals: readonly("setTimeout", "clearTimeout") },
    // forward.js is put ahead of each plugin, which then uses it.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^(forward|guarded)$" }] },
  },
);
