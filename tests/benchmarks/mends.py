"""What the tune-up says while arrows are broken and mended."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.benchmarks.report import table
from tests.support.mends import FAULTS, KINDS, break_and_mend

# Each row's title, the count that it shows, and the count that this is out of.
ROWS = (
    ("Builds given a fault that they never had", "invented", "builds"),
    ("Lopsided: named at the fourth flick", "lopsided named", "builds"),
    ("Rubs: named at the fourth flick", "rubs named", "builds"),
    ("Said to be mended before it was", "mended too soon", "mends"),
    ("The first flick after the mend still showed it", "still showed", "mends"),
    ("Advice gone by the second flick after the mend", "gone by second", "mends"),
    ("Advice gone at the fifth", "gone at last", "mends"),
    ("Honest flicks refused, except near a line", "refused", "flicks"),
)


def one_build(kind, seed):
    """Count what is said as this build is given each fault in turn, with a fresh calibration for each."""
    histories = [break_and_mend(kind, seed, fault) for fault in FAULTS]
    counts = Counter(builds=1, mends=len(histories))
    counts["invented"] += any(history.invented for history in histories)
    for history in histories:
        flicks = history.sound + history.broken + history.mended
        counts[f"{history.fault} named"] += history.fault in history.broken[-1].advice
        counts["mended too soon"] += any(history.fault in feedback.mended for feedback in history.broken)
        counts["still showed"] += history.fault in history.mended[0].still_showed
        counts["gone by second"] += not any(feedback.advice for feedback in history.mended[1:])
        counts["gone at last"] += not history.mended[-1].advice
        counts["refused"] += sum(feedback.refused for feedback in flicks)
        counts["flicks"] += len(flicks)
    return counts


def run(seeds):
    with ProcessPoolExecutor() as pool:
        totals = [sum(pool.map(partial(one_build, kind), seeds), Counter()) for kind in KINDS]
    rows = [[title, *(f"{total[count]}/{total[whole]}" for total in totals)] for title, count, whole in ROWS]
    table([f"{len(seeds)} builds of each kind, broken and mended", *KINDS], rows)
