"""A network namespace that holds only loopback, and a PID namespace, so that whatever an agent leaves running ends too."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

_OUTER_NAMESPACE = "RELAY_OUTER_NAMESPACE"


def tool(name: str) -> str:
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin")
    if not found:
        raise FileNotFoundError(f"{name} is needed to run the real agents")
    return found


def _network_namespace() -> str:
    return os.readlink("/proc/self/ns/net")


def run(command: Sequence[str], folder: Path, environment: Mapping[str, str], timeout: float) -> subprocess.CompletedProcess[str]:
    """Runs a command in new namespaces, or fails. Other users than root need user namespaces, and appear as root there."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = [tool("unshare"), *as_root, "--net", "--pid", "--mount-proc", "--kill-child"]
    # The shell stays as process 1 and reaps orphans, which would otherwise look alive to Relay.
    init = [tool("bash"), "-c", '"$0" link set lo up && "$@"; exit $?', tool("ip")]
    return subprocess.run(
        [*unshare, *init, *command],
        cwd=folder,
        env={**environment, _OUTER_NAMESPACE: _network_namespace()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=timeout,
        check=False,
    )


def require() -> None:
    if os.environ.get(_OUTER_NAMESPACE) in (None, _network_namespace()):
        raise RuntimeError("The real agents run only in a namespace of their own. Use scripts/test-agents.sh.")
