"""The members that Lombok, or the compiler for a record, adds to a class without their being written."""

from clonegate.java.facts.declared import FieldFacts, TypeFacts

_LOGGERS = {
    "Slf4j": "org.slf4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "Log4j": "org.apache.log4j.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
    "Log": "java.util.logging.Logger",
    "JBossLog": "org.jboss.logging.Logger",
}
_NESTING = frozenset(("Builder", "SuperBuilder", "FieldNameConstants"))
_SETTING = frozenset(("Setter", "Data"))
_GETTING = frozenset(("Getter", "Data", "Value"))
_ACCESSING = _SETTING | _GETTING | {"With", "Delegate"}


def logger_type(owner: TypeFacts, name: str) -> str | None:
    if name != "log" or any(field.name == name for field in owner.fields):
        return None
    return next((_LOGGERS[annotation] for annotation in owner.annotations if annotation in _LOGGERS), None)


def may_generate(owner: TypeFacts, method: str) -> bool:
    for field in owner.fields:
        has_accessors = owner.kind == "record" or not _ACCESSING.isdisjoint(owner.annotations + field.annotations)
        stem = field.name.lower().removeprefix("is")
        names = (f"{prefix}{infix}{stem}" for prefix in ("", "get", "set", "with") for infix in ("", "is"))
        if has_accessors and ("Delegate" in field.annotations or method.lower() in names):
            return True
    return False


def has_setter(field: FieldFacts) -> bool:
    return not _SETTING.isdisjoint(field.annotations + field.owner.annotations)


def field_read_by(owner: TypeFacts, getter: str) -> FieldFacts | None:
    for field in owner.fields:
        stem = field.name[0].upper() + field.name[1:]
        name = field.name if owner.kind == "record" else f"is{stem}" if field.type == "boolean" else f"get{stem}"
        if name == getter and (owner.kind == "record" or _GETTING.intersection(owner.annotations + field.annotations)):
            return field
    return None


def adds_types(owner: TypeFacts) -> bool:
    annotations = (name for each in (owner, *owner.methods) for name in each.annotations)
    return not _NESTING.isdisjoint(annotations)
