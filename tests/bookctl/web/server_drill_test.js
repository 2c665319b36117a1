// Tests the drill's endpoints. tests/bookctl/operations/trainer_test.cpp tests the schedule over time.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { getSourcePath, Sandbox } from "./sandbox.js";

const kLondonPath = join(
  process.env.BOOK_DATA ?? getSourcePath("../shared/data"),
  "annotated/london-system.pgn",
);

async function sendAnswer(server, at, move, reviewIndex = 0, query = {}) {
  const response = await server.post("drill-answer", { at, move, "review-index": reviewIndex, ...query });
  assert.equal(response.status, 200, response.text);
  return JSON.parse(response.text);
}

const getStep = (server, at, query = {}) => server.getJson("drill-step", { at, kind: "practice", ...query });

function createRepertoire(t) {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--side", "white", "--line", "1.e4 c5 (1...e5 2.Nf3) 2.c3 (2.Ke2??)");
  return sandbox;
}

test("a practice line has every prepared reply, whatever its mark, and repeats no position", async (t) => {
  const sandbox = new Sandbox(t);
  const line = "1.e4 c5 (1...e5! 2.Nf3) (1...f5? 2.exf5) (1...g5?? 2.d4) (1...a6) 2.c3";
  sandbox.runOrThrow("add", "my.book", "--side", "white", "--line", line);
  sandbox.runOrThrow("add", "my.book", "--line", "1.Nf3! Nf6! 2.Ng1! Ng8!");
  const server = await sandbox.startServer();
  const replies = new Set();
  for (let i = 0; i < 400 && replies.size < 4; ++i)
    replies.add((await getStep(server, "e4")).location.moves[1]);
  assert.deepEqual([...replies].sort(), ["c5", "e5", "f5", "g5"]);
  for (const at of ["e4 c5 c3", "Nf3 Nf6 Ng1"]) {
    const { location, question } = await getStep(server, at);
    assert.deepEqual([location.moves.join(" "), question], [at, null]);
  }
});

test("no question is asked where the user's side could only transpose into the book", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--line", "1.d4! Nf6! 2.c4! e6! 3.Nc3!");
  sandbox.runOrThrow("add", "my.book", "--line", "1.d4! e6! 2.c4! a6?!");
  const server = await sandbox.startServer();
  assert.equal((await server.getJson("position", { at: "d4 e6 c4" })).transposing_moves[0].san, "Nf6");
  for (const at of ["d4 e6", "d4 e6 c4"])
    assert.equal((await getStep(server, at, { side: "black" })).question, null);
  assert.equal((await server.post("drill-answer", { at: "d4 e6 c4", "review-index": 0 })).status, 400);
});

test("only the first answer counts, and it changes neither ratings nor the undo history", async (t) => {
  const sandbox = createRepertoire(t);
  sandbox.runOrThrow("set", "my.book", "d4=1");
  sandbox.runOrThrow("undo", "my.book");
  const readState = () => ["log", "show"].map((command) => sandbox.runOrThrow(command, "my.book", "--json"));
  const state = readState();
  const server = await sandbox.startServer();
  const { revisions } = await server.getJson("position");
  const results = [];
  for (const move of ["Ke2", "Ke2", "a3", "", "c3"]) {
    const { outcome, counted } = await sendAnswer(server, "e4 c5", move);
    results.push(`${outcome} ${counted}`);
  }
  assert.deepEqual(results, [
    "banned true",
    "banned false",
    "missing false",
    "revealed false",
    "correct false",
  ]);
  assert.deepEqual(readState(), state);
  assert.deepEqual((await server.getJson("position")).revisions, revisions);
  for (const command of ["redo", "undo", "undo", "redo"]) sandbox.runOrThrow(command, "my.book");
  assert.equal((await getStep(server, "e4 c5")).review_index, 1);
});

test("reviews survive prune, merge, backup, verify and salvage", async (t) => {
  const sandbox = createRepertoire(t);
  sandbox.runOrThrow("backup", "my.book", "copy.book");
  await sendAnswer(await sandbox.startServer(), "", "e4");
  sandbox.runOrThrow("prune", "my.book", "--plies", "1");
  sandbox.runOrThrow("merge", "all.book", "my.book", "copy.book");
  await sendAnswer(await sandbox.startServer("copy.book"), "e4 c5", "c3");
  const log = sandbox.runOrThrow("log", "all.book");
  sandbox.runOrThrow("merge", "all.book", "my.book", "copy.book", "--force");
  // This merge added only a review, so `undo` still reverts the first one.
  assert.equal(sandbox.runOrThrow("log", "all.book"), log);
  sandbox.runOrThrow("verify", "all.book", "--salvage", "saved.book");
  const server = await sandbox.startServer("saved.book");
  const indexes = [];
  for (const at of ["", "e4 c5", "e4 e5"]) indexes.push((await getStep(server, at)).review_index);
  assert.deepEqual(indexes, [1, 1, 0]);
});

test("a drill from a gap of a Black repertoire starts as Black", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--side", "black", "--line", "1.e4 c6");
  const server = await sandbox.startServer();
  const step = await server.getJson("drill-start", { "start-at": "d4", side: "white", "detect-side": 1 });
  assert.deepEqual([step.side, step.question], ["black", null]);
});

test("a read-only or Polyglot book is trained in memory, and its side is detected", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--side", "black", "--line", "1.e4 c6 2.d4 d5");
  sandbox.runOrThrow("export", "my.book", "my.bin");
  for (const [name, ...options] of [["my.bin"], ["my.book", "--read-only"]]) {
    const bytes = readFileSync(sandbox.getPath(name));
    const server = await sandbox.startServer(name, ...options);
    await sendAnswer(server, "e4", "c6");
    const step = await server.getJson("drill-start", { side: "white", "detect-side": 1 });
    assert.deepEqual(
      [step.side, step.location.moves, step.summary.unseen, step.unsaved_reason],
      ["black", ["e4", "c6", "d4"], 1, "the book is read-only"],
    );
    assert.ok(bytes.equals(readFileSync(sandbox.getPath(name))));
  }
});

test("invalid parameters are rejected", async (t) => {
  const server = await createRepertoire(t).startServer();
  for (const query of [{ kind: "all" }, { plies: 0 }, { side: "red" }, { "start-at": "e5" }, { at: "e5" }])
    assert.equal((await server.get("drill-step", { kind: "learn", ...query })).status, 400);
  for (const query of [{ move: "e4" }, { move: "e5", "review-index": 0 }])
    assert.equal((await server.post("drill-answer", query)).status, 400);
});

const skip = !existsSync(kLondonPath) && "the external data has no London repertoire";

// python-chess counts 983 positions with a qualifying White move after at most 30 plies.
test("the drill has every question of the London repertoire", { skip }, async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", kLondonPath, "--side", "white");
  const server = await sandbox.startServer("my.book", "--read-only");
  let step = await server.getJson("drill-start", { plies: 30 });
  assert.equal(step.summary.questions, 983);
  if (!process.env.BOOK_EXHAUSTIVE) return;
  const keys = new Set();
  while (step.kind !== "practice") {
    const at = step.location.moves.join(" ");
    const { key, moves } = await server.getJson("position", { at });
    keys.add(key);
    await sendAnswer(server, at, moves[0].san, step.review_index);
    step = await getStep(server, `${at} ${moves[0].san}`, { plies: 30, kind: step.kind });
    if (!step.question) step = await server.getJson("drill-start", { plies: 30 });
  }
  assert.equal(keys.size, 983);
});
