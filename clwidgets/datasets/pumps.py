"""Simulated flow from a three-plunger pump, healthy or with one of three faults."""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask

HEALTHY, LEAK, BLOCKED_INLET, WORN_BEARING = 0, 1, 2, 4
_CLASS_SIZES = {HEALTHY: 154, LEAK: 86, BLOCKED_INLET: 130, WORN_BEARING: 134}

_SAMPLE_RATE = 1000  # Hz
_N_SAMPLES = 1200
_SHAFT_SPEED = 15.5  # turns a second
_BANDS = {"low": (10, 20), "mid": (80, 100), "high": (100, 130)}  # Hz


def make_pump_faults(*, random_state: int | None = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate 504 pump recordings, each summed up by features of its flow and its spectrum.

    The classes are 0 (healthy, 154 rows), 1 (leak, 86), 2 (blocked inlet, 130) and 4 (worn
    bearing, 134). Faults run from slight to severe and no two pumps are alike, so the classes
    overlap. No real pump was measured, and every label is right. The class sizes follow MathWorks'
    example "Identify Noisy Labels Using Confident Learning"; the data is not theirs.

    Returns
    -------
    X : DataFrame of shape (504, 10)
        Flow is in litres a minute, frequency in hertz, and power in decibels.
    y : Series of shape (504,)
        The classes, under the name "fault".

    Examples
    --------
    >>> X, y = make_pump_faults()
    >>> y.value_counts().sort_index().to_dict()
    {0: 154, 1: 86, 2: 130, 4: 134}
    """
    rng = np.random.default_rng(random_state)
    faults = rng.permutation(np.repeat(list(_CLASS_SIZES), list(_CLASS_SIZES.values())))
    flow = _flow(faults, rng)
    features = pd.DataFrame(_flow_features(flow) | _spectrum_features(flow))
    return features.round(4), pd.Series(faults, name="fault")


def _flow(faults: Ints, rng: np.random.Generator) -> Floats:
    """One recording a row. A leak starves one plunger, a blockage all three; wear drags."""
    leak, blockage, wear = (
        _severity(faults == fault, rng) for fault in (LEAK, BLOCKED_INLET, WORN_BEARING)
    )
    each_pump = (len(faults), 1)
    speed = _SHAFT_SPEED * rng.normal(1 - 0.045 * wear, 0.005)
    time = np.arange(_N_SAMPLES) / _SAMPLE_RATE
    angle = 2 * np.pi * (speed * time + rng.random(each_pump))
    strokes = [np.maximum(np.sin(angle + plunger * 2 * np.pi / 3), 0) for plunger in range(3)]
    strokes[0] *= 1 - 0.12 * leak
    delivered = np.minimum(sum(strokes), 1 - 0.06 * blockage)
    rattle = 0.3 * wear * np.sin(7.6 * angle)
    sensor_noise = rng.normal(0, rng.uniform(0.4, 0.9, each_pump), angle.shape)
    displacement = rng.normal(2.4 * (1 - 0.03 * blockage), 0.012)
    return displacement * speed * delivered + rattle + sensor_noise


def _severity(has_fault: Mask, rng: np.random.Generator) -> Floats:
    """A column of severities. Even a healthy pump has a trace of every fault."""
    trace = rng.exponential(0.05, len(has_fault))
    return np.where(has_fault, rng.uniform(0.25, 1, len(has_fault)), trace)[:, None]


def _flow_features(flow: Floats) -> dict[str, Floats]:
    mean, spread = flow.mean(axis=1), flow.std(axis=1)
    standard = (flow - mean[:, None]) / spread[:, None]
    return {
        "flow_mean": mean,
        "flow_std": spread,
        "flow_skewness": (standard**3).mean(axis=1),
        "flow_kurtosis": (standard**4).mean(axis=1),
        "flow_peak_to_peak": np.ptp(flow, axis=1),
        "flow_crest_factor": flow.max(axis=1) / np.hypot(mean, spread),
    }


def _spectrum_features(flow: Floats) -> dict[str, Floats]:
    ripple = (flow - flow.mean(axis=1, keepdims=True)) * np.hanning(_N_SAMPLES)
    power = np.abs(np.fft.rfft(ripple) / _N_SAMPLES) ** 2
    hertz = np.fft.rfftfreq(_N_SAMPLES, 1 / _SAMPLE_RATE)
    bands = {name: (low <= hertz) & (hertz < high) for name, (low, high) in _BANDS.items()}
    pulses = power * bands["mid"]
    return {"spectrum_peak_frequency": pulses @ hertz / pulses.sum(axis=1)} | {
        f"spectrum_{name}_power": 10 * np.log10(power @ band) for name, band in bands.items()
    }
