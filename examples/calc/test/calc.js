import { add } from "../src/calc.js";

const cases = [
  [2, 3, 5],
  [-1, 1, 0],
  [7, 0, 7],
];
const wrong = cases.filter(([a, b, sum]) => add(a, b) !== sum);

for (const [a, b, sum] of wrong) console.log(`FAIL: add(${a}, ${b}) is ${add(a, b)}, not ${sum}`);
if (wrong.length === 0) console.log(`PASS: ${cases.length} cases`);
process.exitCode = wrong.length > 0 ? 7 : 0;
