"""`python -m benchmarks` times the product from outside, as its users meet it."""
