import argparse
import os
import platform

from benchmarks import (
    browser,
    burst,
    commands,
    diagnosis,
    grading,
    habits,
    lab,
    lecture_hall,
    lines,
    marking,
    memory,
    pages,
    rounds,
    stepper,
    workbench,
)

GROUPS = {
    "pages": pages.measure,
    "browser": browser.measure,
    "lecture-hall": lecture_hall.measure,
    "lab": lab.measure,
    "burst": burst.measure,
    "commands": commands.measure,
    "grading": grading.measure,
    "diagnosis": diagnosis.measure,
    "workbench": workbench.measure,
    "rounds": rounds.measure,
    "stepper": stepper.measure,
    "lines": lines.measure,
    "habits": habits.measure,
    "marking": marking.measure,
    "memory": memory.measure,
}

parser = argparse.ArgumentParser("python -m benchmarks", description="Measure Dropwell on Linux.")
parser.add_argument("--only", choices=GROUPS)
only = parser.parse_args().only

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
print("| Measure | Result | Target | Met |\n| --- | --- | --- | --- |")
for name, measure in GROUPS.items():
    if only in (None, name):
        for figure in measure():
            met = {True: "yes", False: "NO", None: ""}[figure.is_met]
            print(f"| {figure.measure} | {figure.result} | {figure.target} | {met} |", flush=True)
