"""Each activation of `z`, and each aggregation of a list of `signals`, as a Python expression.

The Python export runs these very texts, so testing it tests what the other exports say.
"""

ACTIVATIONS = {
    "tanh": "tanh(2.5 * z)",
    "sigmoid": "1 / (1 + exp(-min(max(5 * z, -60), 60)))",
    "relu": "max(z, 0.0)",
    "identity": "z",
    "clamped": "min(max(z, -1.0), 1.0)",
    "sin": "sin(min(max(5 * z, -60), 60))",
    "gauss": "exp(-5 * min(abs(z), 3.4) ** 2)",
    "elu": "z if z > 0 else exp(z) - 1",
    "lelu": "z if z > 0 else 0.005 * z",
    "selu": "1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * (exp(z) - 1))",
    "softplus": "0.2 * log(1 + exp(min(max(5 * z, -60), 60)))",
    "abs": "abs(z)",
    "hat": "max(1 - abs(z), 0.0)",
    "square": "z * z",
    "cube": "z * z * z",
    "exp": "exp(min(max(z, -60), 60))",
    "log": "log(max(z, 1e-7))",
    "inv": "1 / z if z else 0.0",
}
AGGREGATIONS = {
    "sum": "sum(signals)",
    "mean": "sum(signals) / len(signals) if signals else 0.0",
    "product": "prod(signals)",
    "max": "max(signals, default=0.0)",
    "min": "min(signals, default=0.0)",
    "maxabs": "max(signals, key=abs, default=0.0)",
    "median": "median(signals) if signals else 0.0",
}
MODULES = {"math": ("exp", "log", "prod", "sin", "tanh"), "statistics": ("median",)}
"""Where the functions that they call come from."""
