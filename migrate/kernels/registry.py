"""Finds the kernel that gives an op's meaning in a release, and matches its parameters with the op."""

import inspect
import re
import typing
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from migrate.catalog import attributes, data
from migrate.catalog.names import match, tensor_forms
from migrate.catalog.signatures import Signature, nearest_signature
from migrate.graph import Op, Value
from migrate.kernels.arguments import ATTRIBUTE, FORMS, Form
from migrate.release import Release

if TYPE_CHECKING:
    from migrate.kernels.domains import Domain

Function = TypeVar("Function", bound=Callable[..., Any])


class NoKernel(Exception):
    """No kernel covers this op, or this use of it. That leaves it unchecked, which is not a failure."""


class Kernel(NamedTuple):
    function: Callable[..., Any]
    spec: str
    since: Release
    until: Release
    ignoring: str
    domain: Mapping[str, "Domain"]


KERNELS: dict[str, list[Kernel]] = defaultdict(list)


def kernel(
    *specs: str,
    since: str = "0.0",
    until: str = "999.0",
    ignoring: str = "",
    domain: Mapping[str, "Domain"] | None = None,
) -> Callable[[Function], Function]:
    """Registers a function as the meaning of some ops, from the release `since` up to but not including `until`.

    A spec is an op's name, as in `"relu"` or `"pd_op.relu"`. Parameters take the slot or attribute of their own name,
    whatever its case, unless the spec says otherwise: `"top_k_v2(k=K|k) -> Out, Indices"`. A returned tuple fills
    the outputs after `->`, or those of the signature. `ignoring` names what has no bearing on the result.
    `domain` gives, by parameter, a way to draw valid inputs where arbitrary numbers will not do.
    """

    def register(function: Function) -> Function:
        span = Release.parse(since), Release.parse(until)
        for spec in specs:
            KERNELS[re.split(r"[( ]", spec)[0]].append(Kernel(function, spec, *span, ignoring, domain or {}))
        return function

    return register


class Parameter(NamedTuple):
    name: str
    annotation: Any
    form: Form
    slots: list[str]
    attr: str | None
    default: Any

    def values(self, op: Op) -> list[Value]:
        """The variables that supply it, if it is not an attribute."""
        return next((op.inputs[slot] for slot in self.slots if op.inputs.get(slot)), [])


@dataclass(frozen=True)
class Binding:
    """A kernel, matched with one op type of one release."""

    kernel: Kernel
    parameters: list[Parameter]
    outputs: list[str]
    lists: frozenset[str]
    """The outputs that hold several tensors."""
    covered: frozenset[str]

    def arguments(self, op: Op, held: Mapping[Value, Any], supplied: Mapping[Any, Any]) -> dict[str, Any]:
        """`supplied` has what the interpreter itself provides, by annotation."""
        arguments = {}
        for parameter in self.parameters:
            name, annotation, (from_tensors, from_attribute), _, attr, default = parameter
            if from_tensors and (values := parameter.values(op)):
                arguments[name] = from_tensors([held[value] for value in values])
            elif from_attribute and (found := op.attrs.get(attr or "", default)) is not None:
                arguments[name] = from_attribute(found)
            else:
                arguments[name] = op if annotation is Op else supplied.get(annotation, default)
        return arguments


@cache
def load() -> None:
    data.import_modules("migrate.kernels")


def binding_for(op: Op, release: Release) -> Binding:
    load()
    binding = _bind(op.type, release) if nearest_signature(op.type) else _bind_custom(op, release)
    if binding is None:
        raise NoKernel(f"there is no kernel for {op.type}")
    if unread := attributes.unread(op, release, binding.covered):
        raise NoKernel(f"the kernel for {op.type} does not cover {', '.join(unread)}")
    return binding


def _find(op_type: str, release: Release) -> Kernel | None:
    """An in-place PIR op computes what its plain twin does."""
    candidates = KERNELS.get(op_type) or KERNELS.get(op_type.removesuffix("_"), [])
    return next((kernel for kernel in candidates if kernel.since <= release < kernel.until), None)


@cache
def _bind(op_type: str, release: Release) -> Binding | None:
    found = _find(op_type, release)
    return found and _binding(found, nearest_signature(op_type, release) or Signature())


def _bind_custom(op: Op, release: Release) -> Binding | None:
    def flags(slots: dict[str, list[Value]]) -> dict[str, str]:
        return {slot: "list" if len(values) > 1 else "" for slot, values in slots.items()}

    found = _find(op.type, release)
    return found and _binding(found, Signature(flags(op.inputs), flags(op.outputs), op.kinds))


def _binding(kernel: Kernel, known: Signature) -> Binding:
    """A kernel sees only the attributes that its release defines."""
    head, _, results = kernel.spec.partition("->")
    renamed = {name: sources.split("|") for name, sources in re.findall(r"(\w+)=([\w|]+)", head)}
    slots = [*known.inputs, *known.tensor_attrs]
    defaults = known.extras | known.defaults
    hints = typing.get_type_hints(kernel.function, include_extras=True)
    parameters = []
    for name, declared in list(inspect.signature(kernel.function).parameters.items())[1:]:
        form, sources = FORMS.get(hints[name], ATTRIBUTE), renamed.get(name, [name])
        attrs = [match(source, [*known.attrs, *known.extras]) for source in reversed(sources)]
        attr = next(filter(None, attrs), None) if form.from_attribute else None
        wanted = [*sources, *tensor_forms(sources[-1])] if name in renamed else tensor_forms(name)
        found = [match(source, slots) for source in (wanted if form.from_attribute else sources) if form.from_tensors]
        own_default = None if declared.default is inspect.Parameter.empty else declared.default
        default = defaults.get(attr or "", own_default)
        parameters.append(Parameter(name, hints[name], form, list(dict.fromkeys(filter(None, found))), attr, default))
    outputs = re.findall(r"\w+", results) or sorted(known.outputs, key=lambda slot: "side" in known.outputs[slot])
    covered = {name for parameter in parameters for name in (*parameter.slots, parameter.attr or "")}
    lists = frozenset(slot for slot, flags in known.outputs.items() if "list" in flags)
    return Binding(kernel, parameters, outputs, lists, frozenset(covered | set(kernel.ignoring.split())))
