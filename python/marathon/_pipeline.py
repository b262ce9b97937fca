"""How Numba treats each function of a game: it only lowers it, and stops at the first that fails.

Left alone, Numba tries each caller of that one again in other ways, for a time that grows
exponentially with the depth of the call.
"""

from __future__ import annotations

import os
import re
import traceback
from typing import Any

from numba.core.compiler import Compiler

# A playout is inlined into one loop. So are the other steps, but for these, since copies of them
# would only make compiling slower.
_APART = re.compile(r"\.(finish|apply|\w*move_facts|resample|_\w+_apart|_shuffled|distance)\.")

# A Numba without these still compiles the game, only more slowly.
_PRIVATE = ("_optimize_final_module", "_finalize_final_module", "_finalized")

_CAUSES = [
    (r"Unknown attribute '(\w+)' of type (?:field|numbers)", r"a row has no method \1"),
    (r"(?:Unknown attribute '|Cannot resolve setattr: \(\S+\)\.)(\w+)", r"it cannot use .\1 here"),
    (r"Untyped global name '(\w+)'", r"it cannot use \1"),
    (r"NameError: (.*)", r"\1"),
    (r">>> whole\(", r"a field holds only whole numbers"),
    (r"Cannot unify .*? for '(\w+)", r"\1 must keep to one type"),
    (r">>> (?:static_)?setitem\((?:numbers|list)", r"only a field can be changed"),
    (r">>> (\w+\(.*\))", r"it has no \1"),
    (r"Failed in .*\n(.+)", r"\1"),
    (r"(.+)", r"\1"),
]


class Refusal(BaseException):
    """Its arguments are a file, a line and the cause. Numba would catch a plain Exception."""

    def explain(self, name: str) -> str:
        """What follows the name of the game's file in a notice."""
        path, line, cause = self.args
        places = [(path, line)]
        for frame, _ in reversed(list(traceback.walk_tb(self.__traceback__))):
            if call := getattr(frame.f_locals.get("self"), "loc", None):  # Numba was typing it
                places.append((call.filename, call.line))
        outside = (at for at in places if os.path.dirname(at[0]) != os.path.dirname(__file__))
        path, line = next((at for at in outside if "marathon_steps" not in at[0]), places[0])
        return f"{'' if path == name else f': {path}'}:{line}: Numba refuses this: {cause[:200]}"


def _as_part(result: Any) -> Any:
    """Numba optimises each function and makes machine code of it, with all that it calls, and again
    for each caller. Only the outermost is ever run, so the others are left as they are lowered."""
    library = result.library
    if all(hasattr(library, name) for name in _PRIVATE):
        library._optimize_final_module = lambda: None
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)
    key = object().__sizeof__  # any built-in function that is unlike all others
    result.target_context.insert_user_function(key, result.fndesc, [library])
    return result._replace(entry_point=key)


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.flags.forceinline = not _APART.search(function.__qualname__)
        try:
            return _as_part(super().compile_extra(function))
        except Exception as error:
            text = re.sub(r"\x1b\[[0-9;]*m|#\w+", "", str(error)) or type(error).__name__
            matches = ((re.search(pattern, text), cause) for pattern, cause in _CAUSES)
            cause = next(match.expand(cause) for match, cause in matches if match)
            code = function.__code__
            place = getattr(error, "loc", None)
            is_own = getattr(place, "filename", "") == code.co_filename
            line = getattr(place, "line") if is_own else code.co_firstlineno
            raise Refusal(code.co_filename, line, cause) from error


JIT_OPTIONS = {
    "pipeline_class": _Compiler,
    "boundscheck": True,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
