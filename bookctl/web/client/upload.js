// Receives a file by drop or file picker, and lets the user choose between importing it and adding its annotations.

/** @import {EditSender} from "./edit_sender.js" */
/** @import {Explorer} from "./explorer.js" */
import { getElement, setChildren } from "./dom.js";
import { guessRepertoireSide } from "./repertoire_side.js";
import { showToast } from "./toast.js";
import { UploadImport } from "./upload_import.js";
import { UploadPreview } from "./upload_preview.js";

const kSampleByteCount = 1 << 16;
const kBookNamePattern = /\.(book|bin|abk|ctg)(\.(gz|zst|bz2|xz))?$/i;
const kCompressedNamePattern = /\.(gz|zst|bz2|xz|zip|7z|tar|tgz)$/i;

/**
 * Returns the start of `file`. A directory cannot be read; its upload reports that.
 * @param {File} file
 */
const readSample = (file) =>
  file
    .slice(0, kSampleByteCount)
    .text()
    .catch(() => "");

/**
 * Returns the likely content of `file`. For games and annotations it is only the default of the user's choice.
 * @param {File} file
 * @param {string} sample
 * @returns {"book" | "games" | "annotations"}
 */
function guessContent(file, sample) {
  if (kBookNamePattern.test(file.name) || sample.startsWith("SQLite format 3")) return "book";
  if (kCompressedNamePattern.test(file.name)) return "games";
  const countMatches = (/** @type {RegExp} */ pattern) => sample.match(pattern)?.length ?? 0;
  const finishedCount = countMatches(/\[Result\s+"[01]/g);
  const annotationCount = countMatches(/\[Result\s+"\*|\(\s*\d+\./g);
  return finishedCount > annotationCount ? "games" : "annotations";
}

/**
 * @param {Explorer} explorer
 * @param {EditSender} editSender
 */
export function mountUpload(explorer, editSender) {
  const dialog = getElement("preview", HTMLDialogElement);
  const choices = getElement("upload-choices", HTMLFieldSetElement);
  const asGames = getElement("upload-as-games", HTMLInputElement);
  const asAnnotations = getElement("upload-as-annotations", HTMLInputElement);
  const uploadImport = new UploadImport(explorer, editSender);
  const uploadPreview = new UploadPreview(editSender);

  /** @param {File} file */
  async function openDialog(file) {
    const sample = await readSample(file);
    const content = guessContent(file, sample);
    if (uploadImport.isRunning) return;
    setChildren(getElement("preview-title", HTMLElement), `Add ${file.name}?`);
    choices.hidden = content === "book";
    (content === "annotations" ? asAnnotations : asGames).checked = true;
    const showChoice = () => {
      getElement("upload-import", HTMLElement).hidden = !asGames.checked;
      getElement("upload-preview", HTMLElement).hidden = asGames.checked;
      if (asGames.checked) uploadImport.setFile(file, content === "book");
      else uploadPreview.setFile(file, guessRepertoireSide(sample));
    };
    choices.onchange = showChoice;
    showChoice();
    if (!dialog.open) dialog.showModal();
  }

  const fileInput = getElement("file", HTMLInputElement);
  for (const id of ["choose-file", "welcome-choose-file"])
    getElement(id, HTMLElement).onclick = () => fileInput.click();
  fileInput.onchange = () => {
    if (fileInput.files?.length) openDialog(fileInput.files[0]);
    fileInput.value = "";
  };

  const dropZone = getElement("drop-zone", HTMLElement);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropZone.hidden = explorer.view?.book.read_only ?? true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) dropZone.hidden = true;
  });
  addEventListener("drop", (event) => {
    dropZone.hidden = true;
    const files = event.dataTransfer?.files;
    if (!files?.length) return;
    event.preventDefault();
    if (explorer.view?.book.read_only) showToast("The book is served read-only.", true);
    else if (files.length > 1) showToast("Drop one file at a time, or a zip archive of them.", true);
    else openDialog(files[0]);
  });
}
