#!/usr/bin/env python3
"""Times target/release/cardsh beside its peers, and prints the table in docs/performance.md.

Needs lua5.4, sqlite3, GNU time, and `cargo install rhai --version 1.28.0 --bin rhai-run`.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, datetime, timedelta
from pathlib import Path

PEERS = Path(__file__).resolve().parent / "peers"
CARDSH = str(PEERS.parents[1] / "target/release/cardsh")
PYTHON = [sys.executable, "-S"]


def run(command: list[str], stdin: str) -> tuple[float, subprocess.CompletedProcess[bytes]]:
    with tempfile.TemporaryDirectory() as home, open(stdin, "rb") as source:
        settings = os.environ | {"CARDSH_HOME": home}
        start = time.perf_counter()
        done = subprocess.run(command, stdin=source, cwd=home, env=settings, capture_output=True, check=True)
        return time.perf_counter() - start, done


def compare(work: str, ours: list[str], peer: str, theirs: list[str], stdin: str = os.devnull,
            turns: int = 5, prints_alike: bool = True) -> None:
    times, ratios = [], []
    for _ in range(turns):
        (our_time, our_run), (their_time, their_run) = run(ours, stdin), run(theirs, stdin)
        if prints_alike and our_run.stdout != their_run.stdout:
            sys.exit(f"{work}: the two programs print different results")
        times.append(our_time)
        ratios.append(our_time / their_time)
    kilobytes = int(run(["time", "-f", "%M", *ours], stdin)[1].stderr.split()[-1])
    milliseconds, ratio = statistics.median(times) * 1000, statistics.median(ratios)
    print(f"| {work} | {milliseconds:,.1f} ms | {kilobytes / 1024:.0f} MB | {ratio:.2f}× {peer} |", flush=True)


def alone(work: str, code: str) -> None:
    runs = [run(["time", "-f", "%M", CARDSH, "-e", code], os.devnull) for _ in range(5)]
    milliseconds = statistics.median(seconds for seconds, _ in runs) * 1000
    print(f"| {work} | {milliseconds:,.1f} ms | {int(runs[0][1].stderr.split()[-1]) / 1024:.0f} MB | |", flush=True)


def write_log(path: Path, sessions: int) -> str:
    chance = random.Random(sessions)
    rows = (f"{date(2001, 1, 1) + timedelta(n // 12)},Hall {n % 9},3.5,200,{chance.randrange(500)}" for n in range(sessions))
    path.write_text("\n".join(["date,venue,hours,buy_in,cash_out", *rows]))
    return str(path)


def write_hands(path: Path, hands: int) -> str:
    """One made-up hand under many numbers, a minute apart."""
    hand = (PEERS.parent / "hand.txt").read_text()
    first = datetime(2026, 3, 6, 20)
    with path.open("w") as file:
        for n in range(hands):
            local = first + timedelta(minutes=n + 600 * (n // 200))
            times = f"{local:%Y/%m/%d %H:%M:%S} CET [{local - timedelta(hours=6):%Y/%m/%d %H:%M:%S} ET]"
            file.write(re.sub(r"2026/03/06 20.*", times, hand.replace("NUMBER", str(n + 1))) + "\n\n")
    return str(path)


def main(folder: Path) -> None:
    print("| Work | Time | Peak memory | Beside the peer |\n|---|---|---|---|")
    compare("Start-up", [CARDSH, "-e", "rounds(27)"], "Lua", ["lua5.4", "-e", "print(1)"], turns=51, prints_alike=False)
    peers = [("Lisp", "clj", "CPython", PYTHON, "py"), ("Lisp", "clj", "Lua", ["lua5.4"], "lua"), ("Rhai", "rhai", "stock Rhai", ["rhai-run"], "rhai")]
    for language, ending, peer, program, peer_ending in peers:
        for work in ("calls", "loops", "pipeline", "maps", "sorting", "destructuring"):
            if (theirs := PEERS / f"{work}.{peer_ending}").exists():
                compare(f"{language}: {work}", [CARDSH, str(PEERS / f"{work}.{ending}")], peer, [*program, str(theirs)])
    bankroll = (PEERS / "bankroll.rhai").read_text()
    with_floats = [CARDSH, "-e", bankroll.replace("money(n)", "n.to_float()")]
    compare("Rhai: arithmetic on money", [CARDSH, "-e", bankroll], "floats", with_floats)

    chance, deck = random.Random(1), [rank + suit for suit in "CSHD" for rank in "789JQK0A"]
    hands = folder / "hands.txt"
    hands.write_text("\n".join(" ".join(chance.sample(deck, 10)) for _ in range(200_000)))
    compare("`run bid`, 200,000 hands", [CARDSH, "run", "bid"], "CPython", [*PYTHON, str(PEERS / "bid.py")], str(hands))
    compare("`bid_odds([])`", [CARDSH, "-e", "bid_odds([])"], "start-up", [CARDSH, "-e", "rounds(27)"], turns=21, prints_alike=False)

    games = '["clubs", "spades", "hearts", "diamonds", "grand", "null"][n % 6]'
    alone("`skat_solve`, 60 deals", f"for n in 0..60 {{ skat_solve(deal(n) + #{{declarer: n / 6 % 3, game: {games}}}); }}")
    alone("`skat_advice`, 20 hands", "for n in 0..20 { skat_advice(deal(n).hands[0]); }")
    alone("`equity`, 40 pairs of hands", "seed_random(1); for n in 0..40 { let d = shuffle(deck()); equity(d.extract(0, 2), d.extract(2, 2)); }")
    alone("`equity`, two ranges", 'equity("QQ+,AKs", "22+,A2s+,KTs+,ATo+");')
    alone("`equity`, any hand against any", 'equity("random", "random");')
    alone("`equity`, a sample for six players", 'equity(["AA", "random", "random", "random", "random", "random"]);')

    small, large = write_log(folder / "small.csv", 10_000), write_log(folder / "large.csv", 100_000)
    sqlite = ["sqlite3", "log.db", f".import --csv {large} log"]
    compare("Import of 100,000 sessions", [CARDSH, "import", large], "`sqlite3 .import`", sqlite, prints_alike=False)
    both = ["sh", "-c", '"$0" import "$1" && "$0" report', CARDSH]
    compare("The same, and a report", [*both, large], "10,000 sessions", [*both, small], prints_alike=False)

    histories = write_hands(folder / "histories.txt", 100_000)
    splitting = [*PYTHON, "-c", f"for line in open({histories!r}): line.split()"]
    for work, ours in [("`hand_stats` of", ["-e", f'hand_stats("{histories}")']), ("Import of", ["import", histories])]:
        compare(f"{work} 100,000 online hands", [CARDSH, *ours], "CPython splitting their lines", splitting, prints_alike=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
