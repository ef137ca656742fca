"""From a table of answers to a plot of calibrated scores. It needs matplotlib, and no model or key.

    python plot_scores.py      # writes scores.png and calibration/ into the current folder

answers.csv is synthetic, and its expert is simulated; make_tables.py says how.
"""

from pathlib import Path

from matplotlib.figure import Figure

import judge

TABLE = Path(__file__).with_name("answers.csv")

run = judge.score(TABLE, rubric="correct")["run"]  # Add models="openai/gpt-5.4-mini" for an LLM judge.
judge.import_scores(TABLE, run, rater="simulated", columns={"score": "simulated_expert"})
print(judge.agree(run)["verdict"])

systems = judge.ranking(run)["ranking"]
figure = Figure(figsize=(7, 3), layout="constrained")
axes = figure.subplots()
names = [system["name"] for system in systems]
axes.hlines(names, [system["low"] for system in systems], [system["high"] for system in systems])
axes.plot([system["value"] for system in systems], names, "o", label="calibrated, with its 95% interval")
axes.plot([system["judge_mean"] for system in systems], names, "x", label="the judge alone")
axes.set(xlim=(0, 100), ylim=(len(names) - 0.5, -0.5), xlabel="mean score (synthetic answers, simulated expert)")
axes.legend(loc="lower right")
figure.savefig("scores.png", dpi=150)

for system in systems:
    print("{name}: {value:.1f} ({low:.1f} to {high:.1f}), {basis}".format(**system))
