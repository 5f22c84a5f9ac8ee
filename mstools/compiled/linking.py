"""A shortcut through Numba's compiler that takes a third off the wait of a first run.

Numba optimises every function together with all that it calls, and makes machine code of it,
so a leaf ten calls deep is compiled ten times. A helper is only ever linked into a kernel,
which is optimised as a whole, so here it skips both steps. This leans on Numba's internals:
versions that it was not tested with take the usual way.
"""

from typing import Any

import numba
from llvmlite import binding
from numba.core import codegen, compiler

_TESTED_VERSIONS = {(0, 68)}

_Library: Any = codegen.JITCodeLibrary
_Compiler: Any = compiler.Compiler


class _LinkOnlyLibrary(_Library):  # type: ignore[misc]
    _final_module: Any

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # keeps the code for callers
        # Numba goes on to write to the function's environment, so that much must exist.
        names = (variable.name for variable in self._final_module.global_variables)
        stubs = (f'@"{name}" = common global ptr null' for name in names if "NumbaEnv" in name)
        self._final_module = binding.parse_assembly("\n".join(stubs))
        super()._finalize_final_module()


class _LinkOnlyCompiler(_Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        generator = self.state.targetctx.codegen()
        self.state.library = _LinkOnlyLibrary(generator, function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


HELPER_COMPILER = _LinkOnlyCompiler if numba.version_info.short in _TESTED_VERSIONS else _Compiler
