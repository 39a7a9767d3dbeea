// @ts-check
// Shows an answer as it grows: its first words as a message, and the rest as edits of that.
import { callBus, send } from "./bus.js";

/** @import { Account } from "./account.js" */
/** @import { Outbound } from "./bus.js" */

export class Preview {
  /** @type {{ id: string, text: string } | undefined} */
  #shown;
  #ended = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #account;

  /** @param {Account} account */
  constructor(account) {
    this.#account = account;
  }

  /** @param {Outbound} partial */
  update(partial) {
    return this.#inTurn(async () => {
      if (!this.#ended && partial.text.trim()) await this.#show(partial);
    });
  }

  /**
   * Posts a reply in the preview's place, and returns its id. An edit can change only the text, so a reply with more is sent anew.
   * @param {Outbound} reply
   * @param {boolean} isFinal
   */
  replace(reply, isFinal) {
    this.#ended ||= isFinal;
    return this.#inTurn(async () => {
      if (isFinal && !reply.isError && !reply.attachments?.length && !reply.toolCalls?.length) {
        const id = await this.#show(reply);
        this.#shown = undefined;
        return id;
      }
      await this.#remove();
      return send(this.#account, reply);
    });
  }

  /** Takes back what no reply has replaced. */
  end() {
    this.#ended = true;
    return this.#inTurn(() => this.#remove());
  }

  /**
   * The Gateway reports partial texts without waiting for the last.
   * @template T
   * @param {() => Promise<T>} change
   */
  #inTurn(change) {
    const done = this.#queue.then(change);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Outbound} message */
  async #show(message) {
    const { text } = message;
    if (this.#shown && this.#shown.text !== text) await callBus(this.#account, "action", { name: "edit", args: { messageId: this.#shown.id, text } });
    this.#shown = { id: this.#shown?.id ?? (await send(this.#account, message)), text };
    return this.#shown.id;
  }

  async #remove() {
    if (this.#shown) await callBus(this.#account, "action", { name: "delete", args: { messageId: this.#shown.id } });
    this.#shown = undefined;
  }
}
