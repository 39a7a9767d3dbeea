// @ts-check
// The account's life: it polls the bus and tells it how far each message has got.
import { setTimeout as sleep } from "node:timers/promises";
import { CHANNEL } from "./account.js";
import { callBus, send } from "./bus.js";
import { admit } from "./inbound.js";
import { ingressOf } from "./sdk.js";
import { conversationTarget } from "./target.js";
import { runTurn } from "./turn.js";

/** @import { ChannelGatewayContext } from "./sdk.js" */
/** @import { Account } from "./account.js" */
/** @import { Message } from "./bus.js" */

const RETRY_DELAY_MS = 500;

// The same across a restart of the channel, whose turns go on, and new in a new process, where they are lost.
const PROCESS = `${process.pid}@${performance.timeOrigin}`;

/** @param {ChannelGatewayContext<Account>} context */
export async function startAccount(context) {
  const { account, abortSignal } = context;
  /** @param {Partial<ReturnType<typeof context.getStatus>>} change */
  const setStatus = (change) => context.setStatus({ ...context.getStatus(), ...change });
  let after = 0;
  let connected = false;
  let queue = Promise.resolve();
  while (!abortSignal.aborted) {
    try {
      // The first poll returns at once, so that the account is ready as soon as the bus is known to answer.
      const timeoutMs = connected ? account.pollTimeoutMs : 0;
      /** @type {{ deliveries: { seq: number, message: Message, overlap: boolean }[] }} */
      const { deliveries } = await callBus(account, "receive", { process: PROCESS, account: account.accountId, after, timeoutMs }, abortSignal);
      connected = true;
      setStatus({ running: true, connected, lifecycle: "ready", lastError: null, lastTransportActivityAt: Date.now() });
      for (const { seq, message, overlap } of deliveries) {
        after = seq;
        // Messages go one at a time, but a command such as /stop must be able to reach a turn in flight.
        if (message.nativeCommand || overlap) void handle(context, message);
        else queue = queue.then(() => handle(context, message));
      }
    } catch (error) {
      if (abortSignal.aborted) break;
      connected = false;
      setStatus({ connected, lifecycle: "recovering", lastError: String(error) });
      await sleep(RETRY_DELAY_MS);
    }
  }
  setStatus({ running: false, connected: false, lifecycle: "stopped" });
}

/**
 * An engine error in this plugin's own code means that the Gateway's SDK is not what the plugin was written for.
 * @param {unknown} error
 */
function isOwnFault(error) {
  if (!(error instanceof TypeError || error instanceof ReferenceError)) return false;
  return error.stack?.split("\n").find((line) => /^\s+at /.test(line))?.includes(`/${CHANNEL}/`);
}

/**
 * Resolves once the next message may start, and never rejects.
 * @param {ChannelGatewayContext<Account>} context
 * @param {Message} message
 */
async function handle(context, message) {
  const { account, abortSignal, log } = context;
  /** @param {unknown} error */
  const report = (error) => log?.error(`message ${message.id}: ${error instanceof Error ? error.stack : error}`);
  const turn = { process: PROCESS, messageId: message.id };
  // What a stopping account leaves untaken, the bus offers to the next one.
  if (abortSignal.aborted || !(await callBus(account, "take", turn).catch(report))?.taken) return;
  let settled = Promise.resolve();
  try {
    const admission = await admit(ingressOf(context), account.accountId, message);
    if ("refusal" in admission) {
      log?.info(`ignored message ${message.id}: ${admission.refusal}`);
      if (admission.reply) await send(account, { to: conversationTarget(message.conversation), text: admission.reply });
    } else {
      ({ settled } = await runTurn(account, message, admission));
    }
  } catch (error) {
    report(error);
    if (isOwnFault(error)) await callBus(account, "fault", { error: String(error) }).catch(report);
    // A fault must not look like a bot that chose to stay silent.
    const text = `⚠️ Something went wrong while the Gateway handled this message: ${error}`;
    const to = conversationTarget(message.conversation);
    await send(account, { to, threadId: message.threadId, replyToId: message.id, text, isError: true }).catch(report);
  }
  void settled.then(() => callBus(account, "finish", turn)).catch(report);
}
