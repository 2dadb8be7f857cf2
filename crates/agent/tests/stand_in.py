#!/usr/bin/python3
"""Stands in for Claude Code 2.1, Codex 0.177 or an ACP agent, in the messages that the real ones send.

Its arguments choose the protocol. $SCRIPT is a JSON list of steps: ["run", COMMAND], ["write", PATH], ["say", TEXT],
which ends a turn, ["limit", RESET_SECONDS], ["refuse"], ["decline"], ["hang"] or ["crash"]. Each model request uses
10,100 tokens. Claude Code and Codex also take ["used", PERCENT, RESET_SECONDS], for their subscription's week.
The model `listed` has levels of effort.
Claude Code also takes ["credits"], after which usage credits pay, and ["old", MODEL], after which it refuses
`get_usage` and names that model, if one is given.
After ["streams"], it sends the first and last events of each response's stream.
It also takes ["begin"], a response that starts and never ends, and ["error", STATUS, TEXT].
Codex also takes ["high_demand"], its answer to any status 500.
It echoes what it is sent, in lines that are not JSON.
"""

import json
import os
import subprocess
import sys
import time

STEPS = json.loads(os.environ.get("SCRIPT", '[["say", "{\\"works\\": \\"yes\\"}"]]'))
TOKENS, USD = 10100, 0.01


def send(**message):
    print(json.dumps(message), flush=True)


def receive(wanted=lambda message: True):
    for line in sys.stdin:
        print("got", line, end="", flush=True)
        if wanted(message := json.loads(line)):
            return message
    sys.exit()


def shell(command):
    done = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return done.returncode == 0, done.stdout + done.stderr


class Claude:
    uses_credits = is_old = is_streaming = False
    model = "claude-opus"

    def credits(self):
        self.uses_credits = True

    def streams(self):
        self.is_streaming = True

    def old(self, model=None):
        self.is_old, self.model = True, model or self.model

    def wait_for(self, kind):
        while (message := receive())["type"] != kind:
            asked = message.get("request", {}).get("subtype")
            if asked == "interrupt":
                self.result("", subtype="error_during_execution", is_error=True)
                sys.exit()
            if asked == "get_usage":
                session = {"total_cost_usd": USD * self.requests, "model_usage": self.usage()}
                answer = {"subtype": "success", "response": {"session": session}}
                answer = {"subtype": "error", "error": "Unsupported"} if self.is_old else answer
                send(type="control_response", response={"request_id": message["request_id"], **answer})
        return message

    def prompt(self):
        self.wait_for("user")

    def used(self, percent, resets):
        windows = {"five_hour": {"utilization": 0.1, "resetsAt": resets - 1}}
        windows["seven_day"] = {"utilization": percent / 100, "resetsAt": resets}
        send(type="rate_limit_event", rate_limit_info={"status": "allowed", "unifiedWindows": windows})

    def usage(self):
        return {"claude-opus": {"inputTokens": 10000 * self.requests, "outputTokens": 100 * self.requests}}

    def assistant(self, block, model=None, **more):
        usage = {"input_tokens": 1000, "cache_read_input_tokens": 9000, "output_tokens": 1}
        message = {"id": f"m{self.requests}", "model": model or self.model, "content": [block], "usage": usage}
        if self.is_streaming:
            send(type="stream_event", event={"type": "message_start", "message": message})
        send(type="assistant", message=message, parent_tool_use_id=None, **more)
        if self.is_streaming:
            send(type="stream_event", event={"type": "message_delta", "usage": {"output_tokens": 100}})
        send(type="stream_event", event={"type": "message_stop"})
        if self.uses_credits:
            send(type="rate_limit_event", rate_limit_info={"status": "rejected", "isUsingOverage": True})

    def result(self, text, subtype="success", **more):
        cost, more["session_id"] = USD * self.requests, "s1"
        send(type="result", subtype=subtype, result=text, total_cost_usd=cost, modelUsage=self.usage(), **more)

    def use(self, tool, given, command):
        self.assistant({"type": "tool_use", "id": "t", "name": tool, "input": given})
        request = {"subtype": "can_use_tool", "tool_name": tool, "input": given, "tool_use_id": "t"}
        send(type="control_request", request_id="r", request=request)
        answer = self.wait_for("control_response")["response"]["response"]
        allowed = answer["behavior"] == "allow"
        ok, output = shell(answer["updatedInput"].get("command", command)) if allowed else (False, answer["message"])
        block = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": not ok}
        send(type="user", message={"role": "user", "content": [block]})

    def run(self, command):
        self.use("Bash", {"command": command}, None)

    def write(self, path):
        self.use("Write", {"file_path": path, "content": "x\n"}, f"echo x > {path}")

    def say(self, text):
        self.assistant({"type": "text", "text": text})
        self.result(text, is_error=False)

    def fail(self, status, error, text):
        self.assistant({"type": "text", "text": text}, model="<synthetic>", error=error)
        self.result(text, is_error=True, api_error_status=status)

    def limit(self, resets):
        send(type="rate_limit_event", rate_limit_info={"status": "rejected", "resetsAt": resets, "isUsingOverage": False})
        self.fail(429, "rate_limit", "You've hit your 5-hour limit · resets 1:58pm (UTC)")

    def refuse(self):
        self.fail(401, "authentication_failed", "Invalid API key · Fix external API key")

    def decline(self):
        self.result("API Error: Opus's safeguards flagged this message", is_error=True, stop_reason="refusal")

    def error(self, status, text):
        self.fail(status, "unknown", text)

    def begin(self):
        usage = {"input_tokens": 1000, "cache_read_input_tokens": 9000, "output_tokens": 1}
        message = {"id": "cut", "model": "claude-sonnet-5-5", "usage": usage}
        send(type="stream_event", event={"type": "message_start", "message": message})
        send(type="assistant", message={**message, "content": [{"type": "text", "text": "Begun."}]})
        self.wait_for("an interrupt")

    def hang(self):
        send(type="system", subtype="status", status="requesting")
        self.wait_for("an interrupt")


class Rpc:
    def serve(self, until):
        while True:
            request = receive(lambda message: "method" in message and "id" in message)
            if request["method"] == until:
                return request["id"]
            send(id=request["id"], result=self.answer(request["method"], request["params"]))

    def ask(self, method, **params):
        send(id=0, method=method, params=params)
        return receive(lambda message: "method" not in message)


class Codex(Rpc):
    def answer(self, method, params):
        if method == "model/list":
            levels = [{"reasoningEffort": level} for level in ("low", "medium", "high", "ultra")]
            return {"data": [{"model": "listed", "defaultReasoningEffort": "low", "supportedReasoningEfforts": levels}]}
        if method == "thread/resume":
            # It goes on counting from the totals of the earlier session, which here made two requests.
            self.requests = 2
        path = "/config/sessions/" + os.environ.get("THREAD_FILE", "1/th.jsonl")
        return {"thread": {"id": "th", "path": path}, "model": params.get("model") or "made-up"}

    def prompt(self):
        send(id=self.serve("turn/start"), result={"turn": {"id": "tu"}})

    def tell(self, method, **params):
        send(method=method, params={"threadId": "th", **params})

    def count(self):
        total = {"inputTokens": 10000 * self.requests, "cachedInputTokens": 0, "outputTokens": 100 * self.requests}
        self.tell("thread/tokenUsage/updated", tokenUsage={"total": total})

    def use(self, item, script, **asked):
        self.tell("item/started", item={**item, "id": "c", "status": "inProgress"})
        answer = self.ask(f"item/{item['type']}/requestApproval", threadId="th", turnId="tu", itemId="c", **asked)
        ok, output = shell(script) if answer["result"]["decision"] == "accept" else (None, None)
        status = {True: "completed", False: "failed", None: "declined"}[ok]
        self.tell("item/completed", item={**item, "id": "c", "status": status, "aggregatedOutput": output})
        self.count()

    def run(self, command):
        wrapped = "/bin/bash -c '" + command.replace("'", "'\"'\"'") + "'"
        self.use({"type": "commandExecution", "command": wrapped}, command, command=wrapped)

    def write(self, path):
        changes = [{"path": path, "kind": {"type": "add"}, "diff": "x\n"}]
        self.use({"type": "fileChange", "changes": changes}, f"echo x > {path}")

    def end(self, status, error=None):
        self.tell("turn/completed", turn={"id": "tu", "status": status, "error": error})

    def say(self, text):
        self.tell("item/completed", item={"type": "agentMessage", "id": "m", "text": text})
        self.count()
        self.end("completed")

    def limit(self, resets):
        self.tell("account/rateLimits/updated", rateLimits={"primary": {"usedPercent": 100, "resetsAt": resets}})
        self.end("failed", {"message": "You’ve hit your usage limit.", "codexErrorInfo": "usageLimitExceeded"})

    def refuse(self):
        kind = {"httpConnectionFailed": {"httpStatusCode": 401}}
        self.end("failed", {"message": "unexpected status 401 Unauthorized", "codexErrorInfo": kind})

    def used(self, percent, resets):
        windows = {"primary": {"usedPercent": 10, "resetsAt": resets - 1}}
        windows["secondary"] = {"usedPercent": percent, "resetsAt": resets}
        self.tell("account/rateLimits/updated", rateLimits=windows)

    def high_demand(self):
        self.end("failed", {"message": "We’re experiencing high demand.", "codexErrorInfo": "internalServerError"})

    def decline(self):
        self.end("failed", {"message": "This was flagged.", "codexErrorInfo": "cyberPolicy"})

    def hang(self):
        self.serve("turn/interrupt")
        self.end("interrupted")


class Acp(Rpc):
    def answer(self, method, params):
        options = [{"id": "model", "category": "model"}]
        if params.get("value") == "listed":
            options.append({"id": "effort", "category": "thought_level", "options": [{"value": "low"}, {"value": "high"}]})
        return {"protocolVersion": 1} if method == "initialize" else {"sessionId": "s", "configOptions": options}

    def prompt(self):
        self.turn = self.serve("session/prompt")

    def tell(self, news, **update):
        send(method="session/update", params={"sessionId": "s", "update": {"sessionUpdate": news, **update}})

    def use(self, kind, script, **known):
        call = {"toolCallId": f"c{self.requests}", "kind": kind, "title": "tool"}
        self.tell("tool_call", **call, status="pending")
        kinds = ["allow_always", "allow_once", "reject_once"]
        options = [{"optionId": str(n), "name": kind, "kind": kind} for n, kind in enumerate(kinds)]
        answer = self.ask("session/request_permission", sessionId="s", toolCall={**call, **known}, options=options)
        ok, output = shell(script) if answer["result"]["outcome"].get("optionId") == "1" else (False, "rejected")
        content = [{"type": "content", "content": {"type": "text", "text": output}}]
        self.tell("tool_call_update", **call, status="completed" if ok else "failed", content=content)
        if output == "rejected":
            send(id=self.turn, result={"stopReason": "end_turn"})
            self.prompt()

    def run(self, command):
        self.use("execute", command, rawInput={"command": command})

    def write(self, path):
        self.use("edit", f"echo x > {path}", content=[{"type": "diff", "path": path, "oldText": "", "newText": "x\n"}])

    def say(self, text):
        for piece in (text[:3], text[3:]):
            self.tell("agent_message_chunk", content={"type": "text", "text": piece})
        if "STAND_IN_API_KEY" in os.environ:
            self.tell("usage_update", used=1, size=2, cost={"amount": USD * self.requests, "currency": "USD"})
        send(id=self.turn, result={"stopReason": "end_turn", "usage": {"totalTokens": TOKENS * self.requests}})

    def limit(self, _):
        send(id=self.turn, error={"code": 429, "message": "Rate limit exceeded. Try again later."})

    def refuse(self):
        send(id=self.turn, error={"code": -32603, "message": "Internal error: invalid x-api-key"})

    def decline(self):
        send(id=self.turn, result={"stopReason": "refusal"})

    def hang(self):
        receive(lambda message: message.get("method") == "session/cancel")
        send(id=self.turn, result={"stopReason": "cancelled"})


if "login" in sys.argv:
    code = input("Paste the code: ")
    with open(os.environ["CLAUDE_CONFIG_DIR"] + "/.credentials.json", "w") as login:
        sys.exit(0 * login.write(code))

print("arguments", *sys.argv[1:], flush=True)
agent = Claude() if "-p" in sys.argv else Codex() if "app-server" in sys.argv else Acp()
agent.requests = 0
agent.prompt()
for step, *given in STEPS:
    agent.requests += step in ("run", "write", "say")
    if step == "crash":
        sys.exit("it broke")
    getattr(agent, step)(*[os.path.abspath(it) if step == "write" else it for it in given])
    if step not in ("run", "write", "credits", "old", "streams", "used"):
        agent.prompt()
time.sleep(600)
