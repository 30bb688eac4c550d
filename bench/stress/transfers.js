import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { check, describe, Project, showsDamage } from "./project.js";
import { anyMoment, LONGEST_SURVIVAL_MS, runUntil, survivors, until, wasHit } from "./signals.js";

const REF = "refs/checkpoint/evidence";
const TRIES_A_ROUND = 20;

/**
 * Kills `push` or `pull`. In each round the author passes and, half the time, then fails on the same
 * file. However much of that arrives, the reader must never hold the pass without the failure.
 */
export async function killTransfers(trial, { way: command, lane, wanted }) {
  const dice = trial.dice(lane);
  const author = new Project(join(trial.folder, lane), { t: check("seq 2000; exit $EXIT") });
  author.commitAll();
  const remote = join(author.home, "remote.git");
  author.git("clone", "-q", "--bare", ".", remote);
  author.git("remote", "add", "origin", remote);
  const reader = author.cloneOf(remote, "reader");
  const victim = command === "push" ? author : reader;
  const folders = ["objects", "refs/checkpoint"].flatMap((name) => [
    join(remote, name),
    join(victim.root, ".git", name),
  ]);
  folders.push(reader.root, join(reader.root, "evidence/runs/t"));
  const tip = () => author.git("-C", remote, "for-each-ref", "--format=%(objectname)", REF);

  for (let [round, hits] = [0, 0]; hits < wanted; round++) {
    for (const p of [author, reader]) p.write("input", `round ${round}`);
    const truth = dice.pick(["passed", "failed"]);
    await author.runToEnd("t", { EXIT: "0" });
    if (truth === "failed") await author.runToEnd("t", { EXIT: "1" });
    const [tipBefore, readerBefore] = [tip(), reader.saveRecords()];
    const demand = (holds, what) => trial.demand(holds, `${lane}, round ${round}: ${what}`);
    const complete = async (p, name) => {
      const result = await runUntil(p, [name], { folders });
      demand(result.code === 0, `${name} exited ${result.code}: ${result.stderr}`);
      return result;
    };
    const whole = { push: await complete(author, "push"), pull: await complete(reader, "pull") }[
      command
    ];

    for (let tries = 0; tries < TRIES_A_ROUND && hits < wanted; tries++) {
      readerBefore.restore();
      if (command === "push")
        author.git("-C", remote, "update-ref", ...(tipBefore ? [REF, tipBefore] : ["-d", REF]));
      const result = await runUntil(victim, [command], {
        folders,
        signal: "SIGKILL",
        ...anyMoment(dice, whole),
      });
      const survivalMs = await until(() => survivors(victim).length === 0, LONGEST_SURVIVAL_MS);
      demand(survivalMs < LONGEST_SURVIVAL_MS, `processes ${survivors(victim)} are left`);
      removeGitLocks(trial, [remote, join(victim.root, ".git")]);

      const isPublished = command === "push" && tip() !== tipBefore;
      if (isPublished) await complete(reader, "pull");
      const { t } = await reader.verdicts();
      demand(t.status !== "passed" || truth === "passed", "a pass arrived without its failure");
      demand(!isPublished || t.status === truth, `a push arrived in part: ${describe(t)}`);
      // Until a killed pull is repeated, its last run may lack the state and log that go with it.
      if (showsDamage(t)) trial.count("killed pulls that left a doubt until the next pull");
      if (!wasHit(result, "SIGKILL")) continue;
      hits++;
      for (const label of ["in all", `in a ${command}`]) trial.count(`hit ${label}`);
    }

    await complete(author, "push");
    await complete(reader, "pull");
    const { t } = await reader.verdicts();
    demand(t.status === truth && !showsDamage(t), `it should have ${truth}, but ${describe(t)}`);
  }
}

/** A killed git leaves these, and then tells its user to remove them. */
function removeGitLocks(trial, gitFolders) {
  for (const folder of gitFolders.map((gitFolder) => join(gitFolder, "refs"))) {
    for (const name of readdirSync(folder, { recursive: true }).filter((name) =>
      name.endsWith(".lock"),
    )) {
      rmSync(join(folder, name));
      trial.count("locks of git's own that had to be removed");
    }
  }
}
