"""Running other people's tools, offline."""

import json
import os
import subprocess
from pathlib import Path

from banks import write


def run(*command, status=0, **variables):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def run_promptfoo(client, config, status=0, outputs=("out.json",)):
    write("config.json", json.dumps(config))
    run(
        *(client("promptfoo"), "eval", "-c", "config.json", "--no-cache", "-o", *outputs),
        status=status,
        **offline_promptfoo(Path("promptfoo").resolve()),
    )


def offline_promptfoo(home):
    return {
        "NODE_OPTIONS": f'--require "{Path(__file__).with_name("offline.cjs")}"',
        "PROMPTFOO_CONFIG_DIR": str(home),
        "PROMPTFOO_DISABLE_TELEMETRY": "1",
        "PROMPTFOO_DISABLE_UPDATE": "1",
    }
