// Types of the drill's responses. Each `due_in` is in seconds, and not positive if the question is due.

/** @import {LineLocation, Side} from "./types.js" */

/**
 * @typedef {{location: LineLocation, first_ply: number, reviews: number, mistakes: number, due_in: number}} WeakLine
 */

/**
 * @typedef {object} TrainingSummary
 * @property {number} questions
 * @property {number} due
 * @property {number} unseen
 * @property {boolean} truncated Whether only the most probable positions of a large book are included.
 * @property {number | null} next_due_in
 * @property {WeakLine[]} weak_lines
 */

/**
 * @typedef {object} TrainingStep
 * @property {Side} side
 * @property {"review" | "learn" | "practice"} kind
 * @property {LineLocation} location
 * @property {"due" | "unseen" | "scheduled" | null} question Null after the last question.
 * @property {boolean} free_play There is no question, but the game against the model continues.
 * @property {string | null} termination The rule that ends the game in this position.
 * @property {number} review_index To be sent with the answer, so that the server counts only one.
 * @property {TrainingSummary} summary
 * @property {string} unsaved_reason Empty if the reviews are written to the book.
 */

/**
 * @typedef {object} AnswerResult
 * @property {"correct" | "revealed" | "missing" | "banned" | "not_qualifying"} outcome
 * @property {string[]} answers
 * @property {boolean} counted
 * @property {number} due_in
 */

export {};
