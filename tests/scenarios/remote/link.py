"""The command prefix of a test's remote: `link.py FOLDER PROGRAM...` runs the program there, and stands in the middle.

| In FOLDER     | Effect                                                                                     |
|---------------|--------------------------------------------------------------------------------------------|
| `offline`     | Every link ends, and none can be made                                                      |
| `cuts`        | A number on each line. Each link takes the first, and ends after that many frames           |
| `cut-at`      | The name of a call. The link ends when that is next sent, and stays down                   |
| `hostile.py`  | Its `tamper(name, call, message)` may change any line of JSON that the remote sends         |
| `release`     | The release that the remote claims to be                                                   |
| `calls`       | Written here: the name of each call                                                        |
| `sent`        | Written here: all that the user's machine has sent                                         |
"""

import json
import os
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

DATA, MOST_DATA = 2, 32768
folder = Path(sys.argv[1])
if (folder / "offline").exists():
    sys.exit("no route to the box")
home = {"HOME": str(folder), "SERENO_HOME": str(folder / "data"), "PATH": f"{folder}/bin:/usr/local/bin:/usr/bin:/bin"}
buses = {name: value for name, value in os.environ.items() if name.startswith("DBUS_")}
program = subprocess.Popen(sys.argv[2:], env=home | buses, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
calls, unfinished = {}, {}


def cut():
    program.kill()
    os._exit(255)


def frames_left():
    file = folder / "cuts"
    numbers = file.read_text().split() if file.exists() else []
    if numbers:
        file.write_text("\n".join(numbers[1:]))
    return int(numbers[0]) if numbers else None


def frames(pipe):
    global left
    while len(header := pipe.read(9)) == 9:
        kind, channel, number = struct.unpack(">BII", header)
        if left is None:
            left = frames_left()
        elif (left := left - 1) < 0:
            break
        yield kind, channel, number, pipe.read(number) if kind == DATA else b""
    cut()


def send(pipe, kind, channel, number, data):
    pipe.write(struct.pack(">BII", kind, channel, number) + data)
    pipe.flush()


def name_of(start):
    """The innermost name of the call that begins with these bytes, and what it holds if it is all there."""
    try:
        call = json.loads(start.split(b"\n")[0])
    except ValueError:
        return "long", None
    while True:
        name, call = (call, None) if isinstance(call, str) else next(iter(call.items()))
        if name != "mirror":
            return (call["command"]["type"] if name == "command" else name), call
        call = call["call"]


def to_remote():
    for _ in range(2):
        program.stdin.write(sys.stdin.buffer.readline())
    program.stdin.flush()
    for kind, channel, number, data in frames(sys.stdin.buffer):
        with (folder / "sent").open("ab") as sent:
            sent.write(data)
        if kind == DATA and channel not in calls:
            calls[channel] = name_of(data)
            with (folder / "calls").open("a") as log:
                print(calls[channel][0], file=log)
            if (folder / "cut-at").exists() and (folder / "cut-at").read_text() == calls[channel][0]:
                (folder / "cut-at").rename(folder / "offline")
                cut()
        send(program.stdin, kind, channel, number, data)


def tampered(channel, data):
    name, call = calls[channel]
    if name in ("get_pack", "get_lfs", "port") or not (folder / "hostile.py").exists():
        return data
    *lines, unfinished[channel] = (unfinished.get(channel, b"") + data).split(b"\n")
    script = {"folder": folder}
    exec((folder / "hostile.py").read_text(), script)
    messages = [json.loads(line) for line in lines]
    return b"".join(json.dumps(script["tamper"](name, call, it) or it).encode() + b"\n" for it in messages)


def watch():
    while not (folder / "offline").exists():
        time.sleep(0.02)
    cut()


left = None
for job in to_remote, watch:
    threading.Thread(target=job, daemon=True).start()
hello = json.loads(program.stdout.readline())
if (folder / "release").exists():
    hello["release"] = (folder / "release").read_text()
sys.stdout.buffer.write(json.dumps(hello).encode() + b"\n" + program.stdout.readline())
sys.stdout.buffer.flush()
for kind, channel, number, data in frames(program.stdout):
    if kind != DATA:
        send(sys.stdout.buffer, kind, channel, number, data)
        continue
    data = tampered(channel, data)
    for at in range(0, len(data), MOST_DATA):
        send(sys.stdout.buffer, kind, channel, len(data[at : at + MOST_DATA]), data[at : at + MOST_DATA])
