"""Imports Paddle once, then runs each job from standard input in a fork, since a job may crash it."""

import json
import os
import runpy
import signal
import sys
import traceback
from pathlib import Path

run = runpy.run_path(sys.argv[1])["main"]
for line in sys.stdin:
    job = json.loads(line)
    child = os.fork()
    if child == 0:
        log = os.open(Path(job[-1], "log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        os.dup2(log, 1)
        os.dup2(log, 2)
        signal.alarm(30)
        try:
            run(*job)
        except BaseException:
            traceback.print_exc()
            sys.stderr.flush()
            os._exit(1)
        os._exit(0)
    print("status", os.waitpid(child, 0)[1], flush=True)
