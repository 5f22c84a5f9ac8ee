"""Numba's compiler, cut down to what plain loops over records need.

Numba optimises every function together with all that it calls, and makes machine code of it, so
a leaf ten calls deep is compiled ten times. Here a helper stops at LLVM's intermediate code, and
a kernel gathers its helpers and optimises the whole once. This leans on Numba's internals, which
is why pyproject.toml allows only the versions that were tested.
"""

import secrets
from collections.abc import Callable
from typing import Any, ClassVar

from llvmlite import binding
from numba.core import (
    codegen,
    compiler,
    compiler_machinery,
    cpu_options,
    registry,
    typed_passes,
    untyped_passes,
)

from mstools.compiled.lowering import DirectLower


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _DirectLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name, lowering_class = "mstools_lowering", DirectLower


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    _DirectLowering,
    typed_passes.NoPythonBackend,
)


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def add_llvm_module(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True


class _KernelLibrary(_HelperLibrary):
    def finalize(self) -> None:
        self.optimise()
        self._finalize_final_module()

    def optimise(self) -> None:
        module = self._final_module
        exported = {function.name for function in module.functions if not function.is_declaration}
        for library in self._all_linked():
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:  # private ones can be inlined, changed and dropped
            if not function.is_declaration and function.name not in exported:
                function.linkage = binding.Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(module, builder)

    def _all_linked(self) -> list[Any]:
        """Callers come before what they call, or the linker would drop it as unused."""
        found: dict[Any, None] = {}

        def visit(library: Any) -> None:
            if library not in found:
                for callee in library._linking_libraries * isinstance(library, _HelperLibrary):
                    visit(callee)
                found[library] = None

        visit(self)
        return list(found)[-2::-1]


class _RememberedTyping:
    """Numba tries each of its hundreds of templates on every operator that it meets."""

    _signatures: ClassVar[dict[object, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, kinds: Any, keywords: Any) -> Any:
        key = function, tuple(kinds), tuple(keywords.items())
        if key not in self._signatures:
            self._signatures[key] = self._context.resolve_function_type(function, kinds, keywords)
        return self._signatures[key]


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    library_class: Any = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        state, manager = self.state, compiler_machinery.PassManager("mstools")
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx = _RememberedTyping(state.typingctx)
        # Numba's serial number would repeat in another process, whose code this one may load.
        state.func_id.unique_id = secrets.randbits(48)
        for each in _PASSES:
            manager.add_pass(each)
        manager.finalize()
        return [manager]


class _HelperCompiler(KernelCompiler):
    library_class = _HelperLibrary


def compile_helper(function: Callable[..., Any], is_inlined: bool, kinds: tuple[Any, ...]) -> Any:
    """Numba's result for a function on arguments of the given types, ready to link."""
    return _compile(_HelperCompiler, function, kinds, is_inlined)


def compile_alone(function: Callable[..., Any], signature: Any) -> tuple[str, bytes]:
    """The symbol and the object file of a function that only compiled code calls."""
    compiled = _compile(KernelCompiler, function, signature.args, is_inlined=False)
    if compiled.signature != signature:
        raise TypeError(f"{function.__name__} returns {compiled.signature.return_type}")
    library = compiled.library
    library.optimise()
    return compiled.fndesc.llvm_func_name, library.codegen._tm.emit_object(library._final_module)


def load(symbol: str, object_file: bytes) -> int:
    """Put such a function in memory, and return its address."""
    engine = registry.cpu_target.target_context.codegen()._engine._ee
    engine.add_object_file(binding.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    return int(engine.get_function_address(symbol))


def _compile(
    pipeline: type[KernelCompiler],
    function: Callable[..., Any],
    kinds: tuple[Any, ...],
    is_inlined: bool,
) -> Any:
    flags, target = compiler.Flags(), registry.cpu_target
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.fastmath = "numpy", cpu_options.FastMathOptions(False)
    flags.forceinline = is_inlined
    contexts = target.typing_context, target.target_context
    return pipeline(*contexts, None, kinds, None, flags, {}).compile_extra(function)
