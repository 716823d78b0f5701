"""Each feature timed beside its peer. `python -m benchmarks.speed` runs them all."""
