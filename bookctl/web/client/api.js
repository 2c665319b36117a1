// HTTP API client. A failed request throws an Error with a user-facing message.

/** @typedef {Record<string, string>} Query */

export const kConflictStatus = 409;
export const kPreconditionRequiredStatus = 428;

export class HttpError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Omits parameters whose value is empty.
 * @param {Query} query
 */
export function formatQueryString(query) {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return text && `?${text}`;
}

/**
 * @param {string} endpoint
 * @param {Query} query
 * @param {RequestInit} [options]
 */
export async function sendRequest(endpoint, query, options) {
  const response = await fetch(`api/${endpoint}${formatQueryString(query)}`, options).catch(() => {
    throw new Error("The server is not responding. Is bookctl serve still running?");
  });
  if (!response.ok) throw new HttpError(response.status, (await response.text()).trim());
  return response;
}

/**
 * @param {string} endpoint
 * @param {Query} query
 */
export async function getJson(endpoint, query) {
  return (await sendRequest(endpoint, query)).json();
}

/**
 * @param {string} endpoint
 * @param {Query} query
 * @param {BodyInit} body
 */
export async function postRequest(endpoint, query, body = "") {
  const headers = { "Content-Type": "application/octet-stream" };
  return (await sendRequest(endpoint, query, { method: "POST", headers, body })).json();
}
