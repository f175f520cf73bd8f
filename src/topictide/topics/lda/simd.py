"""Vectors of 16 single-precision numbers, for use inside Numba kernels.

Everything is generic LLVM IR, which each CPU lowers to the vectors it has. Sums are taken in a
fixed order, so results do not depend on the vector width. A set of lanes is an integer with one
bit per lane. Arrays must be contiguous and one-dimensional, and nothing checks bounds: pad them.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

_INT32 = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, [0.0] * LANES)


def padded(length: int) -> int:
    """Round up to whole vectors."""
    return -(-length // LANES) * LANES


def aligned_zeros(length: int) -> np.ndarray:
    """Return float32 zeros of which each vector fills one cache line rather than spanning two."""
    spare = np.zeros(length + LANES, np.float32)
    start = -spare.ctypes.data // spare.itemsize % LANES
    return spare[start : start + length]


class _Vector(types.Type):
    pass


_VECTOR = _Vector("Vector")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: types.Type) -> None:
        super().__init__(manager, numba_type, _FLOATS)


class _Emitter:
    """Writes the IR of one operation, whose arguments are known by their position."""

    def __init__(self, context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        self.context, self.ir, self.types, self.values = context, builder, signature.args, values

    def cast(self, arg: int, to: types.Type) -> ir.Value:
        return self.context.cast(self.ir, self.values[arg], self.types[arg], to)

    def vector(self, arg: int) -> ir.Value:
        """Return the argument as a vector, repeating it if it is a number."""
        if self.types[arg] == _VECTOR:
            return self.values[arg]
        return self.repeat(self.cast(arg, types.float32))

    def repeat(self, scalar: ir.Value) -> ir.Value:
        blank = ir.Constant(ir.VectorType(scalar.type, LANES), ir.Undefined)
        return self.shuffle(self.ir.insert_element(blank, scalar, _INT32(0)), blank, [0] * LANES)

    def shuffle(self, left: ir.Value, right: ir.Value, lanes: list[int]) -> ir.Value:
        order = ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes)
        return self.ir.shuffle_vector(left, right, order)

    def data(self, array: int) -> ir.Value:
        return self.context.make_array(self.types[array])(
            self.context, self.ir, self.values[array]
        ).data

    def address(self, array: int) -> ir.Value:
        """Point at the element of an array that the next argument gives."""
        return self.ir.gep(self.data(array), [self.cast(array + 1, types.intp)])

    def bits(self, flags: ir.Value) -> ir.Value:
        return self.ir.zext(self.ir.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


def _operation(returns: types.Type) -> Callable[[Callable[[_Emitter], Any]], Any]:
    """Turn a function that writes IR into one that kernels can call."""

    def decorate(emit: Callable[[_Emitter], Any]) -> Any:
        def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
            given = signature.args[0]
            values = cgutils.unpack_tuple(builder, values[0], len(given))
            return emit(_Emitter(context, builder, returns(*given), values))

        def typed(typing_context: Any, *args: types.Type) -> Any:
            return returns(types.StarArgTuple.from_types(args)), generate

        return intrinsic(typed)

    return decorate


@_operation(_VECTOR)
def repeat(op: _Emitter) -> ir.Value:
    """`repeat(number)`: that number in every lane."""
    return op.vector(0)


@_operation(_VECTOR)
def load(op: _Emitter) -> ir.Value:
    """`load(array, start)`: 16 elements of a float32 array."""
    return op.ir.load(op.ir.bitcast(op.address(0), _FLOATS.as_pointer()), align=4)


@_operation(types.none)
def store(op: _Emitter) -> None:
    """`store(array, start, vector)`, into a float32 array."""
    op.ir.store(op.values[2], op.ir.bitcast(op.address(0), _FLOATS.as_pointer()), align=4)


@_operation(types.none)
def prefetch(op: _Emitter) -> None:
    """`prefetch(array, index)`: start bringing an element into the cache."""
    read, keep_close, data = _INT32(0), _INT32(3), _INT32(1)
    args = [op.ir.bitcast(op.address(0), cgutils.voidptr_t), read, keep_close, data]
    signature = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
    op.ir.call(cgutils.get_or_insert_function(op.ir.module, signature, "llvm.prefetch.p0"), args)


@_operation(types.int64)
def lanes_above(op: _Emitter) -> ir.Value:
    """`lanes_above(vector, number)`."""
    return op.bits(op.ir.fcmp_ordered(">", op.vector(0), op.vector(1)))


@_operation(types.int64)
def first_lane(op: _Emitter) -> ir.Value:
    """`first_lane(lanes)`, or 64 if there is none."""
    return op.ir.cttz(op.cast(0, types.int64), cgutils.false_bit)


@_operation(_VECTOR)
def running_total(op: _Emitter) -> ir.Value:
    """`running_total(vector)`: in each lane, the sum of the lanes up to and including it."""
    vector, own = op.values[0], range(LANES, 2 * LANES)
    # First within fours and then from block to block, since moves between fours are slow.
    steps = [[lane - shift if lane % 4 >= shift else 0 for lane in own] for shift in (1, 2)]
    steps += [[lane - lane % size - 1 if lane & size else 0 for lane in own] for size in (4, 8)]
    for sources in steps:
        vector = op.ir.fadd(vector, op.shuffle(_ZEROS, vector, sources))
    return vector


@_operation(_VECTOR)
def uniforms(op: _Emitter) -> ir.Value:
    """`uniforms(states)`: a step of Blackman and Vigna's xoshiro128+ in each lane, as [0, 1)."""
    build, words = op.ir, ir.VectorType(_INT32, LANES)
    first = build.bitcast(op.data(0), words.as_pointer())
    places = [build.gep(first, [_INT32(word)]) for word in range(4)]
    a, b, c, d = (build.load(place, align=4) for place in places)
    drawn = build.sitofp(build.lshr(build.add(a, d), words(8)), _FLOATS)
    c, d = build.xor(c, a), build.xor(d, b)
    turned = build.or_(build.shl(d, words(11)), build.lshr(d, words(21)))
    after = build.xor(a, d), build.xor(b, c), build.xor(c, build.shl(b, words(9))), turned
    for place, word in zip(places, after, strict=True):
        build.store(word, place, align=4)
    return build.fmul(drawn, _FLOATS(2.0**-24))


@_operation(_VECTOR)
def blend(op: _Emitter) -> ir.Value:
    """`blend(lanes, vector, otherwise)`: the first vector in these lanes, and else the second."""
    bits = op.ir.trunc(op.cast(0, types.int64), ir.IntType(LANES))
    flags = op.ir.bitcast(bits, ir.VectorType(ir.IntType(1), LANES))
    return op.ir.select(flags, op.vector(1), op.vector(2))


@_operation(types.int64)
def choose(op: _Emitter) -> ir.Value:
    """`choose(condition, integer, otherwise)`: unlike `if`, it leaves no branch to guess."""
    chosen = op.ir.select(op.values[0], op.cast(1, types.int64), op.cast(2, types.int64))
    chosen.set_metadata("unpredictable", op.ir.module.add_metadata([]))
    return chosen


def _define_arithmetic(symbol: Callable[..., Any], instruction: str) -> None:
    apply = _operation(_VECTOR)(lambda op: getattr(op.ir, instruction)(op.vector(0), op.vector(1)))

    @overload(symbol)
    def on_vectors(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if _VECTOR in (left, right) else None


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
