import { Board } from "./board.js";
import { mountChartTabs } from "./chart_tabs.js";
import { mountChess960Dialog } from "./chess960_dialog.js";
import { getElement } from "./dom.js";
import { Drill } from "./drill.js";
import { EditSender } from "./edit_sender.js";
import { Explorer } from "./explorer.js";
import { mountFilterForm } from "./filter_form.js";
import { GameViewer } from "./game_viewer.js";
import { mountHeading } from "./heading.js";
import { HistoryButton } from "./history_button.js";
import { mountKeyboardShortcuts } from "./keyboard_shortcuts.js";
import { mountMoveInput } from "./move_input.js";
import { mountMoveList } from "./move_list.js";
import { MoveTable } from "./move_table.js";
import { suppressRepeatedActivation } from "./repeated_activation.js";
import { mountTheme } from "./theme.js";
import { mountToolbar } from "./toolbar.js";
import { mountUpload } from "./upload.js";

/**
 * @param {string} san A move that the user made on the board or typed.
 * @returns {Promise<unknown>}
 */
async function playMove(san) {
  if (drill.isActive) return drill.submitMove(san);
  const isNew = (await explorer.playMove(san)) && explorer.view?.line.at(-1)?.in_book === false;
  if (!isNew || !getElement("auto-add", HTMLInputElement).checked) return;
  const { at } = explorer.query;
  await editSender.waitUntilIdle();
  if (at === explorer.query.at && !drill.isActive) await editSender.addLine();
}

const explorer = new Explorer();
const editSender = new EditSender(explorer);
const board = new Board(getElement("board", HTMLElement), (move) => playMove(move.san));
explorer.subscribe((view) => board.setView(view));
getElement("flip", HTMLElement).onclick = () => board.flip();
const drill = new Drill(explorer, board);

suppressRepeatedActivation();
mountTheme();
mountToolbar(explorer);
mountMoveList(explorer);
mountMoveInput(explorer, playMove);
mountChess960Dialog(explorer);
const gameViewer = new GameViewer(explorer);
mountHeading(explorer, editSender, () => gameViewer.isInGame);
mountFilterForm(explorer);
mountKeyboardShortcuts(
  new MoveTable(explorer, editSender, (uci) => board.highlightMove(uci)),
  new HistoryButton("undo", explorer, editSender),
  new HistoryButton("redo", explorer, editSender),
);
mountChartTabs(explorer, gameViewer);
mountUpload(explorer, editSender);
explorer.start();
