"""Run a command, and print its CPU time and peak memory as JSON. Its own output goes to stderr.

A process's peak memory starts at its parent's, so a large benchmark needs this small go-between.
"""

import json
import resource
import subprocess
import sys

if __name__ == "__main__":
    status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss]))
    sys.exit(status)
