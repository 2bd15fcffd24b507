"""Prints the figures as Markdown, and keeps the targets for a summary."""

import math
import statistics


def number(value):
    """Three significant digits, and every digit before the point."""
    if value is None:
        return "–"
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def print_table(title, header, rows):
    """Numbers are formatted, and text is kept."""
    print(f"### {title}\n")
    align = ["---" if isinstance(cell, str) else "--:" for cell in rows[0]]
    for row in [header, align, *rows]:
        print("| " + " | ".join(cell if isinstance(cell, str) else number(cell) for cell in row)
              + " |")
    print(flush=True)


class Comparison:
    """Figures by map and column. A figure may be missing, and a mean is of those that are not."""

    def __init__(self):
        self.rows = {}

    def add(self, map_, seconds):
        self.rows[map_.name] = {name: value * 1e6 for name, value in seconds.items()}

    def ratios(self, column, ours, *peers):
        """Adds a column of the best peer's time over ours, and returns it. It leaves out a map
        that one of the peers has no figure for, since that peer might have been the best."""
        for row in self.rows.values():
            if peers and all(peer in row for peer in peers):
                row[column] = min(map(row.get, peers)) / row[ours]
        return [row[column] for row in self.rows.values() if column in row]

    def print(self, title):
        columns = list(max(self.rows.values(), key=len))
        rows = [[name, *map(row.get, columns)] for name, row in self.rows.items()]
        means = [mean([row[column] for row in self.rows.values() if column in row])
                 for column in columns]
        print_table(f"{title}, µs per query", ["map", *columns],
                    [*rows, ["geometric mean", *means]])


def mean(ratios):
    return statistics.geometric_mean(ratios) if ratios else None


class Targets:
    """A figure of None was not measured, since its peer is absent."""

    def __init__(self):
        self.rows = []

    def at_least(self, what, figure, target, unit="×"):
        self._add(what, figure, unit, f"at least {target}", figure and figure >= target)

    def at_most(self, what, figure, target, unit="×"):
        self._add(what, figure, unit, f"at most {target}", figure and figure <= target)

    def _add(self, what, figure, unit, target, met):
        verdict = "not measured" if figure is None else "met" if met else "**missed**"
        self.rows.append([what, number(figure) + (unit if figure else ""), target + unit, verdict])

    def print(self):
        if self.rows:
            print_table("Targets", ["work", "measured", "target", "result"], self.rows)
