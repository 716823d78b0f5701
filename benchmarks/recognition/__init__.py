"""How well the recognizers do, beside their peers, and how their priors are fitted."""
