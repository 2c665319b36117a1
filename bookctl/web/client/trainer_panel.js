// The drill's prompt, feedback and buttons.

/** @import {AnswerResult, TrainingStep} from "./trainer_types.js" */
/** @import {View} from "./types.js" */
import { createHtml, getElement, setChildren } from "./dom.js";
import { formatCount, formatMoves } from "./format.js";
import { formatDueTime } from "./trainer_progress.js";

/**
 * @typedef {object} Attempt
 * @property {View} view The position of the question.
 * @property {string} san Empty if the user asked for the solution.
 * @property {AnswerResult} result
 */

/**
 * @typedef {object} DrillState
 * @property {"loading" | "asking" | "replying" | "finished"} phase
 * @property {TrainingStep | null} step
 * @property {Attempt | null} attempt The latest one in the current line.
 * @property {{message: string, retry: () => unknown} | null} failure Of the latest request.
 * @property {boolean} isPending Whether a request is in flight.
 * @property {boolean} hasLeftBook Whether the current line has left the book against the model.
 * @property {{correctCount: number, questionCount: number, lineCount: number}} score
 */

const kQuestionLabels = { due: "Review", unseen: "New position", scheduled: "Practice" };
const kMistakeReasons = {
  missing: "is not in the book",
  banned: "is banned",
  not_qualifying: "is not played in this mode",
};

/**
 * @param {DrillState} state
 * @param {boolean} isDisplaced
 * @returns {[text: string, className?: string]}
 */
function getStatus({ phase, step, attempt, failure, hasLeftBook }, isDisplaced) {
  if (failure) return [failure.message, "bad failure"];
  if (phase === "loading") return ["Loading…", "muted"];
  if (phase === "replying") return step?.free_play ? ["The model moves", "muted"] : ["Correct", "good"];
  if (phase === "finished") {
    if (step?.termination && hasLeftBook) return [`Game over: ${step.termination}`];
    if (attempt || hasLeftBook) return ["End of the line", "good"];
    return [`In this mode the book has no move for ${step?.side === "white" ? "White" : "Black"} from here`];
  }
  if (isDisplaced) return ["The drill is at another position", "muted"];
  if (!attempt || attempt.result.outcome === "correct") return ["Your move"];
  const { outcome, answers } = attempt.result;
  if (outcome === "revealed") return [`The book plays ${answers.join(", ")}`];
  return [`${attempt.san} ${kMistakeReasons[outcome]}. Try again.`, "bad"];
}

/** @param {Attempt} attempt A correct one. */
function describeAnswer({ view, san, result }) {
  const alternatives = result.answers.filter((answer) => answer !== san);
  const details = [
    `due again ${formatDueTime(result.due_in)}`,
    alternatives.length > 0 && `also in the book: ${alternatives.join(", ")}`,
  ];
  return [
    createHtml("b", { class: "good" }, `✓ ${formatMoves([san], view.first_ply + view.line.length)}`),
    ...details.map((detail) => detail && ` · ${detail}`),
  ];
}

/** @param {Attempt} attempt */
function getComment({ view, san, result }) {
  return view.moves.find((move) => move.san === (san || result.answers[0]))?.comment;
}

/**
 * @param {DrillState} state
 * @param {boolean} isDisplaced Whether the board shows another position than the question's.
 */
export function renderPanel(state, isDisplaced) {
  const { phase, step, attempt, failure, score } = state;
  const isAsking = phase === "asking" && !isDisplaced;
  const [text, className = ""] = getStatus(state, isDisplaced);
  const status = getElement("drill-status", HTMLElement);
  status.className = `status ${className}`;
  getElement("drill", HTMLElement).classList.toggle("pending", state.isPending);
  // A screen reader announces each assignment.
  if (status.textContent !== text) status.textContent = text;
  setChildren(
    getElement("drill-kind", HTMLElement),
    isAsking && (step?.question ? kQuestionLabels[step.question] : "Out of book: play any move"),
  );
  setChildren(
    getElement("drill-feedback", HTMLElement),
    ...(attempt?.result.outcome === "correct" ? describeAnswer(attempt) : []),
  );
  setChildren(getElement("drill-comment", HTMLElement), attempt && getComment(attempt));
  setChildren(
    getElement("drill-score", HTMLElement),
    score.questionCount > 0 &&
      `${score.correctCount} of ${score.questionCount} correct on the first try · ${formatCount(score.lineCount, "line")} finished`,
  );

  const resumeButton = getElement("drill-resume", HTMLButtonElement);
  resumeButton.hidden = !failure && !(phase === "asking" && isDisplaced);
  resumeButton.textContent = failure ? "Retry" : "Resume";
  const hintButton = getElement("drill-hint", HTMLButtonElement);
  hintButton.hidden = !resumeButton.hidden;
  hintButton.disabled = !isAsking || !step?.question;
  getElement("drill-next", HTMLElement).classList.toggle("primary", phase === "finished");
  if (step) getElement(`drill-${step.side}`, HTMLInputElement).checked = true;
}
