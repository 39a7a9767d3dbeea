title: clawqa built-in scenarios

pack:
  version: 1
  agent:
    identityMarkdown: |-
      # QA agent

      You are the agent of a throw-away OpenClaw Gateway under test.
      Do what each message asks, with the tools you have, and answer briefly.
      When a tool fails, say so: never report work that you did not do.
  kickoffTask: |-
    QA mission: show that this Gateway behaves as its users expect.

    A repository is in your workspace at `./repo/`. Read its source and docs before you act on it.
    Testers will write to you in DMs, rooms and threads. They may ask you to set a reminder,
    recall a fact, hand work to a subagent, or build a small game called Lobster Invaders.
    Close with a report of what worked, what failed, what was blocked and what needs a follow-up.

packs:
  # The broadcast comes last, since no reset takes its second agent away.
  whatsapp: ["whatsapp-[^b]*", whatsapp-broadcast-group-fanout]
  baseline:
    - dm-chat-baseline
    - channel-chat-baseline
    - thread-follow-up
    - message-action-lifecycle
    - gateway-restart-resume
    - cron-callback
    - model-switch
    - repo-reading
    - docs-reading
    - lobster-invaders-build
    - reply-arrives-whole
    - overlapping-messages
    - prompt-files
    - second-person-dm
    - stranger-dm
    - chosen-silence
    - command-approval
    # These two come last, since no reset undoes what they leave.
    - subagent-handoff
    - memory-recall
  provider-faults:
    - provider-rate-limit
    - provider-server-error
    - provider-cut-stream
  channel-contract:
    - channel-canary
    - channel-mention-gating
    - channel-allowlist-block
    - channel-top-level-reply
    - channel-thread-reply
    - channel-native-command
    - channel-restart-resume
