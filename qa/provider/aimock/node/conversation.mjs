// Reduces a Gateway's request to what people said, so that a fixture matches in every run.

/**
 * @typedef {{role: string, content?: string | {text?: string}[] | null}} Message
 * @typedef {{model?: string, messages?: Message[], tools?: unknown[]}} Request AIMock's form of any protocol.
 * @typedef {{recap: string, recapAnswer: string, contextOpening: string, contextBegin: string, contextEnd: string, retry: string,
 *   timestamp: string, sender: string}} Wording
 */

/** @param {Message | undefined} message */
export function textOf(message) {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
}

/** @param {string} text */
export const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export class Reader {
  /** @param {Wording} wording */
  constructor(wording) {
    this.wording = wording;
    this.additions = [
      new RegExp(`^${escaped(wording.contextOpening)}[^]*`, "m"),
      new RegExp(`${escaped(wording.contextBegin)}[^]*?${escaped(wording.contextEnd)}`, "g"),
      new RegExp(`^${wording.timestamp}`, "gm"),
      new RegExp(`^${wording.sender}`, "gm"),
      new RegExp(`^(${wording.retry})[^]*`, "m"),
    ];
  }

  /** @param {Request} request */
  isRecap(request) {
    return textOf(request.messages?.[0]).startsWith(this.wording.recap);
  }

  /**
   * Drops what the Gateway added. Its own user messages would hide both the prompt and a tool's result from AIMock.
   * @param {Request} request
   * @returns {Request}
   */
  plain(request) {
    if (!request.messages) return request;
    // A recap quotes the conversation, and would use up the scenario's fixtures.
    if (this.isRecap(request)) return { ...request, messages: request.messages.slice(0, 1) };
    const messages = request.messages.flatMap((message) => {
      const sent = textOf(message);
      if (message.role !== "user" || sent === "") return [message];
      const said = this.additions.reduce((text, addition) => text.replace(addition, ""), sent).trim();
      return said === "" ? [] : [{ ...message, content: said }];
    });
    return { ...request, messages };
  }

  /**
   * The current turn: its prompt, its number, and its tools' results.
   * @param {Request} request
   */
  turn(request) {
    const messages = this.plain(request).messages ?? [];
    const at = messages.findLastIndex((message) => message.role === "user");
    return {
      prompt: textOf(messages[at]),
      number: messages.filter((message) => message.role === "user").length,
      results: messages.slice(at + 1).filter((message) => message.role === "tool").map(textOf),
    };
  }
}
