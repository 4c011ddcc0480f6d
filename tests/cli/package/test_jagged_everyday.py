"""The jagged kernels on arrays as masks, Parquet and analyses give them, against Awkward Array and hist."""

import awkward as ak
import hist
import numpy as np
import pyarrow as pa
import pytest

REDUCERS = ["sum", "prod", "min", "max", "argmin", "argmax", "count", "count_nonzero", "any", "all"]
EVENTS = 300


@pytest.fixture
def jagged(package):
    return package.jagged


@pytest.fixture(params=["whole Parquet", "holed Parquet", "masked"])
def lists(request):
    random = np.random.default_rng(1)
    counts = random.poisson(3, EVENTS)
    array = ak.unflatten(random.integers(-4, 9, counts.sum()).astype(float), counts)
    if request.param != "whole Parquet":
        array = ak.mask(array.mask[array != 2], random.random(EVENTS) < 0.8)
    return array if request.param == "masked" else ak.from_arrow(pa.table({"x": array.tolist()})).x


def test_reducers(jagged, backend, lists):
    wanted = ak.mask(ak.fill_none(lists > 0, False, axis=1), np.arange(EVENTS) % 7 > 0)
    for name in REDUCERS:
        own, theirs = getattr(jagged, name), getattr(ak, name)
        assert own(lists, backend=backend).tolist() == theirs(lists, axis=1).tolist(), name
        assert own(lists, mask=wanted, backend=backend).tolist() == theirs(lists.mask[wanted], axis=1).tolist(), name


@pytest.mark.parametrize("ascending", [True, False])
def test_sorts(jagged, backend, lists, ascending):
    def order(values):
        return sorted(range(len(values)), key=lambda i: (values[i] is None, (values[i] or 0) * (2 * ascending - 1)))

    options = {"ascending": ascending, "backend": backend}
    # Awkward's own sort fails on Arrow's offsets of 32 bits.
    assert jagged.sort(lists, **options).tolist() == ak.sort(ak.Array(lists.tolist()), ascending=ascending).tolist()
    assert jagged.argsort(lists, **options).tolist() == [it and order(it) for it in lists.tolist()]


def test_structure(jagged, lists):
    each = np.arange(EVENTS)
    nested = ak.mask(ak.unflatten(lists, 3), each[::3] % 2 == 0)
    for found, expected in [
        (jagged.local_index(lists), ak.local_index(lists, axis=1)),
        (jagged.pad(lists, 2, clip=True), ak.pad_none(ak.Array(lists.tolist()), 2, clip=True)),
        (jagged.at(lists, 0), ak.firsts(lists)),
        (jagged.flatten(lists), ak.flatten(lists)),
        (jagged.flatten(nested, 2), ak.flatten(nested, 2)),
        (jagged.compact(lists, lists > 0), ak.drop_none(lists[lists > 0], axis=1)),
        (jagged.combinations(lists, 2), ak.combinations(lists, 2)),
        (jagged.broadcast(each, lists), each + 0 * ak.local_index(lists, axis=1)),
        (jagged.searchsorted([0, 3], lists), (lists > 0) * 1 + (lists > 3)),
        (jagged.lookup([5, 7], [[0, 3, 9]], [ak.max(lists, axis=1)]), 5 + 2 * (ak.max(lists, axis=1) >= 3)),
    ]:
        assert found.tolist() == expected.tolist()


def assert_same_histogram(found, expected):
    assert found.axes == expected.axes
    np.testing.assert_allclose(found.values(flow=True), expected.values(flow=True), atol=1e-10)
    np.testing.assert_allclose(found.variances(flow=True), expected.variances(flow=True), atol=1e-10)


def test_an_events_weight_and_cut_hold_for_its_objects(jagged, backend, lists):
    axis, random = hist.axis.Regular(6, -2, 7), np.random.default_rng(2)
    weights, passes = random.normal(1, 1, EVENTS), random.random(EVENTS) < 0.7
    for values in (lists, ak.max(lists, axis=1)):
        flat, repeated = (ak.flatten(it[passes], axis=None) for it in (values, weights + 0 * values))
        found = jagged.histogram(axis, values, weights, where=passes, backend=backend)
        assert_same_histogram(found, hist.Hist(axis, storage="weight").fill(flat, weight=repeated))


NUMBERS = np.append(np.random.default_rng(3).normal(2, 3, 500).round(1), [0, 4])
WHOLE = NUMBERS.astype(int)


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        (hist.axis.Regular(4, 0, 4, flow=False), NUMBERS),
        (hist.axis.Regular(4, 0, 4, overflow=False), NUMBERS),
        (hist.axis.Regular(4, 0, 4, underflow=False), NUMBERS),
        (hist.axis.Regular(4, 0, 4, circular=True), NUMBERS),
        (hist.axis.Regular(4, 0, 4, growth=True), NUMBERS),
        (hist.axis.Regular(5, 0.1, 10, transform=hist.axis.transform.log), NUMBERS),
        (hist.axis.Variable([0, 1, 4], flow=False), NUMBERS),
        (hist.axis.Variable([0, 1, 4], circular=True), NUMBERS),
        (hist.axis.Integer(0, 6), WHOLE),
        (hist.axis.Integer(0, 2, growth=True), WHOLE),
        (hist.axis.Integer(0, 3, circular=True), WHOLE),
        (hist.axis.IntCategory([3, -1, 0]), WHOLE),
        (hist.axis.IntCategory([3, -1, 0], overflow=False), WHOLE),
        (hist.axis.IntCategory([], growth=True), WHOLE),
        (hist.axis.StrCategory(["1", "-2"]), WHOLE.astype(str)),
        (hist.axis.StrCategory([], growth=True), WHOLE.astype(str)),
        (hist.axis.Boolean(), NUMBERS > 1),
    ],
)
def test_every_axis_of_hist(jagged, axis, values):
    weights = np.linspace(-1, 2, len(values))
    expected = hist.Hist(axis, storage="weight").fill(values, weight=weights)
    assert_same_histogram(jagged.histogram(axis, values, weights), expected)
    in_lists = (ak.unflatten(it, [2, 0, len(values) - 2]) for it in (values, weights))
    assert_same_histogram(jagged.histogram(axis, *in_lists), expected)


def test_arrays_pair_up_by_their_lengths_before_lists_are_dropped(jagged):
    axis, holed = hist.axis.Regular(3, 0, 3), ak.Array([[0.5, 1.5], None, []])
    for weights, sums in [([[10.0, 20], [], []], [10, 20, 0]), ([5, 6, 7], [5, 5, 0]), (np.array(2.0), [2, 2, 0])]:
        assert jagged.histogram(axis, holed, weights).values().tolist() == sums
    with pytest.raises(ValueError, match="for each of the 3 lists"):
        jagged.histogram(axis, holed, np.array([10.0, 20]))
    assert jagged.histogram(axis, holed, where=[[False, True], [], []]).values().tolist() == [0, 1, 0]
    assert jagged.histogram(axis, np.ma.array([0.5, 1.5], mask=[0, 1])).values().tolist() == [1, 0, 0]
    for call in (lambda: jagged.sum(holed, ak.Array([[True, True], []])), lambda: jagged.broadcast([1, 2], holed)):
        with pytest.raises(ValueError, match="same length"):
            call()


def test_what_has_no_bin_is_refused(jagged):
    assert jagged.histogram(hist.axis.Integer(-1, 2), [-1.0, 1.0]).values().tolist() == [1, 0, 1]
    for value in (-0.5, np.nan, np.inf):
        with pytest.raises(ValueError, match="whole numbers"):
            jagged.histogram(hist.axis.Integer(0, 3), [value])
    with pytest.raises(ValueError, match="must not hold None"):
        jagged.histogram(hist.axis.Regular(2, 0, 1, flow=False), ak.Array([1.0, None]), variations=["a"])
