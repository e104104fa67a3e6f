"""How many processors this process may use."""

import math
import os
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def available_cpus(cgroup: Path = _CGROUP) -> int:
    """Return the processors that the process may run on, capped by its container's limit."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = count or 1
    for names in _QUOTA_FILES:
        try:
            quota, period = (int(n) for name in names for n in (cgroup / name).read_text().split())
        except OSError, ValueError:  # No such file, or "max".
            continue
        if quota > 0:
            return min(count, math.ceil(quota / period))
    return count
