"""Begins each program that the OSWorld device runs in the virtual machine. A request is data, never part of the code."""

import base64
import json
import os
import sys
import time


def serve(*operations):
    request = json.loads(base64.b64decode("".join(sys.argv[1:])))
    operation = {one.__name__: one for one in operations}[request.pop("operation")]
    print(json.dumps(operation(**request)))


def leave_pipes():
    """The server answers only once nothing holds its pipes open."""
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
