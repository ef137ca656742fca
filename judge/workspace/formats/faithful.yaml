# Which claims does the context contradict, or not support? A cell scores 0 with any sure one, else 100.
name: faithful
description: Decide only whether the answer keeps to its sources, and not whether it is complete, helpful or true elsewhere.
question: faithful
components:
  faithfulness:
    weight: 100
    description: The context states or implies every statement of fact in the answer.
    anchors:
      100: Keeps to the context.
      0: Contradicts the context, or adds what it does not support.
zeros: []
