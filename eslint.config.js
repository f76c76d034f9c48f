import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // The page's scripts are joined into one, and the type checker sees their names.
  {
    files: ["src/page/web/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off" },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
