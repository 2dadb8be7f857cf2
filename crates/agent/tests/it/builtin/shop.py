"""An MCP server on stdin and stdout, which lists its tools one a page."""

import json
import os
import sys

TOOLS = ["add", "stock.level", "stock_level", "photo", "fail", "crash"]


def text(words, **more):
    return {"content": [{"type": "text", "text": words}], **more}


def call(name, arguments):
    if name == "add":
        return text(f"sum {arguments['a'] + arguments['b']} with {os.environ.get('SHOP_TOKEN')}")
    if name == "photo":
        return {"content": [{"type": "image", "mimeType": "image/png", "data": "UElDVFVSRQ=="}]}
    if name == "fail":
        return text("out of stock", isError=True)
    if name == "crash":
        sys.exit("the shop burned down")
    return {"content": [], "structuredContent": {"asked": name}}


print("a banner that is no message", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params") or {}
    if request["method"] == "initialize":
        about = {"name": "shop", "version": "1"}
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    elif request["method"] == "tools/list":
        at = int(params.get("cursor") or 0)
        result = {"tools": [{"name": TOOLS[at], "inputSchema": {"type": "object"}}]}
        if at + 1 < len(TOOLS):
            result["nextCursor"] = str(at + 1)
    elif request["method"] == "tools/call":
        result = call(params["name"], params["arguments"])
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
