"""Which annotations a framework acts on, and which of a class's it applies to each of its methods."""

from itertools import accumulate

from clonegate.java.facts.declared import FileFacts, MethodFacts
from clonegate.java.tokens import lex

# Any annotation that is not listed may be one that a framework acts on.
INERT = frozenset(
    "Override SuppressWarnings SafeVarargs Nullable Nonnull NotNull CheckForNull VisibleForTesting".split()
)
_ON_EACH_METHOD = frozenset(
    """Transactional TransactionAttribute PreAuthorize PostAuthorize Secured RolesAllowed PermitAll DenyAll
    RequiresPermissions RequiresRoles RequiresAuthentication Async Asynchronous Cacheable CacheEvict Retryable
    Validated Lock""".split()
)


def annotations_from_class(method: MethodFacts) -> list[str]:
    """A proxy sees no private or static method, and one that the method has itself takes the place of its class's."""
    if method.static or method.constructor or method.visibility == "private":
        return []
    return [name for name in method.owner.annotations if name in _ON_EACH_METHOD and name not in method.annotations]


def written_from_class(file: FileFacts, method: MethodFacts) -> list[str]:
    """The same, with their arguments."""
    names = annotations_from_class(method)
    tokens = lex(file.source[method.owner.start_byte : method.start_byte].decode(errors="replace")) if names else []
    written = []
    for start in (tokens.index(name) for name in names if name in tokens):
        depths = accumulate((token == "(") - (token == ")") for token in tokens[start + 1 :])
        size = next((at for at, depth in enumerate(depths, 1) if not depth), 0) if tokens[start + 1] == "(" else 0
        written.append("@" + "".join(tokens[start : start + 1 + size]))
    return written
