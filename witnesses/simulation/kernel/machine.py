"""Vector machine code, written as Python arithmetic.

A search meets hundreds of drifts, and numba's type inference costs tenths of a second for each. So the
kernel goes straight to llvmlite, numba's back end. A `Value` stands for a vector of doubles or of 64-bit
words, and arithmetic on it appends instructions. LLVM splits the vectors to fit the processor at hand.
"""

import ctypes
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from llvmlite import binding, ir

REAL, WORD, POINTER = ir.DoubleType(), ir.IntType(64), ir.PointerType()
Operand: TypeAlias = "Value | float"
Index: TypeAlias = "Value | int"
# LLVM may fuse a product into a sum and regroup products. Sums keep their order: rounding tricks rely on it.
_LIBERTIES = dict.fromkeys(["fadd", "fsub", "fdiv"], ("contract",)) | {"fmul": ("contract", "reassoc", "nsz")}


class Value:
    """A scalar or a vector in the function being written."""

    def __init__(self, code: "Code", raw: Any) -> None:
        self.code, self.raw = code, raw

    @property
    def is_real(self) -> bool:
        return bool(getattr(self.raw.type, "element", self.raw.type) == REAL)

    def like(self, other: Operand) -> "Value":
        """`other` in the type of this value."""
        return other if isinstance(other, Value) else Value(self.code, self.raw.type(other))

    def _binary(self, real: str, word: str, other: Operand) -> "Value":
        builder, right = self.code.builder, self.like(other).raw
        if self.is_real:
            return Value(self.code, getattr(builder, real)(self.raw, right, flags=_LIBERTIES[real]))
        return Value(self.code, getattr(builder, word)(self.raw, right))

    def __add__(self, other: Operand) -> "Value":
        return self._binary("fadd", "add", other)

    def __sub__(self, other: Operand) -> "Value":
        return self._binary("fsub", "sub", other)

    def __mul__(self, other: Operand) -> "Value":
        return self._binary("fmul", "mul", other)

    def __truediv__(self, other: Operand) -> "Value":
        return self._binary("fdiv", "sdiv", other)

    def __and__(self, other: Index) -> "Value":
        return Value(self.code, self.code.builder.and_(self.raw, self.like(other).raw))

    def __or__(self, other: Index) -> "Value":
        return Value(self.code, self.code.builder.or_(self.raw, self.like(other).raw))

    def __xor__(self, other: Index) -> "Value":
        return Value(self.code, self.code.builder.xor(self.raw, self.like(other).raw))

    def __lshift__(self, places: int) -> "Value":
        return Value(self.code, self.code.builder.shl(self.raw, self.like(places).raw))

    def __rshift__(self, places: int) -> "Value":
        return Value(self.code, self.code.builder.lshr(self.raw, self.like(places).raw))

    def compare(self, relation: str, other: Operand) -> "Value":
        builder = self.code.builder
        comparison = builder.fcmp_ordered if self.is_real else builder.icmp_signed
        return Value(self.code, comparison(relation, self.raw, self.like(other).raw))

    def replace(self, condition: "Value", other: Operand) -> "Value":
        """`other` where the condition holds, and this value elsewhere."""
        return Value(self.code, self.code.builder.select(condition.raw, self.like(other).raw, self.raw))

    def replace_rarely(self, condition: "Value", other: Operand) -> "Value":
        """As `replace`. A single number gets a branch, which costs nothing while it is not taken."""
        if self.raw.type.count > 1:
            return self.replace(condition, other)
        builder, place = self.code.builder, self.code.variable(self)
        with builder.if_then(builder.extract_element(condition.raw, WORD(0)), likely=False):
            # Empty assembly keeps LLVM from turning the branch back into a selection.
            builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
            place.store(0, self.like(other))
        return place.scalar(0)

    def reinterpret(self) -> "Value":
        """The bits of a vector of doubles as words, or the reverse."""
        kind = ir.VectorType(WORD if self.is_real else REAL, self.raw.type.count)
        return Value(self.code, self.code.builder.bitcast(self.raw, kind))

    def intrinsic(self, name: str, *others: Operand) -> "Value":
        arguments = [self.raw, *(self.like(other).raw for other in others)]
        return self.code.call_library(f"llvm.{name}.v{self.raw.type.count}f64", arguments)

    def lane_by_lane(self, name: str, *others: "Value") -> "Value":
        """A function of the C library, which takes scalars."""
        builder, result = self.code.builder, self.raw
        for lane in map(WORD, range(self.raw.type.count)):
            scalars = [builder.extract_element(value.raw, lane) for value in (self, *others)]
            result = builder.insert_element(result, self.code.call_library(name, scalars).raw, lane)
        return Value(self.code, result)


class Memory:
    """An array that the function being written reads or writes."""

    def __init__(self, code: "Code", raw: Any, element: Any = REAL) -> None:
        self.code, self.raw, self.element = code, raw, element

    def at(self, index: Index) -> "Memory":
        address = self.code.builder.gep(self.raw, [self.code.word(index).raw], source_etype=self.element)
        return Memory(self.code, address, self.element)

    def scalar(self, index: Index) -> Value:
        return Value(self.code, self.code.builder.load(self.at(index).raw, typ=self.element, align=8))

    def load(self, index: Index, width: int) -> Value:
        kind = ir.VectorType(self.element, width)
        return Value(self.code, self.code.builder.load(self.at(index).raw, typ=kind, align=8))

    def broadcast(self, index: Index, width: int) -> Value:
        single, first = self.load(index, 1).raw, ir.VectorType(ir.IntType(32), width)(None)
        return Value(self.code, self.code.builder.shuffle_vector(single, single, first))

    def store(self, index: Index, value: Value) -> None:
        self.code.builder.store(value.raw, self.at(index).raw, align=8)


class Code:
    """One function being written. It takes arrays that do not overlap, then whole numbers."""

    def __init__(self, module: Any, name: str, arrays: Sequence[Any], words: int = 0) -> None:
        signature = ir.FunctionType(ir.VoidType(), [POINTER] * len(arrays) + [WORD] * words)
        self.function = ir.Function(module, signature, name)
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        pointers = self.function.args[: len(arrays)]
        for pointer in pointers:
            pointer.add_attribute("noalias")
        self.arrays = [Memory(self, raw, element) for raw, element in zip(pointers, arrays, strict=True)]
        self.words = [Value(self, raw) for raw in self.function.args[len(arrays) :]]

    def word(self, index: Index) -> Value:
        return index if isinstance(index, Value) else Value(self, WORD(index))

    def filled(self, number: float, width: int) -> Value:
        return Value(self, ir.VectorType(REAL, width)(number))

    def variable(self, initial: Value) -> Memory:
        """A place for a value that changes in a loop. LLVM keeps it in registers."""
        with self.builder.goto_entry_block():
            raw = self.builder.alloca(initial.raw.type)
        raw.type = POINTER
        place = Memory(self, raw, initial.raw.type)
        place.store(0, initial)
        return place

    @contextmanager
    def loop(self, start: Index, stop: Index, stride: int = 1) -> Iterator[Value]:
        builder, before = self.builder, self.builder.block
        test, body, after = (self.function.append_basic_block() for _ in range(3))
        builder.branch(test)
        builder.position_at_end(test)
        counter = Value(self, builder.phi(WORD))
        counter.raw.add_incoming(self.word(start).raw, before)
        builder.cbranch(counter.compare("<", stop).raw, body, after)
        builder.position_at_end(body)
        yield counter
        counter.raw.add_incoming((counter + stride).raw, builder.block)
        builder.branch(test)
        builder.position_at_end(after)

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self.builder.if_then(condition.raw):
            yield

    def call(self, callee: "Code", *arguments: Memory | Value) -> None:
        self.builder.call(callee.function, [argument.raw for argument in arguments])

    def call_address(self, address: Value, *arguments: Memory | Value) -> None:
        raws = [argument.raw for argument in arguments]
        signature = ir.FunctionType(ir.VoidType(), [raw.type for raw in raws])
        self.builder.call(self.builder.inttoptr(address.raw, signature.as_pointer()), raws)

    def call_library(self, name: str, arguments: Sequence[Any]) -> Value:
        module, kind = self.function.module, arguments[0].type
        signature = ir.FunctionType(kind, [kind] * len(arguments))
        function = module.globals.get(name) or ir.Function(module, signature, name)
        return Value(self, self.builder.call(function, arguments))

    def finish(self) -> None:
        self.builder.ret_void()


class Compiled:
    """The machine code of a function and of those in its module. A call releases the GIL.

    The engine is MCJIT, set up as numba sets it up. It owns the code, which lives as long as this object.
    """

    def __init__(self, code: Code, optimise: bool = False) -> None:
        with _COMPILER_LOCK:
            machine = _target_machine()
            module = binding.parse_assembly(str(code.function.module), binding.create_context())
            module.data_layout = str(machine.target_data)
            passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(2))
            (passes.getModulePassManager() if optimise else _cheap_passes()).run(module, passes)
            self._engine = binding.create_mcjit_compiler(module, machine)
            self._engine.finalize_object()
            self.address: int = self._engine.get_function_address(code.function.name)
            # The machine code stays. Left in, the module would outlive its context when the engine is freed.
            self._engine.remove_module(module)
        arguments = [ctypes.c_void_p] * len(code.arrays) + [ctypes.c_int64] * len(code.words)
        self.call: Callable[..., None] = ctypes.CFUNCTYPE(None, *arguments)(self.address)


_COMPILER_LOCK = threading.Lock()


def new_module() -> Any:
    module = ir.Module()
    module.triple = binding.get_process_triple()
    return module


def _cheap_passes() -> Any:
    manager = binding.create_new_module_pass_manager()
    manager.add_sroa_pass()
    return manager


def _target_machine() -> Any:
    """A new one each time, because an engine takes ownership of its machine."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(
        cpu=binding.get_host_cpu_name(),
        features=binding.get_host_cpu_features().flatten(),
        reloc="static" if target.name.startswith("x86") else "pic" if "ppc" in target.name else "default",
        codemodel="jitdefault",
        jit=True,
    )
