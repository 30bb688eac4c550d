// Stands in for yargs/helpers, which would also load the layout of help and its translations.
export { default as Parser } from "yargs-parser";
