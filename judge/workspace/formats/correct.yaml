# Is it right, given the reference and the gold? A cell scores 100 or 0.
name: correct
description: Decide whether the answer is right.
question: correct
components:
  correctness:
    weight: 100
    description: >-
      An answer is right if what it concludes means the same as the reference answer and the gold card, where given.
      Other wording, fair rounding and true extra detail do no harm. It is wrong if it differs on the point asked, leaves
      out part of what was asked, hedges between answers, or gives none.
    anchors:
      100: Right.
      0: Wrong.
zeros: []
