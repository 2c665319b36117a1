// A temporary directory with real books and server processes, all removed when the test ends.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const getSourcePath = (relativePath) =>
  fileURLToPath(new URL(`../../../${relativePath}`, import.meta.url));
const bookctlPath = process.env.BOOKCTL ?? getSourcePath("build/bin/bookctl");

export function assertRejected(response, status, messagePattern) {
  assert.match(response.text, messagePattern);
  assert.equal(response.status, status);
}

class Server {
  stderrText = "";

  constructor(child) {
    this.child = child;
    child.stderr.on("data", (text) => (this.stderrText += text));
  }

  async readUrl() {
    for await (const line of createInterface(this.child.stdout)) {
      this.url = line;
      this.port = new URL(line).port;
      this.secret = new URL(line).pathname.split("/")[1];
      return this;
    }
    throw new Error(`the server printed no URL: ${this.stderrText}`);
  }

  async stop() {
    this.child.kill();
    await once(this.child, "close");
  }

  /** Sends a request. Unlike `fetch`, it can set any header. */
  async send(path, { method = "GET", headers = {}, body, prefix = `/${this.secret}` } = {}) {
    const clientRequest = request({
      host: "127.0.0.1",
      port: this.port,
      path: prefix + path,
      method,
      headers,
      agent: false,
    });
    const [response] = await once(clientRequest.end(body), "response");
    const chunks = [];
    for await (const chunk of response) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    return { status: response.statusCode, headers: response.headers, bytes, text: String(bytes) };
  }

  get(name, query = {}) {
    return this.send(`/api/${name}?${new URLSearchParams(query)}`);
  }

  async getJson(name, query) {
    return JSON.parse((await this.get(name, query)).text);
  }

  post(name, query = {}, body = "", headers = {}) {
    return this.send(`/api/${name}?${new URLSearchParams(query)}`, {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream", ...headers },
      body,
    });
  }

  /** Posts an edit with the current revision. */
  async postEdit(name, query = {}, body, headers) {
    const { revisions, legal_moves: legalMoves } = await this.getJson("position", { at: query.at ?? "" });
    const uci = legalMoves.find(({ san }) => san === query.move)?.uci;
    const revision = revisions.moves[uci] ?? (name === "add-line" ? revisions.line : revisions.history);
    return this.post(name, { revision, ...query }, body, headers);
  }
}

export class Sandbox {
  directory = mkdtempSync(join(tmpdir(), "bookctl-test-"));
  serverEnvironment = { ...process.env, XDG_STATE_HOME: this.getPath("state") };
  #servers = [];

  constructor(test) {
    test.after(() => {
      for (const server of this.#servers) server.kill();
      rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  getPath(name) {
    return join(this.directory, name);
  }

  run(...args) {
    return spawnSync(bookctlPath, args, {
      cwd: this.directory,
      env: this.serverEnvironment,
      encoding: "utf8",
      timeout: 60_000,
    });
  }

  /** Runs bookctl and returns its stdout. Throws unless the exit status is 0. */
  runOrThrow(...args) {
    return execFileSync(bookctlPath, args, { cwd: this.directory, encoding: "utf8", stdio: "pipe" });
  }

  /** Returns `field` of each move that `show` lists in my.book after the line `at`, keyed by SAN. */
  getMoveFields(at, field = "base") {
    const { moves } = JSON.parse(this.run("show", "my.book", "--at", at, "--json").stdout);
    return Object.fromEntries(moves.map((move) => [move.san, move[field]]));
  }

  /** Creates my.book with a subset of the manual's worked example. */
  createExampleBook() {
    this.runOrThrow("set", "my.book", "e4=7", "d4=7", "c4=6", "Nf3=5", "b3=3", "f4=3", "b4=2");
    this.runOrThrow("set", "my.book", "--at", "e4", "c5=7");
    this.runOrThrow("set", "my.book", "--at", "e4 c5", "Nf3=7", "Nc3=6", "c3=5");
    return this;
  }

  learnGame(line, side, result) {
    this.runOrThrow("learn", "my.book", "--line", line, "--side", side, "--result", result);
  }

  /** Stores evaluations that make 2.g4 after 1.f3 e5 a blunder, and returns the blunders that `check` reports. */
  checkFoolsMate() {
    this.runOrThrow("add", "my.book", "--line", "1.f3! e5 2.g4 Qh4#");
    const engine = ["--engine", "stockfish", "--nodes", "2000"];
    return JSON.parse(this.run("check", "my.book", ...engine, "--json").stdout).blunders;
  }

  async startServer(book = "my.book", ...options) {
    const portOptions = options.includes("--port") ? [] : ["--port", "0"];
    const server = spawn(bookctlPath, ["serve", book, ...portOptions, ...options], {
      cwd: this.directory,
      env: this.serverEnvironment,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#servers.push(server);
    return new Server(server).readUrl();
  }
}
