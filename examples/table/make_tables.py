"""Writes the synthetic tables in this folder. No model answered, and no person scored or voted.

The help desk of a made-up ferry line answers 100 questions, each from one article that it must cite.

    answers.csv          Three systems. A random third of the rows has a simulated expert's verdict.
    votes.csv            A simulated expert's votes on 60 pairs of aspen's and birch's answers.
    june.csv, july.csv   Two versions of one system. July's often gives last year's figures.

The systems are built to show where matching words goes wrong: aspen is often right in words of its own, and birch often
names the right value and then rejects it, or adds an invented promise.
"""

import csv
import random
from pathlib import Path

PORTS = ["Skerrow", "Port Elvin", "Hallin", "Marrby", "Tornay", "Innish", "Westray Head", "Calder", "Dunmere", "Orsa"]
# The question, the sentence that answers it, and the values to choose from.
FIGURES = [
    ("How much is an adult ticket to {}?", "An adult ticket costs {} euros", range(18, 70)),
    ("How long is the crossing to {}?", "The crossing takes {} minutes", range(35, 180, 5)),
    ("How much luggage can I take to {}?", "You may take {} kg of luggage", range(15, 40)),
    ("What does it cost to bring a car to {}?", "A car costs {} euros", range(70, 160, 5)),
    ("How early must I check in for {}?", "Check-in closes {} minutes before departure", range(15, 75, 5)),
    ("How many sailings a week go to {}?", "There are {} sailings a week", range(5, 29)),
]
# The question, and its possible answers: the article's words, and other words for the same.
RULES = {
    "Can my dog come with me to {}?": [
        ("Dogs must stay on the open deck", "Yes, but only outside, never in the lounges"),
        ("Dogs travel in the kennel room", "Yes, in the cabin set aside for pets"),
    ],
    "What if a storm stops my ferry to {}?": [
        ("The fare is refunded in full", "You get all your money back"),
        ("The ticket is valid for the next sailing", "You can simply board the following boat"),
    ],
    "Can I take a bicycle to {}?": [
        ("Bicycles travel free of charge", "Yes, and it costs nothing"),
        ("Bicycles need an advance reservation", "Yes, if you book a space beforehand"),
    ],
    "Where do I collect my ticket to {}?": [
        ("Tickets are issued at the harbour kiosk", "From the little booth by the quay"),
        ("Tickets are sent by email", "Look in your inbox"),
    ],
}
PROMISES = ["Breakfast is included.", "Students pay half.", "A free bus meets every boat.", "Cabins are on offer too."]
# How often a system gives each kind of answer. The rest are right, in the article's words.
SYSTEMS = {
    "aspen": {"reworded": 0.4, "outdated": 0.03, "wrong": 0.03, "uncited": 0.02},
    "birch": {"rejected": 0.1, "invented": 0.1, "outdated": 0.03, "uncited": 0.03},
    "cedar": {"outdated": 0.18, "wrong": 0.14, "uncited": 0.14, "dodged": 0.06, "empty": 0.04},
}
JUNE = {"outdated": 0.02, "wrong": 0.05, "uncited": 0.06}
COMMENTS = {
    "outdated": "Gives last year's terms.",
    "wrong": "Contradicts the article.",
    "rejected": "Names the right answer, then settles on the old one.",
    "invented": "Promises something that is not in the article.",
    "uncited": "Cites no article.",
    "dodged": "The answer was in the article.",
    "empty": "No answer.",
}
rng = random.Random(1)


def make_tasks():
    """Each task's columns, and its answer of each kind."""
    for port in PORTS:
        for question, sentence, values in FIGURES:
            now, old, other = rng.sample(values, 3)
            gold = {"facts": now, "distractors": old}
            yield question.format(port), gold, *(sentence.format(each) for each in (now, now, old, other))
        for question, choices in RULES.items():
            (now, reworded), (old, _) = rng.sample(choices, 2)
            yield question.format(port), {"reference": now}, now, reworded, old, old


def answers_of(now, reworded, old, other, article):
    return {
        "right": rng.choice(["{} [{}].", "{}, says [{}].", "Thanks for asking! {} [{}]."]).format(now, article),
        "reworded": f"{reworded} [{article}].",
        "outdated": f"{old} [{article}].",
        "wrong": f"{other} [{article}].",
        "rejected": f"{now}, one page says [{article}], but go by this instead. {old}.",
        "invented": f"{now} [{article}]. {rng.choice(PROMISES)}",
        "uncited": f"{now}.",
        "dodged": "Sorry, I could not find that. Please call the harbour office.",
        "empty": "",
    }


def draw_kind(shares):
    return rng.choices([*shares, "right"], [*shares.values(), 1 - sum(shares.values())])[0]


def write(name, rows, columns):
    with Path(__file__).with_name(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns.split(), extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


rows, june, july = [], [], []
for number, (question, gold, now, reworded, old, other) in enumerate(make_tasks(), 1):
    article = f"KB{number + 300}"
    task = {"id": f"Q{number}", "question": question, "regex": article, **gold}
    task["context"] = f"[{article}] {now}. No longer valid: {old}."
    answers = answers_of(now, reworded, old, other, article)
    for system, shares in SYSTEMS.items():
        kind = draw_kind(shares)
        rows.append(task | {"system": system, "answer": answers[kind], "fault": COMMENTS.get(kind, "")})
    kind = draw_kind(JUNE)
    june.append(task | {"answer": answers[kind]})
    kind = "outdated" if "facts" in gold and rng.random() < 0.3 else "right" if kind == "uncited" else kind
    july.append(task | {"answer": answers[kind]})

# As `judge sample` does, spread the sample evenly over the systems.
for row in sorted(rng.sample(rows, len(rows)), key=lambda row: row["system"])[::3]:
    row.update(simulated_expert="fail" if row["fault"] else "pass", simulated_comment=row["fault"])
votes = [
    {"task_id": a["id"], "system_a": a["system"], "system_b": b["system"]}
    | {"winner": "tie" if bool(a["fault"]) == bool(b["fault"]) else "b" if a["fault"] else "a"}
    for a, b in (rng.sample(rows[start : start + 2], 2) for start in sorted(rng.sample(range(0, len(rows), 3), 60)))
]

TASK = "question context answer facts distractors reference regex"
write("answers.csv", rows, f"id system {TASK} simulated_expert simulated_comment")
write("votes.csv", votes, "task_id system_a system_b winner")
write("june.csv", june, f"id {TASK}")
write("july.csv", july, f"id {TASK}")
