// Stands in for a dependency's dependency that our use of it never calls.
export default function unused() {
  throw new Error("This was left out of the bundle; see scripts/bundles.js.");
}
