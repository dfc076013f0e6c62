"""Sixteen float32 lanes as one value in a kernel; LLVM maps them onto whatever registers the CPU has.

numba does not vectorise loops over many arrays that might overlap, such as an FFT's butterflies.
Offsets count floats from the start of a C-contiguous float32 array, and are not bounds-checked.
Vectors take +, -, * and / with each other and with numbers.
"""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, overload, register_model

intrinsic: Any = numba.extending.intrinsic  # Callers leave out the first parameter, which mypy cannot know.

LANES = 16
FLOAT = ir.FloatType()
VECTOR = ir.VectorType(FLOAT, LANES)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


vector = VectorType()
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _data(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind.dtype != numba.float32 or getattr(kind, "layout", "C") != "C":
        raise TypeError(f"vectors need contiguous float32, not {kind}")
    return context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start = _data(context, builder, signature.args[0], args[0])
    return builder.bitcast(builder.gep(start, [args[1]]), VECTOR.as_pointer())


def _lanes(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The arguments as vectors, with numbers repeated across the lanes."""
    vectors = []
    for kind, value in zip(signature.args, args, strict=True):
        if kind != vector:
            number = context.cast(builder, value, kind, numba.float32)
            first = builder.insert_element(VECTOR(None), number, ir.IntType(32)(0))
            value = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        vectors.append(value)
    return vectors


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """An array's address, which `load` and `store` also take and which is cheaper to pass around."""
    return types.CPointer(numba.float32)(array), lambda c, b, sig, args: _data(c, b, array, args[0])


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    return vector(array, types.intp), lambda c, b, *call: b.load(_address(c, b, *call), align=4)


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, vector), generate


@intrinsic
def splat(_: Any, number: Any) -> Any:
    return vector(number), lambda *call: _lanes(*call)[0]


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        a, b = _lanes(context, builder, *call)
        return builder.select(builder.fcmp_ordered("<", a, b), a, b)

    return vector(left, right), generate


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(FLOAT, [FLOAT, VECTOR])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add, [FLOAT(-0.0), args[0]], fastmath=("reassoc",))

    return numba.float32(vector), generate


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, *call: Any) -> Any:
            return getattr(builder, instruction)(*_lanes(context, builder, *call), flags=("contract",))

        return vector(left, right), generate

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares this signature with the lambda's
        return (lambda left, right: apply(left, right)) if vector in (left, right) else None

    for each in operators:
        overload(each)(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
