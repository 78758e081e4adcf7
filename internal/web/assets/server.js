// Asks regionsim serve for runs.

/** @import {Answer, Question, Source} from "#types" */

/** The server has been started anew since it gave out this page, and may offer other sources. */
export class Restarted extends Error {}

export class Server {
  /** @param {string} edition that of the server that gave out this page */
  constructor(edition) {
    this.edition = edition;
  }

  /** A server makes no run in advance, and needs none. */
  isPrepared() {
    return false;
  }

  /**
   * @param {Source} source
   * @param {Question} question
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  async ask({ name }, question, signal) {
    const body = JSON.stringify({ source: name, ...question });
    const response = await fetch("run", { method: "POST", body, signal }).catch(() => {
      throw new Error("The server does not answer. Is regionsim serve still running?");
    });
    const edition = response.headers.get("Regionsim-Edition") ?? this.edition;
    if (edition !== this.edition) throw new Restarted("The server has been restarted.");
    return response.ok ? response.json() : { problem: await response.text() };
  }
}
