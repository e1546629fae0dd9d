"""Run a command and write down what it cost: meter.py REPORT MOST_SECONDS MOST_BYTES COMMAND...

It is a small process of its own because Linux counts the parent's memory in a child's peak.
"""

import os
import resource
import signal
import sys
import time

report, most_seconds, most_bytes, *command = sys.argv[1:]
if int(most_bytes):
    resource.setrlimit(resource.RLIMIT_DATA, (int(most_bytes), int(most_bytes)))
began = time.perf_counter()
child = os.posix_spawn(command[0], command, os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.alarm(int(most_seconds))
_, status, used = os.wait4(child, 0)
seconds = time.perf_counter() - began
with open(report, "w") as file:  # noqa: PTH123 - pathlib would make this process larger
    print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
