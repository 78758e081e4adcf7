// The simulator's answer that something cannot run, as an error.

export class Refusal extends Error {
  /** @param {import("#types").Answer} answer */
  constructor({ problem, line, missing }) {
    const advice = `This scenario needs the file ${missing}. Choose that with Open…, or drop it on the page.`;
    super(missing ? advice : problem);
    this.line = line;
    this.missing = missing;
  }
}
