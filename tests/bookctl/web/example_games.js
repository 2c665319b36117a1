// Four games whose tags differ in everything that a filter tests.

import { writeFileSync } from "node:fs";

export const kMarkupName = "<img src=x onerror=window.executed=1><u>";

const kTagNames = ["White", "WhiteElo", "Black", "BlackElo", "Date", "Result", "TimeControl", "Termination"];
// prettier-ignore
const kGames = [
  ["Player, A", 2700, "Player, B", 2600, "2021.05.01", "1-0", "180+2", "normal", "e4 e5 Nf3 Nc6 Bb5"],
  ["Player, B", 2600, kMarkupName, 2000, "2023.01.02", "1/2-1/2", "5400+30", "normal", "e4 c5 Nf3 d6"],
  ["Player, C", 2200, "Player, A", 2700, "2023.06.??", "0-1", "600+5", "time forfeit", "d4 Nf6 c4 e6 Nc3 Bb4 e3"],
  ["Player, A", 2500, "Player, C", 2300, "2019.03.03", "1-0", "180+2", "normal", "c4 e6 d4 Nf6 Nf3 d5"],
];

export const kExamplePgn = kGames
  .map((game) => {
    const tags = kTagNames.map((name, index) => `[${name} "${game[index]}"]\n`).join("");
    return `[Event "${kMarkupName}"]\n${tags}\n${game.at(-1)} ${game[kTagNames.indexOf("Result")]}\n\n`;
  })
  .join("");

/** Imports the example games into `book` in `sandbox`, and stores them. */
export function importExampleGames(sandbox, book = "my.book", ...options) {
  writeFileSync(sandbox.getPath("games.pgn"), kExamplePgn);
  sandbox.runOrThrow("import", book, "games.pgn", "--store-games", ...options);
  return sandbox;
}
