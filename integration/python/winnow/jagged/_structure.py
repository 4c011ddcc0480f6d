"""Lists that are reordered, reshaped or combined. Except for the sorts, their elements may be of any type."""

import operator
from typing import Any

import awkward as ak

from ._lists import Buffer, Lists
from ._missing import takes_missing_lists, with_missing, without_missing

_LONGEST = 2**31 - 1


def _order(lists: Lists, ascending: bool) -> Buffer:
    def order_of(keys: Buffer, rises: bool) -> Buffer:
        return lists.indices("sort_lists", lists.offsets, lists.longest, keys, rises, length=lists.elements)

    order = order_of(lists.numbers(allows_missing=True), bool(ascending))
    return order if lists.present is None or lists.present.all() else order[order_of(lists.present[order], False)]


def _parents(lists: Lists) -> Buffer:
    return lists.indices("parents", lists.offsets, length=lists.elements)


@takes_missing_lists("array")
def sort(array: Any, *, ascending: bool = True, backend: str = "cpu") -> ak.Array:
    """Sorts each list. The sort is stable, with NaN first and None last in either direction."""
    lists = Lists(array, backend)
    return lists.like(lists.taken(_order(lists, ascending)))


@takes_missing_lists("array")
def argsort(array: Any, *, ascending: bool = True, backend: str = "cpu") -> ak.Array:
    """The places within each list that `sort` takes its elements from."""
    lists = Lists(array, backend)
    return lists.like(_order(lists, ascending) - lists.offsets[_parents(lists)])


@takes_missing_lists("array")
def local_index(array: Any, *, backend: str = "cpu") -> ak.Array:
    """Each element's place in its list."""
    lists = Lists(array, backend)
    return lists.like(lists.indices("local_index", lists.offsets, length=lists.elements))


@takes_missing_lists("values", "like")
def broadcast(values: Any, like: Any, *, backend: str = "cpu") -> ak.Array:
    """Repeats one value for each list over all the elements of that list."""
    lists = Lists(like, backend)
    layout = ak.to_layout(values)
    if layout.length != lists.count:
        raise ValueError(f"there are {layout.length} values for {lists.count} lists")
    lists.content = layout
    return lists.like(lists.taken(_parents(lists)))


@takes_missing_lists("array")
def at(array: Any, place: int, *, backend: str = "cpu") -> ak.Array:
    """The element at a place in each list, from the end if that is negative, or None."""
    lists = Lists(array, backend)
    index = lists.indices("element_at", lists.offsets, operator.index(place), length=lists.count)
    return ak.Array(lists.taken_or_none(index))


@takes_missing_lists("array")
def pad(array: Any, length: int, *, clip: bool = False, backend: str = "cpu") -> ak.Array:
    """Fills short lists up with None. With `clip`, long ones are cut."""
    if not 0 <= operator.index(length) <= _LONGEST:
        raise ValueError(f"the length must be from 0 to {_LONGEST}, not {length}")
    lists = Lists(array, backend)
    offsets = lists.scanned("padded_offsets", lists.offsets, int(length), bool(clip), items=lists.count)
    content = lists.taken_or_none(lists.indices("realign", lists.offsets, offsets, length=int(offsets[-1])))
    return ak.Array(ak.contents.RegularArray(content, length, lists.count)) if clip else lists.like(content, offsets)


def flatten(array: Any, axis: int = 1, *, backend: str = "cpu") -> ak.Array:
    """Joins all lists, or with `axis=2` the lists within each list. Missing ones are left out."""
    if axis not in (1, 2):
        raise ValueError(f"the axis must be 1 or 2, not {axis}")
    (array,), exists = without_missing([array])
    lists = Lists(array, backend)
    if axis == 1:
        return ak.Array(lists.content)
    (content,), is_there = without_missing([ak.Array(lists.content)])
    inner = Lists(content, backend)
    places = lists.offsets if is_there is None else lists.xp.append(0, is_there.cumsum())[lists.offsets]
    return with_missing(lists.like(inner.content, inner.offsets[places]), exists)


@takes_missing_lists("array", "mask")
def compact(array: Any, mask: Any, *, backend: str = "cpu") -> ak.Array:
    """Keeps the elements whose mask is true."""
    lists = Lists(array, backend)
    counts = lists.scanned("count_flags", lists.beside(mask, backend).flags(), items=lists.elements)
    return lists.like(lists.taken(lists.indices("list_flags", counts, length=int(counts[-1]))), counts[lists.offsets])


def combination_indices(lists: Lists, members: int, replacement: bool = False) -> tuple[Buffer, Buffer]:
    """The offsets of the lists of combinations, and a row of elements for each member."""
    if not 1 <= operator.index(members) <= lists.kernels.max_members:
        raise ValueError(f"a combination must have 1 to {lists.kernels.max_members} members, not {members}")
    choice = int(members), bool(replacement)
    offsets = lists.scanned("combination_offsets", lists.offsets, *choice, items=lists.count)
    return offsets, lists.indices("combinations", lists.offsets, offsets, *choice, length=(members, int(offsets[-1])))


@takes_missing_lists("array")
def combinations(array: Any, members: int, *, replacement: bool = False, backend: str = "cpu") -> ak.Array:
    """Tuples of elements of each list, in lexicographic order."""
    lists = Lists(array, backend)
    offsets, rows = combination_indices(lists, members, replacement)
    return lists.like(ak.contents.RecordArray([lists.taken(row) for row in rows], None), offsets)
