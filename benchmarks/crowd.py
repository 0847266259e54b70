"""Hundreds of chats that all speak in the same instant, in the real process on a fake platform. Linux only.

    python -m benchmarks.crowd [--chats 200] [--platform discord] [--latency 0] [--rounds 3]

The platform's rate limits are in force. The model has no limit, and writes 300 words for each chat at 40 a second.
Discord's spare budget is the 50 webhook calls a second, from a round's first words to its last final text, less the
two that each reply needs for its first words and its final text.
"""

import argparse
import asyncio

from tests.rig import DiscordLimits, Process
from tests.rig.load import Driver, Stage, run


class Watching(Driver):
    def launch(self, stage: Stage) -> Process:
        self.rooms = [room for _, room in stage.seats]
        return super().launch(stage)

    def previews_share(self, rounds: int) -> float:
        (calls, seconds), previews, spare = DiscordLimits.overall, 0, 0.0
        for back in range(1, rounds + 1):
            replies = [room.replies()[-back] for room in self.rooms]
            lasted = max(each.history[-1][0] for each in replies) - min(each.history[0][0] for each in replies)
            previews += sum(len(each.history[1:-1]) for each in replies)
            spare += lasted * calls / seconds - 2 * len(replies)
        return previews / spare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--chats", type=int, default=200)
    parser.add_argument("--platform", choices=["discord", "telegram"], default="discord")
    parser.add_argument("--latency", type=float, default=0, help="seconds added to every call to the platform")
    parser.add_argument("--rounds", type=int, default=3)
    report = asyncio.run(run(driver := Watching(), **vars(parser.parse_args())))
    replies, first, final = report["replies"], report["message_to_visible"], report["last_token_to_final"]
    rows = {
        "Whole replies": f"{replies['ok']} of {sum(replies.values())}",
        "Calls refused with 429": f"{report['http_429']} of {report['api_calls']}",
        "Message to first words, median and 95%": f"{first['p50']:.1f} s, {first['p95']:.1f} s",
        "Last token to final text, median and 95%": f"{final['p50']:.1f} s, {final['p95']:.1f} s",
        "Processor time per reply": f"{1000 * report['cpu_seconds_per_reply']:.0f} ms",
        "Resident, at most": f"{report['rss_mib']['peak']} MiB",
    }
    if report["platform"] == "discord":
        rows["Spare budget used by previews"] = f"{driver.previews_share(report['rounds']):.0%}"
    print(f"| {report['chats']} chats on {report['platform'].title()} | |\n|---|--:|")
    print(*(f"| {name} | {value} |" for name, value in rows.items()), sep="\n")


if __name__ == "__main__":
    main()
