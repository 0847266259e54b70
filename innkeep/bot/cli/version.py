"""`innkeep --version`"""

from argparse import Namespace
from importlib.metadata import version


def main(_: Namespace) -> None:
    print("Innkeep", version("innkeep"))
