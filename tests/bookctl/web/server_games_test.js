// Tests the server's queries of stored games, its imports, and the creation of an empty book.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { importExampleGames, kExamplePgn } from "./example_games.js";
import { assertRejected, Sandbox } from "./sandbox.js";

const listBookFiles = (sandbox) =>
  readdirSync(sandbox.directory).filter((name) => name.startsWith("my.book"));

/** Starts to import the example games, and returns when the server has received their first `sentSize` bytes. */
async function startImport(server, sentSize) {
  const { revisions } = await server.getJson("position");
  const upload = request(`${server.url}api/import?revision=${revisions.history}`, {
    method: "POST",
    headers: { "Content-Type": "application/octet-stream", "Content-Length": kExamplePgn.length },
  });
  upload.write(kExamplePgn.slice(0, sentSize));
  while ((await server.getJson("import-progress"))?.done !== sentSize) await sleep(5);
  return upload;
}

test("the filtered table, lines, games, download and gaps match the commands' output", async (t) => {
  const sandbox = importExampleGames(new Sandbox(t));
  sandbox.runOrThrow("add", "repertoire.book", "--side", "black", "--line", "1.d4 Nf6");
  const server = await sandbox.startServer("my.book", "--mode", "wide");
  const repertoireServer = await sandbox.startServer("repertoire.book", "--against", "my.book");
  for (const filters of [
    {},
    { "min-elo": 2200, "max-elo": 2700, since: 2020, until: "2023-12", "min-length": 5, "max-length": 7 },
    { player: "Player, A", "time-control": "rapid,180+2", termination: "normal,time", variant: "standard" },
  ]) {
    const flags = Object.entries(filters).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const runJson = (...args) => JSON.parse(sandbox.runOrThrow(...args, ...flags, "--json"));
    const selection = ["my.book", "--mode", "wide"];
    assert.deepEqual((await server.getJson("position", filters)).moves, runJson("show", ...selection).moves);
    assert.deepEqual(
      await server.getJson("lines", filters),
      runJson("tree", ...selection, "--plies", "7", "--min-chance", "0.5%").nodes,
    );
    assert.deepEqual(
      (await server.getJson("games", { ...filters, sort: "date" })).games,
      runJson("games", "my.book", "--sort", "date").games,
    );
    sandbox.runOrThrow("export", ...selection, "my.bin", ...flags);
    assert.deepEqual((await server.get("polyglot", filters)).bytes, readFileSync(sandbox.getPath("my.bin")));
    const summarizeGaps = ({ coverage, gaps }) => [
      coverage,
      gaps.map(({ move, probability }) => [move, probability]),
    ];
    assert.deepEqual(
      summarizeGaps(await repertoireServer.getJson("gaps", filters)),
      summarizeGaps(runJson("coverage", "repertoire.book", "--side", "black", "--against", "my.book")),
    );
  }
  assertRejected(await server.get("position", { "min-elo": "high" }), 400, /min-elo must be an integer/);
  assertRejected(await server.get("games", { "time-control": "fast" }), 400, /one of bullet/);
  assertRejected(await server.get("games", { limit: 1e6 }), 400, /limit/);
  assertRejected(await server.get("game", { id: 99 }), 404, /99/);
  assertRejected(await repertoireServer.get("years"), 400, /store/);
  assert.equal(await server.getJson("gaps"), null);
});

test("the Chess960 start positions follow Scharnagl's numbering", async (t) => {
  const server = await new Sandbox(t).startServer("my.book", "--create");
  for (const [number, rank] of [
    [0, "bbqnnrkr"],
    [1, "bqnbnrkr"],
    [519, "rnbqknrb"],
    [534, "rnbkqbnr"],
    [959, "rkrnnqbb"],
  ])
    assert.equal((await server.getJson("chess960", { number })).fen.slice(0, 8), rank);
  assertRejected(await server.get("chess960", { number: 960 }), 400, /from 0 to 959/);
});

test("only --create starts an empty book, and it never replaces a file", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  assert.match(sandbox.run("serve", "typo.book").stderr, /typo\.book.*--create/);
  assert.match(
    sandbox.run("serve", "typo.book", "--create", "--against", "absent.book").stderr,
    /absent\.book/,
  );
  assert.match(sandbox.run("serve", "typo.bin", "--create").stderr, /not a writable book/);
  assert.ok(!existsSync(sandbox.getPath("typo.book")) && !existsSync(sandbox.getPath("typo.bin")));
  writeFileSync(sandbox.getPath("notes"), "Text");
  assert.equal(sandbox.run("serve", "notes", "--create").status, 3);
  assert.equal(readFileSync(sandbox.getPath("notes"), "utf8"), "Text");
  const countPositions = async (book) =>
    (await (await sandbox.startServer(book, "--create")).getJson("position")).book.positions;
  assert.deepEqual([await countPositions("new.book"), await countPositions("my.book")], [0, 3]);
});

test("an import of games or of a book can be undone and redone, and keeps the earlier history", async (t) => {
  const sandbox = importExampleGames(new Sandbox(t).createExampleBook(), "other.book");
  sandbox.runOrThrow("export", "other.book", "other.bin", "--mode", "wide");
  sandbox.learnGame("e4 c5 c3", "white", "0-1");
  const server = await sandbox.startServer();
  const getState = async () =>
    Promise.all(["", "e4", "e4 c5"].map(async (at) => (await server.getJson("position", { at })).moves));
  const before = await getState();
  for (const name of ["games.pgn", "other.book", "other.bin"]) {
    const response = await server.postEdit(
      "import",
      { name, "store-games": name === "games.pgn" ? "yes" : "" },
      readFileSync(sandbox.getPath(name)),
    );
    assert.equal(response.status, 200, response.text);
    assert.ok("e5" in sandbox.getMoveFields("e4"));
    assert.equal(sandbox.getMoveFields("e4 c5", "rating").c3, 4);
    const after = await getState();
    if (name !== "other.bin") assert.equal((await server.getJson("games")).total, 4);
    for (const [action, expected] of [
      ["undo", before],
      ["redo", after],
      ["undo", before],
    ]) {
      await server.postEdit(action);
      assert.deepEqual(await getState(), expected);
      sandbox.runOrThrow("verify", "my.book");
    }
    assert.equal((await server.getJson("position")).book.stores_games, false);
  }
  assert.match((await server.getJson("position")).book.undo, /^set .*c3=5/);
  assert.deepEqual(listBookFiles(sandbox), ["my.book"]);
});

test("an import has no size limit, and a Polyglot book gives an empty book its mode", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  sandbox.runOrThrow("export", "my.book", "my.bin");
  const server = await sandbox.startServer("new.book", "--create");
  await server.postEdit("import", { name: "my.bin" }, readFileSync(sandbox.getPath("my.bin")));
  assert.equal((await server.getJson("position")).mode, "polyglot");
  const paddedGames = `${kExamplePgn}${"\n".repeat(1 << 16)}`.repeat(513);
  const response = await server.postEdit("import", { name: "large.pgn" }, paddedGames);
  assert.equal(JSON.parse(response.text).summary, "4 games imported, 2,048 repeated");
});

test("a rejected, cancelled or interrupted import changes nothing and leaves no file", async (t) => {
  const sandbox = importExampleGames(new Sandbox(t));
  const before = readFileSync(sandbox.getPath("my.book"));
  const server = await sandbox.startServer();
  const postImport = (name, body, query = {}, headers = {}) =>
    server.postEdit("import", { name, ...query }, body, headers);
  assertRejected(await postImport("a.pgn", "Dear diary"), 400, /no usable game/);
  assertRejected(await postImport("a.bin", "Dear diary"), 400, /^a\.bin/);
  assertRejected(await postImport("a.book", before.subarray(0, 5000)), 400, /^a\.book/);
  assertRejected(await postImport("a.book", before), 400, /share 4 games/);
  assertRejected(await postImport("a.pgn", "1.a3 1-0", { revision: "stale" }), 409, /changed elsewhere/);
  assertRejected(
    await postImport("a.pgn", "1.a3 1-0", {}, { Origin: "http://example.test" }),
    403,
    /cross-site/,
  );
  const readOnly = await sandbox.startServer("my.book", "--read-only");
  assertRejected(await readOnly.postEdit("import", {}, "1.a3 1-0"), 403, /read-only/);
  sandbox.runOrThrow("set", "lower.book", "b3=7");
  const layered = await sandbox.startServer("my.book", "--under", "lower.book");
  assertRejected(await layered.postEdit("import", {}, "1.a3 1-0"), 428, /hides the lower/);

  const cancelled = await startImport(server, 100);
  assert.deepEqual(await server.getJson("import-progress"), {
    phase: "uploading",
    done: 100,
    total: kExamplePgn.length,
    games: 0,
  });
  assertRejected(await postImport("a.pgn", "1.a3 1-0"), 503, /another import/);
  await server.post("cancel-import");
  const [response] = await once(cancelled.end(kExamplePgn.slice(100)), "response");
  assert.match(String(await response.toArray()), /cancelled/);

  (await startImport(server, 400)).on("error", () => {}).destroy();
  while (await server.getJson("import-progress")) await sleep(5);
  assert.deepEqual(listBookFiles(sandbox), ["my.book"]);
  (await startImport(server, 100)).on("error", () => {});
  await server.stop();
  assert.deepEqual(listBookFiles(sandbox), ["my.book"]);
  assert.deepEqual(readFileSync(sandbox.getPath("my.book")), before);
});

test("a game's PGN is that of `games --pgn`, with one FEN tag", async (t) => {
  const sandbox = new Sandbox(t);
  const fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
  writeFileSync(sandbox.getPath("a.pgn"), `[SetUp "1"]\n[FEN "${fen}"]\n[Result "1-0"]\n\n1.e4 Ke7 1-0\n`);
  sandbox.runOrThrow("import", "my.book", "a.pgn", "--store-games");
  const server = await sandbox.startServer();
  const { games } = await server.getJson("games", { fen });
  const { pgn } = await server.getJson("game", { fen, id: games[0].id });
  assert.equal(pgn.match(/\[FEN /g).length, 1);
  assert.equal(pgn, sandbox.runOrThrow("games", "my.book", "--fen", fen, "--pgn"));
});
