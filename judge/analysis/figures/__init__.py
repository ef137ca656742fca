"""The figures that every view publishes: each product's mean, what it rests on, and the gaps between products."""
