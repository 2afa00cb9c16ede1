"""Write the settings' JSON schema and VS Code's settings and texts: python tools/manifests.py

They come from the fields of `Settings`, the rule table and the message catalogue.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from messages import extension_texts

from csc_core.catalogue import ENGLISH, N_, SIMPLIFIED, TRADITIONAL, translations
from csc_core.rules import Rule
from csc_core.settings import KEYS, Settings
from csc_core.validation import choices

ROOT = Path(__file__).parents[1]
EXTENSION = ROOT / "editors" / "vscode"
_LOCALES = {SIMPLIFIED: "zh-cn", TRADITIONAL: "zh-tw"}
_EXTENSION_TEXTS = {
    "displayName": N_("Chinese Spell Checker (csc-lsp)"),
    "description": N_(
        "Underlines wrong Chinese characters and offers quick fixes. Your text stays on "
        "your machine."
    ),
    "untrusted": N_(
        "In Restricted Mode, the workspace's VS Code settings cannot choose the server's "
        "path, the model folder or Hunspell dictionaries."
    ),
    "command.checkWorkspace": N_("Check Workspace"),
    "command.checkFolder": N_("Check Folder for Typos"),
    "command.pickDownload": N_("Download the Model"),
    "command.showMenu": N_("Show Menu"),
    "command.install": N_("Install Server"),
    "command.restart": N_("Restart Server"),
    "command.showLog": N_("Show Log"),
    "path": N_(
        "Your own `csc-lsp` command: a name on `PATH`, or a path. `~` is your home folder. A "
        "relative path starts at the first workspace folder, and is used only if you trust "
        "the workspace. If empty, the server that the extension installed is used, or else "
        "`csc-lsp` on `PATH`."
    ),
}
_PRECEDENCE = N_(
    "As with every setting below, a project's `.csc.toml` or `[tool.csc]` takes precedence."
)

Json = dict[str, Any]


def generated() -> Iterator[tuple[Path, str]]:
    """Each file with what it should hold."""
    yield ROOT / "csc_core" / "data" / "settings.schema.json", _dumped(_file_schema())
    manifest = json.loads((EXTENSION / "package.json").read_bytes())
    section = manifest["contributes"]["configuration"]
    own = {"csc.path": section["properties"]["csc.path"]}
    section["properties"] = own | {f"csc.{key}": _vscode_setting(key) for key in KEYS}
    yield EXTENSION / "package.json", _dumped(manifest)
    yield EXTENSION / "package.nls.json", _dumped(_vscode_texts(ENGLISH))
    for language, locale in _LOCALES.items():
        yield EXTENSION / f"package.nls.{locale}.json", _dumped(_vscode_texts(language))
        said = translations(language)
        bundle = {text: said.get(text, text) for text in sorted(extension_texts())}
        yield EXTENSION / "l10n" / f"bundle.l10n.{locale}.json", _dumped(bundle)


def _schema(key: str) -> Json:
    """msgspec's schema for a key, in the plain form that VS Code's settings page can show."""
    kind, about = KEYS[key].type, KEYS[key].metadata
    schema = msgspec.json.schema(kind)
    definitions = schema.pop("$defs", {})

    def plain(node: Json) -> Json:
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]]
        if "enum" in node:
            return {"type": "string", "enum": choices(kind)}  # in our order: msgspec sorts them
        if node.get("type") == "object" and (names := choices(kind, of_keys=True)):
            each = dict.fromkeys(names, node["additionalProperties"])
            return {"type": "object", "properties": each, "additionalProperties": False}
        return node

    if "items" in about:
        schema["items"] |= about["items"]
    examples = {"examples": about["examples"]} if "examples" in about else {}
    default = getattr(Settings(), key)
    return {**json.loads(json.dumps(schema), object_hook=plain), **examples, "default": default}


def _file_schema() -> Json:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "csc-lsp settings",
        "description": "The keys of .csc.toml, and of [tool.csc] in pyproject.toml.",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            key: {"description": field.metadata["description"], **_schema(key)}
            for key, field in KEYS.items()
            if not field.metadata.get("editor_only")
        },
    }


def _vscode_setting(key: str) -> Json:
    order, schema = list(KEYS).index(key) + 1, _schema(key)
    if "choices" in KEYS[key].metadata:
        schema["enumDescriptions"] = [f"%{key}.{choice}%" for choice in schema["enum"]]
    if "enum" in schema.get("items", ()):
        schema["uniqueItems"] = True
    if choices(KEYS[key].type) == list(Rule):
        schema["items"]["enumDescriptions"] = [f"%rule.{rule}%" for rule in Rule]
    return {"order": order, "markdownDescription": f"%{key}%", "scope": "resource", **schema}


def _vscode_texts(language: str) -> dict[str, str]:
    english = dict(_EXTENSION_TEXTS)
    for key, field in KEYS.items():
        english[key] = field.metadata["description"]
        english |= {f"{key}.{name}": t for name, t in field.metadata.get("choices", {}).items()}
    english |= {f"rule.{rule}": rule.about.finds for rule in Rule}
    said = translations(language)
    texts = {name: said.get(text, text) for name, text in english.items()}
    texts[next(iter(KEYS))] += "\n\n" + said.get(_PRECEDENCE, _PRECEDENCE)
    return texts


def _dumped(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


if __name__ == "__main__":
    for file, text in generated():
        file.write_text(text, encoding="utf-8", newline="\n")
