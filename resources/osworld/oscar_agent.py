"""OSCAR as an agent of OSWorld's own runner. It needs only the standard library.

OSCAR observes and acts through the server in the virtual machine, so the runner sees a whole task as one step, which
ends with DONE, or with FAIL when OSCAR holds the task infeasible.
"""

import json
import logging
import subprocess
from pathlib import Path

BUILT_COMMAND = ("node", str(Path(__file__).resolve().parents[2] / "out" / "main" / "cli.js"))


class OscarError(RuntimeError):
    """OSCAR could not work on the task. The runner then writes no result, and tries the task again when it is resumed."""


class OscarAgent:
    action_space = "pyautogui"

    def __init__(self, env, max_steps=None, max_cost=None, command=BUILT_COMMAND):
        """`env` is the DesktopEnv. `max_steps` counts clicks and keys, and `max_cost` is in dollars for each task."""
        self.env = env
        self.command = list(command)
        limits = {"--max-steps": max_steps, "--max-cost": max_cost}
        self.flags = [f"{flag}={value}" for flag, value in limits.items() if value is not None]
        self.logger = logging.getLogger("desktopenv.agent")

    def reset(self, logger=None, **_):
        self.logger = logger or self.logger

    def predict(self, instruction, obs=None):
        # Otherwise the machine is put back only after the runner's own steps, and an error would leave it as it is.
        self.env.is_environment_used = True
        # A provider may give the machine another address and port for each task.
        device = f"--device=osworld:http://{self.env.vm_ip}:{self.env.server_port}"
        # OSWorld tells its own agents the password too.
        password = getattr(self.env, "client_password", "")
        note = f"\n\nIf this computer asks for the user's password, it is: {password}" if password else ""
        words = [*self.command, "run", "--json", "--yes", "--mode=auto", device, *self.flags, "--", instruction + note]
        try:
            run = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        except OSError as problem:
            raise OscarError(f"OSCAR could not be started: {problem}") from problem

        # Not splitlines(), which also splits at characters that JSON leaves as they are.
        events = [json.loads(line) for line in run.stdout.split("\n") if line.startswith("{")]
        ending = next((event for event in events if event["type"] == "run.ended"), None)
        if ending is None:
            raise OscarError(run.stderr.strip() or f"OSCAR ended with status {run.returncode}.")
        outcome, summary = ending["outcome"], ending["summary"]
        self.logger.info("OSCAR's run %s ended as %s: %s", ending["runId"], outcome, summary)
        # A fault of OSCAR's own is a result. Another try would hide it from the score.
        if outcome in ("error", "stopped") and ending.get("problem", {}).get("code") != "bug":
            raise OscarError(summary)
        # FAIL scores 1 on an infeasible task, so a run that merely gave out must not say it.
        return f"{outcome} (run {ending['runId']}): {summary}", ["FAIL" if outcome == "infeasible" else "DONE"]
