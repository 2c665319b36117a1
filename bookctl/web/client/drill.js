/** @import {Board} from "./board.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {DrillState} from "./trainer_panel.js" */
/** @import {AnswerResult, TrainingStep} from "./trainer_types.js" */
/** @import {LineLocation, Side, View} from "./types.js" */
import { getJson, postRequest } from "./api.js";
import { getElement } from "./dom.js";
import { kStartLocation, startsWithLocation } from "./explorer.js";
import { getErrorMessage } from "./toast.js";
import { DueBadge } from "./trainer_badge.js";
import { renderPanel } from "./trainer_panel.js";
import { renderProgress } from "./trainer_progress.js";
import { makeQuery } from "./url_state.js";

const kReplyDelayMs = 400;
const kSessionKey = "drill";

/** @typedef {{kind: TrainingStep["kind"], location: LineLocation}} ResumePoint */

/**
 * @typedef {object} SavedDrill The state that survives a reload.
 * @property {LineLocation} startLocation
 * @property {Side} side
 * @property {boolean} isPractice
 * @property {boolean} usesModel
 * @property {DrillState["score"]} score
 * @property {boolean} isQuestionScored
 * @property {ResumePoint | null} resumePoint
 */

/** @returns {SavedDrill | null} The drill that was active if this page is a reload. */
function loadSavedDrill() {
  const [navigation] = performance.getEntriesByType("navigation");
  const isReload = navigation instanceof PerformanceNavigationTiming && navigation.type === "reload";
  return isReload ? JSON.parse(sessionStorage.getItem(kSessionKey) ?? "null") : null;
}

/** @returns {DrillState} */
const makeInitialState = () => ({
  phase: "loading",
  step: null,
  attempt: null,
  failure: null,
  isPending: false,
  hasLeftBook: false,
  score: { correctCount: 0, questionCount: 0, lineCount: 0 },
});

/** Presents the questions that the server chooses, and sends it the user's answers. */
export class Drill {
  isActive = false;
  #state = makeInitialState();
  #startLocation = kStartLocation;
  /** @type {Side} */
  #side = "white";
  /** The mode and policy of the latest view. */
  #selectionKey = "";
  /** Incremented by each request and by stopping, so that a superseded response is discarded. */
  #requestCount = 0;
  #isQuestionScored = false;
  /** @type {ResumePoint | null} Null between lines. */
  #resumePoint = null;
  /** Is restored with the first view. */
  #savedDrill = loadSavedDrill();
  #explorer;
  #board;
  #badge = new DueBadge();
  #depthSelect = getElement("drill-depth", HTMLSelectElement);
  #practiceCheckbox = getElement("drill-practice", HTMLInputElement);
  #modelCheckbox = getElement("drill-model", HTMLInputElement);

  /**
   * @param {Explorer} explorer
   * @param {Board} board
   */
  constructor(explorer, board) {
    this.#explorer = explorer;
    this.#board = board;
    getElement("drill-toggle", HTMLElement).onclick = getElement("drill-stop", HTMLElement).onclick = () =>
      this.isActive ? this.#stop() : this.#start();
    getElement("drill-next", HTMLElement).onclick = () => this.#skipLine();
    getElement("drill-hint", HTMLElement).onclick = () => this.submitMove("");
    getElement("drill-resume", HTMLElement).onclick = () => this.#resume();
    for (const side of /** @type {const} */ (["white", "black"])) {
      getElement(`drill-${side}`, HTMLInputElement).onchange = () => {
        this.#side = side;
        this.#startLine();
      };
    }
    this.#practiceCheckbox.onchange = this.#modelCheckbox.onchange = () => this.#startLine();
    this.#depthSelect.value = localStorage.getItem("drill-depth") ?? "";
    this.#depthSelect.onchange = () => {
      localStorage.setItem("drill-depth", this.#depthSelect.value);
      this.#startLine();
    };
    // The explorer's own listener then loads the position of the history entry.
    addEventListener("popstate", () => this.isActive && this.#setActive(false));
    addEventListener("pagehide", () => this.#save());
    addEventListener("focus", () => this.isActive || this.#updateBadge());
    explorer.subscribe((view) => this.#handleView(view));
  }

  /** @param {string} san A legal move in the displayed position, or an empty string for the solution. */
  async submitMove(san) {
    const { view, query } = this.#explorer;
    const { phase, step, score, isPending } = this.#state;
    if (!view || !step || phase !== "asking" || this.#isDisplaced() || isPending) return;
    if (step.free_play) {
      this.#state.attempt = null;
      return this.#playMove(step, san);
    }
    await this.#send(
      () => postRequest("drill-answer", { ...query, move: san, "review-index": String(step.review_index) }),
      async (/** @type {AnswerResult} */ result) => {
        const isCorrect = result.outcome === "correct";
        if (!this.#isQuestionScored) {
          ++score.questionCount;
          if (isCorrect) ++score.correctCount;
        }
        this.#isQuestionScored = true;
        this.#state.attempt = { view, san, result };
        if (isCorrect) await this.#playMove(step, san);
      },
    );
  }

  /**
   * Shows the user's move, and requests the reply.
   * @param {TrainingStep} step
   * @param {string} san
   */
  async #playMove(step, san) {
    this.#state.phase = "replying";
    const location = { fen: step.location.fen, moves: [...step.location.moves, san] };
    this.#continueLine(step.kind, location, kReplyDelayMs);
    await this.#explorer.startFrom(location);
  }

  get #usesModel() {
    return this.#modelCheckbox.checked && Boolean(this.#explorer.view?.predictions);
  }

  /** The parameters that select the set of questions. */
  get #scopeQuery() {
    const { fen, moves } = this.#startLocation;
    return {
      ...this.#explorer.selection,
      "start-fen": fen,
      "start-at": moves.join(" "),
      side: this.#side,
      plies: this.#depthSelect.value,
      model: this.#usesModel ? "1" : "",
    };
  }

  #start() {
    this.#state = makeInitialState();
    this.#startLocation = this.#explorer.view?.location ?? kStartLocation;
    this.#side = this.#badge.getDueSide(this.#board.bottom);
    getElement("drill-progress", HTMLElement).replaceChildren();
    // The whole drill is one history entry, so Back returns to the position at which it started.
    history.pushState(history.state, "");
    this.#setActive(true);
    this.#startLine({ "detect-side": "1" });
  }

  #save() {
    if (this.#savedDrill) return;
    /** @type {SavedDrill} */
    const savedDrill = {
      startLocation: this.#startLocation,
      side: this.#side,
      isPractice: this.#practiceCheckbox.checked,
      usesModel: this.#usesModel,
      score: this.#state.score,
      isQuestionScored: this.#isQuestionScored && this.#state.phase === "asking",
      resumePoint: this.#resumePoint,
    };
    sessionStorage.setItem(kSessionKey, JSON.stringify(this.isActive ? savedDrill : null));
  }

  /** @param {SavedDrill} savedDrill */
  async #restore({ startLocation, side, isPractice, usesModel, score, isQuestionScored, resumePoint }) {
    this.#savedDrill = null;
    this.#startLocation = startLocation;
    this.#side = side;
    this.#practiceCheckbox.checked = isPractice;
    this.#modelCheckbox.checked = usesModel;
    this.#state.score = score;
    this.#setActive(true);
    this.#board.setOrientation(side);
    if (!resumePoint) return this.#startLine();
    await this.#continueLine(resumePoint.kind, resumePoint.location);
    this.#isQuestionScored = isQuestionScored;
  }

  #stop() {
    this.#setActive(false);
    this.#explorer.refresh();
  }

  /** @param {boolean} isActive */
  #setActive(isActive) {
    this.isActive = this.#explorer.isLocked = isActive;
    ++this.#requestCount;
    document.body.classList.toggle("drilling", isActive);
    getElement("drill-toggle", HTMLElement).setAttribute("aria-pressed", String(isActive));
    this.#board.setArrowsVisible(!isActive);
    if (isActive) scrollTo(0, 0);
    else this.#updateBadge();
  }

  #updateBadge() {
    this.#badge.update({ ...this.#explorer.selection, plies: this.#depthSelect.value });
  }

  /** @param {import("./api.js").Query} parameters */
  #startLine(parameters = {}) {
    Object.assign(this.#state, { phase: "loading", attempt: null, hasLeftBook: false });
    this.#resumePoint = null;
    const practice = this.#practiceCheckbox.checked || this.#usesModel ? "1" : "";
    this.#send(
      () => getJson("drill-start", { ...this.#scopeQuery, practice, ...parameters }),
      (step) => {
        this.#side = step.side;
        this.#board.setOrientation(step.side);
        return this.#showStep(step);
      },
    );
  }

  #skipLine() {
    const { phase, step } = this.#state;
    const isSkipping = step && phase === "asking";
    this.#startLine(isSkipping ? { ...makeQuery(step.location, this.#explorer.selection), skip: "1" } : {});
  }

  /**
   * @param {TrainingStep["kind"]} kind
   * @param {LineLocation} location
   */
  #continueLine(kind, location, delayMs = 0) {
    const query = { ...this.#scopeQuery, ...makeQuery(location, this.#explorer.selection), kind };
    const delay = new Promise((resolve) => setTimeout(resolve, delayMs));
    this.#resumePoint = { kind, location };
    return this.#send(
      async () => (await Promise.all([getJson("drill-step", query), delay]))[0],
      (step) => this.#showStep(step),
    );
  }

  /** @param {TrainingStep} step */
  async #showStep(step) {
    const requestId = this.#requestCount;
    await this.#explorer.startFrom(step.location);
    if (requestId !== this.#requestCount) return;
    const isAsking = Boolean(step.question) || step.free_play;
    Object.assign(this.#state, { step, phase: isAsking ? "asking" : "finished" });
    this.#state.hasLeftBook ||= step.free_play;
    this.#resumePoint = isAsking ? { kind: step.kind, location: step.location } : null;
    this.#isQuestionScored = false;
    renderProgress(step, (location) => {
      Object.assign(this.#state, { phase: "loading", attempt: null, hasLeftBook: false });
      this.#continueLine("review", location);
      scrollTo(0, 0);
    });
    if (isAsking || !(this.#state.attempt || this.#state.hasLeftBook)) return;
    ++this.#state.score.lineCount;
    getElement("drill-next", HTMLElement).focus({ preventScroll: true });
  }

  #resume() {
    const { failure, step } = this.#state;
    if (failure) failure.retry();
    else if (step) this.#explorer.startFrom(step.location);
  }

  /**
   * Runs a request, which supersedes the pending one. If it fails, the panel offers to repeat it.
   * @template T
   * @param {() => Promise<T>} load
   * @param {(data: T) => Promise<void>} onLoad
   */
  async #send(load, onLoad) {
    const requestId = ++this.#requestCount;
    Object.assign(this.#state, { failure: null, isPending: true });
    this.#render();
    try {
      const data = await load();
      if (requestId === this.#requestCount) await onLoad(data);
    } catch (error) {
      if (requestId === this.#requestCount)
        this.#state.failure = { message: getErrorMessage(error), retry: () => this.#send(load, onLoad) };
    }
    if (requestId === this.#requestCount) this.#state.isPending = false;
    this.#render();
  }

  /** @param {View} view */
  #handleView({ mode, policy, predictions }) {
    getElement("drill-model-option", HTMLElement).hidden = !predictions;
    const selectionKey = `${mode} ${policy}`;
    const hasNewSelection = selectionKey !== this.#selectionKey;
    this.#selectionKey = selectionKey;
    if (this.#savedDrill) this.#restore(this.#savedDrill);
    else if (!hasNewSelection) this.#render();
    else if (this.isActive) this.#startLine();
    else this.#updateBadge();
  }

  /** Returns whether the board shows another position than the latest step. */
  #isDisplaced() {
    const [shown, asked] = [this.#explorer.view?.location, this.#state.step?.location];
    return !shown || !asked || shown.moves.length !== asked.moves.length || !startsWithLocation(shown, asked);
  }

  #render() {
    if (!this.isActive) return;
    const { phase, attempt } = this.#state;
    const isDisplaced = this.#isDisplaced();
    this.#board.setArrowsVisible(
      phase === "asking" && !isDisplaced && attempt?.result.outcome === "revealed",
    );
    renderPanel(this.#state, isDisplaced);
  }
}
