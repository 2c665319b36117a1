import assert from "node:assert/strict";
import {
  chmodSync,
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { connect } from "node:net";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertRejected, Sandbox, getSourcePath } from "./sandbox.js";

const getSanMoves = (view) => view.moves.map((move) => move.san);
const setRating = (server, move, rating, headers) =>
  server.postEdit("set", { move }, JSON.stringify({ rating }), headers);

test("prints its URL first, serves the static assets and listens only on 127.0.0.1", async (t) => {
  const server = await new Sandbox(t).createExampleBook().startServer();
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  for (const name of ["index.html", "move_input.js", "theme.css", "pieces.svg"]) {
    const response = await server.send(name === "index.html" ? "/" : `/${name}`);
    assert.equal(response.text, readFileSync(getSourcePath(`bookctl/web/client/${name}`), "utf8"));
    assert.match(response.headers["content-security-policy"], /default-src 'self'.*frame-ancestors 'none'/);
  }
  if (process.platform !== "linux") return;
  const port = Number(server.port).toString(16).toUpperCase().padStart(4, "0");
  const listeners = readFileSync("/proc/net/tcp", "utf8").match(
    new RegExp(`\\w+(?=:${port} 0+:0000 0A)`, "g"),
  );
  assert.deepEqual(listeners, ["0100007F"]);
});

test("a missing book or a port in use exits with an error message", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const missing = sandbox.run("serve", "absent.book");
  assert.deepEqual([missing.status, missing.stdout], [3, ""]);
  assert.match(missing.stderr, /absent\.book/);
  const portInUse = sandbox.run("serve", "my.book", "--port", (await sandbox.startServer()).port);
  assert.deepEqual([portInUse.status, portInUse.stdout], [3, ""]);
  assert.match(portInUse.stderr, /cannot listen on port \d+: Address already in use/);
});

test("the table, the counts, the lines and the download match the commands' output", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("import", "my.book", getSourcePath("samples/games.pgn"));
  const server = await sandbox.startServer();
  const runJson = (...args) => JSON.parse(sandbox.runOrThrow(...args, "my.book", "--mode", "wide", "--json"));
  for (const at of ["", "e4", "d4 Nf6 c4"]) {
    const view = await server.getJson("position", { at, mode: "wide" });
    assert.deepEqual(view.moves, runJson("show", "--at", at).moves);
    const counts = runJson("show", "--at", at, "--counts").moves.map((move) => [move.uci, move.positions]);
    assert.deepEqual(await server.getJson("counts", { at }), Object.fromEntries(counts));
  }
  const { nodes } = runJson("tree", "--plies", "7", "--min-chance", "0.5%");
  assert.deepEqual(await server.getJson("lines", { mode: "wide" }), nodes);
  sandbox.runOrThrow("export", "my.book", "my.bin", "--mode", "wide");
  assert.deepEqual(
    (await server.get("polyglot", { mode: "wide" })).bytes,
    readFileSync(sandbox.getPath("my.bin")),
  );
});

test("changes from the command line are visible immediately, even if the file is replaced", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--line", "1.e4 e5");
  const server = await sandbox.startServer();
  assert.deepEqual(await server.getJson("counts"), { e2e4: 1 });
  rmSync(sandbox.getPath("my.book"));
  sandbox.runOrThrow("add", "my.book", "--line", "1.d4 d5 2.c4");
  assert.deepEqual(await server.getJson("counts"), { d2d4: 2 });
  sandbox.runOrThrow("add", "my.book", "--line", "1.d4 d5 2.c4 e6");
  assert.deepEqual(await server.getJson("counts"), { d2d4: 3 });
  sandbox.runOrThrow("set", "my.book", "Nf3=4");
  assert.deepEqual(getSanMoves(await server.getJson("position")), ["d4", "Nf3"]);
});

test("a Polyglot book is served read-only, as the only or a lower layer, and is reloaded when it changes", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  sandbox.runOrThrow("export", "my.book", "my.bin");
  const standalone = await sandbox.startServer("my.bin");
  assert.deepEqual(getSanMoves(await standalone.getJson("position", { at: "e4" })), ["c5"]);
  assertRejected(await setRating(standalone, "e4", "1"), 403, /read-only/);
  sandbox.runOrThrow("set", "my.book", "--at", "e4", "e5=5");
  sandbox.runOrThrow("export", "my.book", "my.bin");
  assert.deepEqual(getSanMoves(await standalone.getJson("position", { at: "e4" })), ["c5", "e5"]);

  sandbox.runOrThrow("set", "top.book", "e4=7");
  const layered = await sandbox.startServer("top.book", "--under", "my.bin");
  const views = await Promise.all([1, 2, 3, 4].map(() => layered.getJson("position", { at: "e4" })));
  for (const view of views) assert.deepEqual([getSanMoves(view), view.moves[0].layer], [["c5", "e5"], 1]);
});

test("a request with a non-local Host or Origin can neither read nor change the book", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const server = await sandbox.startServer();
  const crossOriginHeaders = [
    { Host: "example.test" },
    { Host: `example.test:${server.port}`, Origin: `http://example.test:${server.port}` },
    { Host: `localhost.example.test:${server.port}` },
    { Host: `localhost:${server.port}@example.test` },
    { Origin: "http://example.test" },
    { Origin: "http://127.0.0.1:1" },
    { Origin: "null" },
    { "Sec-Fetch-Site": "cross-site" },
    { "Sec-Fetch-Site": "same-site" },
  ];
  for (const headers of crossOriginHeaders) {
    assertRejected(await server.send("/api/position", { headers }), 403, /Host|cross-site/);
    assertRejected(await server.postEdit("undo", {}, "", headers), 403, /Host|cross-site/);
  }
  assertRejected(await server.get("undo"), 405, /requires POST/);
  assert.deepEqual(sandbox.getMoveFields("e4 c5"), { Nf3: 7, Nc3: 6, c3: 5 });

  const sameOriginHeaders = { Host: `localhost:${server.port}`, Origin: `http://localhost:${server.port}` };
  assert.equal((await setRating(server, "e4", "1", sameOriginHeaders)).status, 200);
  assert.equal((await server.send("/", { headers: { "Sec-Fetch-Site": "cross-site" } })).status, 200);
});

test("the body of a rejected request is not parsed as another request", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const server = await sandbox.startServer();
  const { revisions } = await server.getJson("position");
  const head = `POST /${server.secret}/api/undo?revision=${revisions.history} HTTP/1.1\r\nHost: 127.0.0.1:${server.port}\r\n`;
  const body = `${head}Content-Length: 0\r\n\r\n`;
  const socket = connect(server.port, "127.0.0.1");
  socket.write(`${head}Origin: http://example.test\r\nContent-Length: ${body.length}\r\n\r\n`);
  socket.once("data", () => socket.write(body)).on("error", () => socket.destroy());
  await new Promise((resolve) => socket.on("close", resolve));
  assert.deepEqual(sandbox.getMoveFields("e4 c5"), { Nf3: 7, Nc3: 6, c3: 5 });
});

test("--read-only forbids every edit", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const before = readFileSync(sandbox.getPath("my.book"));
  const server = await sandbox.startServer("my.book", "--read-only");
  for (const name of ["set", "add-line", "add-file", "remove", "undo", "redo"])
    assertRejected(await server.post(name, { at: "e4", move: "c5" }, '{"rating":"1"}'), 403, /read-only/);
  assert.equal((await server.getJson("position")).book.read_only, true);
  assert.deepEqual(readFileSync(sandbox.getPath("my.book")), before);
});

test("a malformed or oversized request gets an error message and changes nothing", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const log = sandbox.runOrThrow("log", "my.book");
  const server = await sandbox.startServer();
  assertRejected(await server.get("position", { at: "e4 e4" }), 400, /e4 is illegal/);
  assertRejected(await server.get("position", { fen: "8/8" }), 400, /FEN/);
  assertRejected(await server.get("position", { mode: "wild" }), 400, /is not a mode/);
  assertRejected(await server.get("position", { at: "e4 ".repeat(4000) }), 414, /too long/);
  assertRejected(await server.send("/../my.book"), 404, /not found/);
  assertRejected(await server.send("/", { method: "DELETE" }), 405, /only GET and POST/);
  assertRejected(await server.send("/", { method: "SEARCH" }), 400, /malformed/);
  assertRejected(await setRating(server, "e4", "9"), 400, /7\.5/);
  assertRejected(await setRating(server, "e5", "1"), 400, /illegal/);
  assertRejected(await setRating(server, "e4", [1]), 400, /must be a string/);
  assertRejected(await server.post("set", { move: "e4" }, "{"), 400, /not a JSON object/);
  assertRejected(await server.post("set", { move: "e4" }, "{}"), 400, /rating, a comment/);
  assertRejected(await server.post("set", { move: "e4" }, " ".repeat(70_000)), 400, /longer than 64 KB/);
  assertRejected(await server.postEdit("remove", { move: "h4" }), 400, /does not contain/);
  assertRejected(await server.postEdit("add-line", { at: "e4 c5" }), 409, /already contains/);
  assertRejected(await server.postEdit("add-file", { name: "a.pgn" }, "Dear diary"), 400, /no usable game/);
  assertRejected(await server.postEdit("add-file", { side: "red" }, "1.e4"), 400, /white, black/);
  assertRejected(
    await server.postEdit("add-file", {}, Buffer.alloc((32 << 20) + 1)),
    413,
    /larger than 32 MB/,
  );
  assertRejected(
    await server.postEdit("undo", {}, "", { "Content-Encoding": "gzip" }),
    415,
    /Content-Encoding/,
  );
  assert.equal(sandbox.runOrThrow("log", "my.book"), log);
});

test("an upload may be compressed, its errors carry its name, and a dry run changes nothing", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const server = await sandbox.startServer();
  const file = gzipSync("1.e4 c5 2.d3! d5 3.Kd3 *");
  const preview = JSON.parse(
    (await server.postEdit("add-file", { name: "d3.pgn.gz", "dry-run": 1 }, file)).text,
  );
  assert.equal(preview.new_moves, 2);
  assert.match(preview.first_errors[0], /^d3\.pgn\.gz:1: 3\.Kd3 is illegal/);
  assert.equal(sandbox.getMoveFields("e4 c5").d3, undefined);
  assertRejected(
    await server.postEdit("add-file", { name: "truncated.gz" }, file.subarray(0, 20)),
    400,
    /^truncated\.gz/,
  );
  await server.postEdit("add-file", { name: "d3.pgn.gz" }, file);
  assert.equal(sandbox.getMoveFields("e4 c5").d3, 7);
});

test("a command-line import cannot be undone, and an empty download explains why no move qualifies", async (t) => {
  const sandbox = new Sandbox(t);
  writeFileSync(sandbox.getPath("one.pgn"), "1.e4 e5 1-0");
  sandbox.runOrThrow("import", "my.book", "one.pgn");
  const server = await sandbox.startServer();
  assert.equal((await server.getJson("position")).book.undo, null);
  assertRejected(await server.postEdit("undo"), 409, /import cannot be undone/);
  assertRejected(await server.get("polyglot"), 409, /needs a rating of 3/);
});

test("a move's rating history follows the learned games, and restarts when the base is set", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  for (const result of ["0-1", "0-1", "1/2-1/2", "0-1", "0-1", "1-0"])
    sandbox.learnGame("e4 c5 Nc3", "white", result);
  sandbox.learnGame("d4 d5", "white", "1-0");
  const server = await sandbox.startServer();
  const getHistory = async (at) =>
    (await server.getJson("ratings", { at })).map(({ san, after }) => `${san}=${after}`).join(" ");
  assert.equal(await getHistory(""), "e4=6 e4=5 e4=5 e4=4 e4=4 e4=5 d4=7.5");
  assert.equal(await getHistory("e4 c5"), "Nc3=5 Nc3=4 Nc3=4 Nc3=3 Nc3=3 Nc3=4");
  assert.equal(await getHistory("e4"), "");
  sandbox.runOrThrow("set", "my.book", "e4=4");
  sandbox.learnGame("e4 c5", "white", "0-1");
  assert.equal(await getHistory(""), "d4=7.5 e4=3");
});

test("the learner's results are grouped by opening and side", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const names = ["eco\tname\tpgn", "B20\tSicilian\t1. e4 c5", "B23\tSicilian: Closed\t1. e4 c5 2. Nc3"];
  writeFileSync(sandbox.getPath("names.tsv"), names.join("\n"));
  sandbox.runOrThrow("names", "my.book", "names.tsv");
  sandbox.learnGame("e4 c5 Nc3", "white", "1-0");
  sandbox.learnGame("e4 c5 Nf3", "white", "1/2-1/2");
  sandbox.learnGame("e4 c5 Nf3", "black", "1-0");
  sandbox.learnGame("d4 d5 c4", "white", "1-0");
  const openings = await (await sandbox.startServer()).getJson("openings");
  assert.deepEqual(
    openings.map(({ name, side, wins, draws, losses, location }) => [
      name,
      side,
      wins,
      draws,
      losses,
      location.moves,
    ]),
    [
      ["Sicilian", "white", 1, 1, 0, ["e4", "c5"]],
      ["1.d4 d5", "white", 1, 0, 0, ["d4", "d5"]],
      ["Sicilian", "black", 0, 0, 1, ["e4", "c5"]],
    ],
  );
});

test("the blunders are those that check reported", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const server = await sandbox.startServer();
  assert.deepEqual(await server.getJson("blunders"), { checked: false, total: 0, blunders: [] });
  const reported = sandbox.checkFoolsMate();
  const formatBlunders = (blunders) => blunders.map(({ line, san }) => `${line} ${san}`);
  assert.ok(formatBlunders(reported).includes("1.f3 e5 g4"));
  assert.deepEqual(formatBlunders((await server.getJson("blunders")).blunders), formatBlunders(reported));
});

test("a position reports which moves of its line are in the book, and the moves that return to it", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--line", "1.d4! Nf6! 2.c4! e6! 3.Nc3!");
  const server = await sandbox.startServer();
  const view = await server.getJson("position", { at: "d4 e6 c4" });
  assert.deepEqual(
    view.line.map((move) => move.in_book),
    [true, false, false],
  );
  assert.deepEqual(view.transposing_moves, [{ san: "Nf6", uci: "g8f6" }]);
  assert.deepEqual((await server.getJson("position")).transposing_moves, []);
});

test("add-line adds only the missing moves to the top layer, and logs them", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "lower.book", "--line", "1.e4! c5!");
  sandbox.runOrThrow("set", "my.book", "e4=7");
  const server = await sandbox.startServer("my.book", "--under", "lower.book");
  const response = await server.postEdit("add-line", { at: "e4 c5 c3 d5" });
  assert.equal(JSON.parse(response.text).summary, "Added 2.c3 d5");
  assert.equal((await server.getJson("position")).book.undo, "serve: add 2.c3 d5 after 1.e4 c5");
  assert.deepEqual(Object.keys(sandbox.getMoveFields("e4 c5 c3")), ["d5"]);
});

test("uploads and downloads do not need a temporary directory", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  sandbox.serverEnvironment.TMPDIR = sandbox.getPath("absent");
  const server = await sandbox.startServer();
  assert.equal(
    (await server.postEdit("add-file", { name: "d3.pgn.gz" }, gzipSync("1.e4 c5 2.d3! *"))).status,
    200,
  );
  assert.equal(sandbox.getMoveFields("e4 c5").d3, 7);
  sandbox.runOrThrow("export", "my.book", "my.bin");
  assert.deepEqual((await server.get("polyglot")).bytes, readFileSync(sandbox.getPath("my.bin")));
});

test("a request without the secret can neither read nor change the book", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const server = await sandbox.startServer();
  const { secret } = server;
  const { revisions } = await server.getJson("position");
  const otherSecret = secret.slice(0, -1) + (secret.endsWith("0") ? "1" : "0");
  for (const prefix of ["", `/${otherSecret}`, `/${secret.slice(0, -1)}`, `/${secret}0`]) {
    for (const path of ["/", "/main.js", "/api/position", "/api/polyglot"]) {
      const response = await server.send(path, { prefix });
      assertRejected(response, 403, /open the URL that `bookctl serve` printed/);
      assert.ok(!JSON.stringify(response.headers).includes(secret) && !response.text.includes(secret));
    }
    const undo = await server.send(`/api/undo?revision=${revisions.history}`, { prefix, method: "POST" });
    assertRejected(undo, 403, /secret/);
  }
  assert.deepEqual(sandbox.getMoveFields("e4 c5"), { Nf3: 7, Nc3: 6, c3: 5 });
  const { headers } = await server.send("/");
  assert.deepEqual([headers["set-cookie"], headers["referrer-policy"]], [undefined, "same-origin"]);
  assert.equal((await server.send("")).headers.location, `/${secret}/`);
});

test("the secret is private and stable, and is replaced if it is exposed or malformed", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const servers = await Promise.all([1, 2, 3, 4].map(() => sandbox.startServer()));
  assert.equal(new Set(servers.map(({ secret }) => secret)).size, 1);
  const getMode = (name) => statSync(sandbox.getPath(`state/bookctl/${name}`)).mode & 0o777;
  assert.deepEqual(["", "web-secret", "open.html"].map(getMode), [0o700, 0o600, 0o600]);

  const secretPath = sandbox.getPath("state/bookctl/web-secret");
  const secrets = new Set([servers[0].secret]);
  for (const damage of [() => chmodSync(secretPath, 0o644), () => writeFileSync(secretPath, "")]) {
    damage();
    const server = await sandbox.startServer();
    await server.getJson("position");
    await server.stop();
    assert.match(server.stderrText, /earlier bookmarks no longer work/);
    assert.deepEqual(
      [readFileSync(secretPath, "utf8"), getMode("web-secret")],
      [`${server.secret}\n`, 0o600],
    );
    secrets.add(server.secret);
  }
  assert.equal(secrets.size, 3);
});

test("without a writable state directory, the server uses a temporary secret", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  writeFileSync(sandbox.getPath("state"), "");
  const server = await sandbox.startServer();
  assert.equal((await server.get("position")).status, 200);
  assert.equal((await server.send("/api/position", { prefix: "" })).status, 403);
  await server.stop();
  assert.match(server.stderrText, /cannot write .*valid only until the server stops/);
});

test("an edit is rejected if it conflicts with a later change, and only then", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  sandbox.runOrThrow("undo", "my.book");
  const server = await sandbox.startServer();
  const { revisions } = await server.getJson("position");
  const lineRevision = (await server.getJson("position", { at: "d4 d5" })).revisions.line;
  const setMove = (move, edit) =>
    server.post("set", { move, revision: revisions.moves[move] }, JSON.stringify(edit));
  sandbox.learnGame("c4", "white", "0-1");
  sandbox.runOrThrow("remove", "my.book", "b4");
  assert.equal((await setMove("b2b3", { comment: "First" })).status, 200);
  sandbox.runOrThrow("set", "my.book", "d4=ban");

  const before = readFileSync(sandbox.getPath("my.book"));
  assertRejected(await setMove("d2d4", { rating: "5" }), 409, /1\.d4 .* base rating is now ban/);
  assertRejected(await setMove("c2c4", { rating: "5" }), 409, /0 won, 0 drawn and 1 lost/);
  assertRejected(await setMove("b2b3", { comment: "Second" }), 409, /comment is now .First/);
  assertRejected(await setMove("b2b4", { comment: "Text" }), 409, /it was removed/);
  assertRejected(await server.post("add-line", { at: "d4 d5", revision: lineRevision }), 409, /1\.d4 d5/);
  const latestChange = /latest change is now ".*d4=ban"/;
  assertRejected(
    await server.post("remove", { move: "e4", revision: revisions.moves.e2e4 }),
    409,
    latestChange,
  );
  for (const name of ["undo", "redo", "add-file"])
    assertRejected(await server.post(name, { revision: revisions.history }, "1.a3 *"), 409, latestChange);
  for (const name of ["set", "add-line", "add-file", "remove", "undo", "redo"]) {
    assertRejected(await server.post(name, { at: "a3", move: "e5" }, '{"rating":"1"}'), 400, /revision/);
  }
  assert.deepEqual(readFileSync(sandbox.getPath("my.book")), before);

  assert.equal((await setMove("e2e4", { rating: "5" })).status, 200);
  assert.equal((await setMove("d2d4", { comment: "Text" })).status, 200);
  assert.equal((await setMove("b2b3", { rating: "1" })).status, 200);
});

test("of simultaneous requests with one revision, exactly one is applied", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  sandbox.runOrThrow("undo", "my.book");
  sandbox.runOrThrow("set", "my.book", "a3=1");
  const server = await sandbox.startServer();
  for (const name of ["undo", "redo"]) {
    const revision = (await server.getJson("position")).revisions.history;
    const responses = await Promise.all([1, 2, 3, 4].map(() => server.post(name, { revision })));
    assert.deepEqual(responses.map(({ status }) => status).sort(), [200, 409, 409, 409]);
    assert.deepEqual(sandbox.getMoveFields("e4"), { c5: 7 });
    assert.equal(sandbox.getMoveFields("").a3, name === "undo" ? undefined : 1);
  }
  assertRejected(await server.postEdit("redo"), 409, /nothing to redo/);
});

test("the caches and revisions follow a file that is replaced with the same timestamp", async (t) => {
  for (const replaceFile of [renameSync, copyFileSync]) {
    const sandbox = new Sandbox(t);
    for (const [name, line] of [
      ["my", "1.e4! e5! 2.Nf3!"],
      ["new", "1.d4! d5! 2.c4!"],
    ]) {
      sandbox.runOrThrow("add", `${name}.book`, "--line", line);
      sandbox.runOrThrow("export", `${name}.book`, `${name}.bin`);
      for (const extension of ["book", "bin"])
        utimesSync(sandbox.getPath(`${name}.${extension}`), 1000, 1000);
    }
    for (const extension of ["bin", "book"]) {
      const path = sandbox.getPath(`my.${extension}`);
      const server = await sandbox.startServer(path);
      const revision = (await server.getJson("position")).revisions.history;
      assert.deepEqual(await server.getJson("counts"), { e2e4: 2 });
      replaceFile(sandbox.getPath(`new.${extension}`), path);
      utimesSync(path, 1000, 1000);
      assert.deepEqual(await server.getJson("counts"), { d2d4: 2 });
      if (extension === "bin") continue;
      assertRejected(await server.post("undo", { revision }), 409, /1\.d4!/);

      renameSync(path, sandbox.getPath("moved.book"));
      assert.match((await server.post("undo", { revision })).text, /my\.book/);
      assert.throws(() => statSync(path), { code: "ENOENT" });
      renameSync(sandbox.getPath("moved.book"), path);
      assert.equal((await setRating(server, "d4", "1")).status, 200);
      assert.deepEqual(sandbox.getMoveFields(""), { d4: 1 });
    }
  }
});

test("an edit that would hide a lower layer's moves requires confirmation", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  renameSync(sandbox.getPath("my.book"), sandbox.getPath("lower.book"));
  sandbox.runOrThrow("set", "my.book", "--at", "h3", "e5=7");
  const server = await sandbox.startServer("my.book", "--under", "lower.book");
  const getVisibleMoves = async () => getSanMoves(await server.getJson("position", { at: "e4 c5" }));
  for (const [name, query, body, message, remainingMove] of [
    ["set", { at: "e4 c5", move: "c3" }, '{"rating":"4"}', /moves Nf3, Nc3 after 1\.e4 c5\./, "c3"],
    ["add-line", { at: "e4 c5 d3" }, "", /moves Nf3, Nc3, c3 after 1\.e4 c5\./, "d3"],
    [
      "add-file",
      {},
      "1.e4! c5! 2.d3! *",
      /in the starting position, and its moves in 1 other position/,
      "d3",
    ],
  ]) {
    assertRejected(await server.postEdit(name, query, body), 428, message);
    assert.deepEqual(await getVisibleMoves(), ["Nf3", "Nc3", "c3"]);
    assert.equal((await server.postEdit(name, { ...query, "hide-lower": "yes" }, body)).status, 200);
    assert.deepEqual(await getVisibleMoves(), [remainingMove]);
    await server.postEdit("undo");
  }
  for (const edit of [{ rating: "ban" }, { rating: "unban" }, { rating: "0" }, { comment: "Text" }]) {
    assert.equal(
      (await server.postEdit("set", { at: "e4 c5", move: "c3" }, JSON.stringify(edit))).status,
      200,
    );
    assert.deepEqual(await getVisibleMoves(), ["Nf3", "Nc3", "c3"]);
  }
  // Those edits left a placeholder for 1...c5 in the top layer.
  const rateOtherMove = await server.postEdit("set", { at: "e4", move: "e6" }, '{"rating":"4"}');
  assertRejected(rateOtherMove, 428, /move c5 after 1\.e4\./);
});
