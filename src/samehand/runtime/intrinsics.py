"""Two machine instructions that Numba does not find by itself, for use inside kernels."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8  # float32 values in a 256-bit register


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask the processor to start loading `array[index]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, to keep, as data

    return types.void(array, index), generate


@intrinsic
def add_row(typing: Any, sums: Any, to: Any, weight: Any, rows: Any, source: Any) -> Any:
    """`sums[to] += weight * rows[source]`, for contiguous float32 tables of `LANES` columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def row(place: int) -> Any:
            data = context.make_array(signature.args[place])(context, builder, arguments[place]).data
            start = builder.mul(arguments[place + 1], ir.IntType(64)(LANES))
            return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())

        weights = vector(None)
        for lane in range(LANES):
            weights = builder.insert_element(weights, arguments[2], cgutils.int32_t(lane))
        product = builder.fmul(weights, builder.load(row(3), align=4))
        builder.store(builder.fadd(builder.load(row(0), align=4), product), row(0), align=4)

    return types.void(sums, types.int64, types.float32, rows, types.int64), generate
