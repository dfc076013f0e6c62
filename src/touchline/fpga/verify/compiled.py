"""A core's netlist, compiled by the LLVM that numba brings: a fast simulator that needs no C++ compiler.

Yosys writes the netlist as BTOR2, in which each line is one operation on whole words, after its operands.
"""

import ctypes
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from llvmlite import binding, ir

from touchline.fpga.model.design import Design
from touchline.fpga.verify.synthesis import run_yosys

SCRIPT = "hierarchy -top core; proc; flatten; opt_clean -purge; memory_collect; memory_nordff; dffunmap"
INPUTS = ("aresetn", "s_axis_tvalid", "s_axis_tdata", "s_axis_tlast", "m_axis_tready")
OUTPUTS = ("s_axis_tready", "m_axis_tvalid", "m_axis_tdata", "m_axis_tlast")
WORD = ir.IntType(64)
LINES_A_BLOCK = 100  # LLVM's time grows faster than a block's length

METHODS = {"and": "and_", "or": "or_", "not": "not_", "ite": "select"} | {
    name: name for name in ("add", "sub", "mul", "xor", "neg")
}
RESIZES = {"uext": "zext", "sext": "sext"}
ORDERS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
COMPARISONS = {"eq": "==", "neq": "!="} | {
    sign + name: order for sign in "us" for name, order in ORDERS.items()
}


class Write(NamedTuple):
    """A memory after one more write."""

    before: Any
    address: Any
    data: Any
    enable: Any = None


class Compiled:
    """Calling it with the INPUTS is a clock cycle, and returns the OUTPUTS from before the edge."""

    def __init__(self, design: Design) -> None:
        with TemporaryDirectory() as name:
            run_yosys(design, f"{SCRIPT}; write_btor -x core.btor", Path(name))
            module = Translation((Path(name) / "core.btor").read_text(encoding="utf-8")).module
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        machine = binding.Target.from_default_triple().create_target_machine(opt=0, jit=True)
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(str(module)), machine)
        self._engine.finalize_object()
        self._outputs = (ctypes.c_uint64 * len(OUTPUTS))()
        signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, *[ctypes.c_uint64] * len(INPUTS))
        self._cycle = signature(self._engine.get_function_address("cycle"))

    def __call__(self, *inputs: int) -> list[int]:
        self._cycle(self._outputs, *inputs)
        return self._outputs[:]


class Translation:
    """One function that reads every register and memory, computes, and only then writes them."""

    def __init__(self, text: str) -> None:
        self.module = ir.Module()
        kind = ir.FunctionType(ir.VoidType(), [WORD.as_pointer(), *[WORD] * len(INPUTS)])
        self.function = ir.Function(self.module, kind, "cycle")
        self.build = ir.IRBuilder(self.function.append_basic_block())
        self.nodes: dict[str, Any] = {}
        self.states: dict[str, ir.GlobalVariable] = {}
        lines = [line.split() for line in text.splitlines() if not line.startswith(";")]
        for number, operation, *words in sorted(lines, key=lambda line: line[1] == "next"):
            if len(self.build.block.instructions) > LINES_A_BLOCK:
                block = self.function.append_basic_block()
                self.build.branch(block)
                self.build.position_at_end(block)
            self.nodes[number] = self._line(number, operation, words)
        self.build.ret_void()

    def _line(self, number: str, operation: str, words: list[str]) -> Any:
        build, nodes, (outputs, *inputs) = self.build, self.nodes, self.function.args
        if operation == "sort" and words[0] == "bitvec":
            return ir.IntType(int(words[1]))
        if operation == "sort":
            return ir.ArrayType(nodes[words[2]], 1 << nodes[words[1]].width)
        kind, *words = nodes[words[0]], *words[1:]
        match operation, words:
            case "output", [name] if name in OUTPUTS:
                return build.store(build.zext(kind, WORD), build.gep(outputs, [WORD(OUTPUTS.index(name))]))
            case "input", [name] if name in INPUTS:
                return build.trunc(inputs[INPUTS.index(name)], kind)
            case "output", _:
                return None
            case "input" | "zero", _:  # The other inputs are the clock, tkeep and undefined bits.
                return kind(0)
            case "const", [digits]:
                return kind(int(digits, 2))
            case "state", _:
                state = self.states[number] = ir.GlobalVariable(self.module, kind, f"state_{number}")
                state.initializer = kind(None)
                return state if isinstance(kind, ir.ArrayType) else build.load(state)
            case "init", [state, value, *_]:
                self.states[state].initializer = _contents(kind, nodes[value])
                return None
            case "next", [state, value, *_]:
                return self._store(self.states[state], nodes[value])
        return self._operation(operation, kind, words)

    def _operation(self, operation: str, kind: Any, words: list[str]) -> Any:
        build, nodes, a = self.build, self.nodes, self.nodes[words[0]]
        if operation in RESIZES:
            return getattr(build, RESIZES[operation])(a, kind)
        if operation == "slice":
            return build.trunc(build.lshr(a, a.type(int(words[2]))), kind)
        operands = [nodes[word] for word in words if word.isdigit()]
        match operation, operands:
            case "ite", [enable, Write() as write, before] if write.before is before and write.enable is None:
                return write._replace(enable=enable)
            case "write", _:
                return Write(*operands)
            case "read", [memory, address]:
                return build.load(self._place(memory, address))
            case "concat", [high, low]:
                return build.or_(
                    build.shl(build.zext(high, kind), kind(low.type.width)), build.zext(low, kind)
                )
            case "redor", _:
                return build.icmp_unsigned("!=", a, a.type(0))
            case "redand", _:
                return build.icmp_unsigned("==", a, a.type(-1))
            case "sll" | "srl", [_, by]:  # LLVM leaves a shift by the whole width undefined.
                shifted = (build.shl if operation == "sll" else build.lshr)(a, by)
                return build.select(build.icmp_unsigned("<", by, kind(kind.width)), shifted, kind(0))
        if operation in COMPARISONS:
            compare = build.icmp_signed if operation.startswith("s") else build.icmp_unsigned
            return compare(COMPARISONS[operation], *operands)
        return getattr(build, METHODS[operation])(*operands)

    def _place(self, memory: ir.GlobalVariable, address: Any) -> Any:
        return self.build.gep(memory, [WORD(0), self.build.zext(address, WORD)])

    def _store(self, state: ir.GlobalVariable, value: Any) -> None:
        if isinstance(value, Write):
            self._store(state, value.before)
            with self.build.if_then(ir.IntType(1)(1) if value.enable is None else value.enable):
                self.build.store(value.data, self._place(state, value.address))
        elif value is not state:
            self.build.store(value, state)


def _contents(kind: Any, value: Any) -> ir.Constant:
    """At power-up. A memory's are one word throughout, or a write of each."""
    if not isinstance(kind, ir.ArrayType):
        return value
    if isinstance(value, ir.Constant):
        return kind([value] * kind.count if value.constant else None)
    words = [kind.element(0)] * kind.count
    while isinstance(value, Write):
        words[value.address.constant], value = value.data, value.before
    return kind(words)
