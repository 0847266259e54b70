import argparse
import asyncio
import json
import os
import sys
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from tests.databases import Databases
from tests.soak.run import Plan, soak

parser = argparse.ArgumentParser(description="Soaks `innkeep run`, on PostgreSQL if TEST_DATABASE_URL is set.")
for name, default in asdict(Plan()).items():
    parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default, help="default: %(default)s")
plan = Plan(**vars(parser.parse_args()))
for name in [name for name in os.environ if name.startswith("INNKEEP_")]:  # A real token or database must stay out.
    del os.environ[name]
os.environ["INNKEEP_RECALL__EMBEDDINGS"] = "off"
folder = Path(tempfile.mkdtemp(prefix="innkeep-soak-"))
print(f"The bot's logs and data are in {folder}", file=sys.stderr)
with closing(Databases()) as databases:
    report = asyncio.run(soak(plan, folder, databases.url(folder)))
print(json.dumps(report, indent=1))
sys.exit(bool(report["faults"]))
