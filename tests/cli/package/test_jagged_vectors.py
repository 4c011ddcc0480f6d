"""The jagged kernels against the test vectors of Awkward Array's own kernels."""

import json

import awkward as ak
import numpy as np
import pytest
from awkward.contents import ListArray, ListOffsetArray, NumpyArray
from awkward.index import Index64

pytestmark = pytest.mark.lhcb


@pytest.fixture(scope="module")
def cases(samples):
    kernels = json.loads((samples / "awkward-kernels" / "kernel-test-data.json").read_text())["unit-tests"]
    return {kernel["name"].removeprefix("awkward_"): kernel["tests"] for kernel in kernels}


def index(values):
    return Index64(np.array(values, np.int64))


def by_offsets(offsets, values=None):
    """A few cases stand for no lists by no offsets at all."""
    offsets = offsets or [0]
    return ListOffsetArray(index(offsets), NumpyArray(np.arange(max(offsets)) if values is None else values))


def by_ends(starts, stops, length=None):
    """Each element is its own place in the content."""
    return ListArray(index(starts), index(stops), NumpyArray(np.arange(max([0, *stops]) if length is None else length)))


def offsets_of(array):
    return [0, *np.cumsum(ak.num(array).to_numpy()).tolist()]


def test_all_reducer_cases(package, backend, cases):
    names = {name: name for name in ("sum", "prod", "min", "max", "argmin", "argmax")}
    names |= {"count_64": "count", "countnonzero": "count_nonzero", "sum_bool": "any", "prod_bool": "all"}
    names |= {"sum_int32_bool_64": "sum", "sum_int64_bool_64": "sum"}
    passed = 0
    for kernel, name in names.items():
        for case in cases[f"reduce_{kernel}"]:
            inputs = case["inputs"]
            offsets = inputs["offsets"]
            values = np.array(inputs.get("fromptr", range(offsets[-1])), bool if "_bool_64" in kernel else np.int64)
            options = {"initial": inputs["identity"], "mask_identity": False} if "identity" in inputs else {}
            result = getattr(package.jagged, name)(by_offsets(offsets, values), backend=backend, **options)
            if name.startswith("arg"):
                result = ak.fill_none(result + np.array(offsets[:-1], np.int64), -1)
            assert result.tolist() == case["outputs"]["toptr"], (kernel, case)
            passed += 1
    assert passed == 281


def sort(jagged, it, backend):
    lists = by_offsets(it["offsets"], np.array(it["fromptr"], np.int64))
    return {"toptr": ak.flatten(jagged.sort(lists, ascending=it["ascending"], backend=backend)).tolist()}


def combinations(jagged, it, backend):
    # The cases without lists give n as 0, which Awkward's own function refuses too, and expect two members.
    members = it["n"] if it["starts"] else 2
    lists = by_ends(it["starts"], it["stops"])
    result = jagged.combinations(lists, members, replacement=it["replacement"], backend=backend)
    return {"tooffsets": offsets_of(result), "tocarry": [ak.flatten(member).tolist() for member in ak.unzip(result)]}


def local_index(jagged, it, backend):
    return {"toindex": ak.flatten(jagged.local_index(by_offsets(it["offsets"]), backend=backend)).tolist()}


def pad(jagged, it, backend):
    lists = by_offsets(it["fromoffsets"]) if "fromoffsets" in it else by_ends(it["fromstarts"], it["fromstops"])
    result = jagged.pad(lists, it["target"], backend=backend)
    return {"toindex": ak.fill_none(ak.flatten(result), -1).tolist(), "tooffsets": offsets_of(result)}


def at(jagged, it, backend):
    result = jagged.at(by_ends(it["fromstarts"], it["fromstops"]), it["at"], backend=backend).tolist()
    if None in result:
        raise ValueError("out of range")
    return {"tocarry": result}


def flatten_inner(jagged, it, backend):
    outer = it["outeroffsets"] or [0]
    flat = jagged.flatten(ListOffsetArray(index(outer), by_offsets(it["inneroffsets"])), 2, backend=backend)
    return {
        "tooffsets": [it["inneroffsets"][outer[0]] + offset for offset in offsets_of(flat)][: len(it["outeroffsets"])]
    }


def offsets(jagged, it, backend):
    counts = jagged.count(by_ends(it["fromstarts"], it["fromstops"]), backend=backend)
    return {"tooffsets": [0, *np.cumsum(counts.to_numpy()).tolist()]}


def validity(jagged, it, backend):
    jagged.count(by_ends(it["starts"], it["stops"], it["lencontent"]), backend=backend)
    return {}


def broadcast(jagged, it, backend):
    lists = by_ends(it["fromstarts"], it["fromstops"], it["lencontent"])
    everything = by_offsets(it["fromoffsets"], np.ones(max(it["fromoffsets"], default=0), bool))
    return {"tocarry": ak.flatten(jagged.compact(lists, everything, backend=backend)).tolist()}


LIST_KERNELS = {
    "sort": sort,
    "ListArray_combinations": combinations,
    "ListArray_combinations_length": combinations,
    "ListArray_localindex": local_index,
    "ListArray_rpad_axis1": pad,
    "ListOffsetArray_rpad_axis1": pad,
    "ListOffsetArray_rpad_length_axis1": pad,
    "ListArray_getitem_next_at": at,
    "ListOffsetArray_flatten_offsets": flatten_inner,
    "ListArray_compact_offsets": offsets,
    "ListArray_validity": validity,
    "ListArray_broadcast_tooffsets": broadcast,
}


@pytest.mark.parametrize("kernel", LIST_KERNELS)
def test_list_cases(package, backend, cases, kernel):
    assert cases[kernel]
    for case in cases[kernel]:
        if case["error"]:
            with pytest.raises(ValueError, match=r"invalid offsets|out of range|same lengths"):
                LIST_KERNELS[kernel](package.jagged, case["inputs"], backend)
            continue
        result = LIST_KERNELS[kernel](package.jagged, case["inputs"], backend)
        if kernel == "ListArray_rpad_axis1":
            del case["outputs"]["toindex"][case["outputs"]["tostops"][-1] if result["toindex"] else 0 :]  # unused room
        shared = result.keys() & case["outputs"].keys()
        assert shared or not result
        assert {key: result[key] for key in shared} == {key: case["outputs"][key] for key in shared}, case
