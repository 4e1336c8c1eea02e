"""Computes tests/references.h with scikit-learn, SciPy and mpmath. The build does not run it.

    python3 tests/references.py | clang-format --assume-filename=tests/x.h > tests/references.h
"""
import mpmath as mp
import numpy as np
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

mp.mp.dps = 80

# Two numbers and a label. The last query's label is in no sample, and the first is a sample.
POINTS = np.array([[0.05, 0.9, 0], [0.2, 0.3, 1], [0.35, 0.65, 2], [0.5, 0.1, 0], [0.5, 0.1, 0],
                   [0.62, 0.8, 1], [0.75, 0.45, 0], [0.9, 0.2, 2], [1, 1, 1]])
VALUES = np.array([-1.2, 0.4, 0.9, 1.6, 1.3, -0.3, 0.7, -0.8, -1.9])
ROW_NOISE = np.array([0.01, 0.2, 0, 0.05, 0.001, 0.3, 0.02, 1e-6, 0.1])
QUERIES = np.array([[0.35, 0.65, 2], [0, 0, 0], [0.55, 0.15, 0], [0.8, 0.6, 1], [0.4, 0.4, 3]])
LENGTHSCALES = [0.4, 0.7, 1.3]
JOINT, ADDITIVE, NOISE, MEAN, LEAST_NOISE = 1.4, 0.6, 0.03, 0.25, 1e-9
SHAPES = [lambda scales: Matern(scales, nu=2.5), lambda scales: Matern(scales, nu=1.5), RBF]


def encode(points):
    """One-hot labels, scaled so that two different ones are 1 apart."""
    return np.hstack([points[:, :2], np.eye(4)[points[:, 2].astype(int)] / np.sqrt(2)])


def kernel(shape):
    axis_of = np.array([0, 1, 2, 2, 2, 2])
    scales = np.array(LENGTHSCALES)[axis_of]
    total = JOINT * shape(scales)
    for axis in range(3):
        total += ADDITIVE / 3 * shape(np.where(axis_of == axis, scales, 1e15))
    return total


def regression(shape, noise):
    gp = GaussianProcessRegressor(kernel(shape), alpha=noise + LEAST_NOISE, optimizer=None)
    gp.fit(encode(POINTS), VALUES - MEAN)
    mean, std = gp.predict(encode(QUERIES), return_std=True)
    return [gp.log_marginal_likelihood_value_, mean + MEAN, std**2]


def chance_of_signs(points, signs):
    """Under a probit link, the exact chance of some labels is that of a normal orthant."""
    covariance = kernel(SHAPES[0])(encode(points)) + np.eye(len(points))
    return multivariate_normal.cdf(signs * MEAN, cov=covariance * np.outer(signs, signs),
                                   abseps=1e-9, releps=1e-6, rng=np.random.default_rng(0))


def classification(query):
    points, signs = np.vstack([POINTS, query]), np.sign(VALUES)
    yes, no = (chance_of_signs(points, np.append(signs, sign)) for sign in (1, -1))
    return round(yes / (yes + no), 4)


def tail(z):
    z = mp.mpf(z)
    log_cdf = mp.log1p(-mp.ncdf(-z)) if z > 0 else mp.log(mp.ncdf(z))
    return [z, log_cdf, mp.log(mp.npdf(z) + z * mp.ncdf(z))]


def interval(low, high):
    mass = mp.ncdf(-low) - mp.ncdf(-high) if low > 0 else mp.ncdf(high) - mp.ncdf(low)
    return [low, high, mp.log(mass)]


def braces(value):
    if isinstance(value, (list, np.ndarray)):
        return "{" + ", ".join(map(braces, value)) + "}"
    return repr(float(value))


def declare(declaration, value):
    print(f"static const {declaration} = {braces(value)};\n")


print("""/* Values from scikit-learn, SciPy and mpmath, written by references.py. */
#ifndef BGO_TESTS_REFERENCES_H
#define BGO_TESTS_REFERENCES_H
""")
print(f"enum {{ REFERENCE_ROWS = {len(POINTS)}, REFERENCE_QUERIES = {len(QUERIES)} }};\n")
declare("double reference_points[]", POINTS.ravel())
declare("double reference_values[]", VALUES)
declare("double reference_row_noise[]", ROW_NOISE)
declare("double reference_queries[]", QUERIES.ravel())
declare("struct { double lengthscales[3], joint, additive, noise, mean; } reference_settings",
        [LENGTHSCALES, JOINT, ADDITIVE, NOISE, MEAN])
print("/* For each kernel shape: with one noise for all rows, and then with each row's own. */")
declare("struct { double likelihood, mean[REFERENCE_QUERIES], variance[REFERENCE_QUERIES]; } "
        "reference_regressions[]",
        [regression(shape, noise) for shape in SHAPES for noise in (NOISE, ROW_NOISE)])
print("/* The exact chance of a positive value at each query, given only the values' signs. */")
declare("double reference_chances[]", [classification(query) for query in QUERIES])
declare("struct { double z, log_cdf, log_excess; } reference_tails[]",
        [tail(z) for z in (-1e6, -1500, -900, -200, -39, -12.1, -11.9, -5, -1, -1e-3, 0, 0.5, 3,
                           7.9, 8.1, 20, 37)])
declare("struct { double low, high, log_mass; } reference_intervals[]",
        [interval(*ends) for ends in ((-1, 2), (-50, -49.9), (40, 41), (-9, 9), (3, 3.001))])
print("#endif")
