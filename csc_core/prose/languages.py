"""The table of formats, and which one a file is in by its name or by what an editor calls it."""

from dataclasses import dataclass
from pathlib import PureWindowsPath


@dataclass(frozen=True, slots=True)
class Language:
    files: str  # extensions with their dot, and whole names, in lower case
    comment: tuple[str, str] | None = None
    lexer: str | None = None  # Pygments' name, for source code
    aliases: str = ""  # the ids of Neovim, Helix and Emacs, where they differ
    passes_for: str = ""  # the rows whose ids editors give its files, knowing no better
    # Functions go by `module:name`, so that only the parsers in use are imported.
    reader: str = ""  # in csc_core.prose; source code needs none but its lexer
    comment_reader: str = ""  # likewise, if `reader` does not report the comments
    mender: str = ""  # in csc_core.fixing, if a fix can break links or layout


_HASH, _SLASHES, _DASHES = ("#", ""), ("//", ""), ("--", "")
_SEMICOLONS, _PERCENT = (";;", ""), ("%", "")
_BLOCK, _SGML = ("/*", "*/"), ("<!--", "-->")

PLAIN_TEXT = "plaintext"
LANGUAGES = {
    PLAIN_TEXT: Language(
        ".txt .text readme", aliases="text plain txt fundamental", reader="lines:read_plain_text"
    ),
    "markdown": Language(
        ".md .markdown .mdown .mkd .rmd .qmd",
        _SGML,
        aliases="md gfm pandoc quarto rmd rmarkdown",
        reader="markdown:read_markdown",
        comment_reader="markdown:read_comments",
        mender="markdown:mend_markdown",
    ),
    "mdx": Language(
        ".mdx",
        ("{/*", "*/}"),
        aliases="markdown.mdx",
        passes_for="markdown",
        reader="markdown:read_mdx",
        comment_reader="markdown:read_mdx_comments",
        mender="markdown:mend_mdx",
    ),
    "html": Language(
        ".html .htm .xhtml",
        _SGML,
        aliases="xhtml mhtml htmldjango django-html",
        passes_for="xml",
        reader="components:read_html",
    ),
    "vue": Language(".vue", _SGML, passes_for="html", reader="components:read_vue"),
    "svelte": Language(".svelte", _SGML, passes_for="html", reader="components:read_svelte"),
    "astro": Language(".astro", _SGML, passes_for="html", reader="components:read_astro"),
    "wxml": Language(".wxml", _SGML, passes_for="html xml", reader="components:read_vue"),
    "json": Language(
        ".json .jsonc .arb",
        _SLASHES,
        "json",
        "jsonc js-json arb",
        "javascript",
        reader="resources:read_json",
    ),
    "properties": Language(
        ".properties",
        _HASH,
        "properties",
        "java-properties jproperties conf-javaprop",
        "ini",
        reader="resources:read_properties",
    ),
    "po": Language(".po", _HASH, "pot", "gettext", reader="resources:read_po"),
    "strings": Language(".strings", _BLOCK, "c", reader="resources:read_apple_strings"),
    "latex": Language(
        ".tex .ltx .latex",
        _PERCENT,
        aliases="tex plaintex plain-tex context",
        reader="latex:read_latex",
    ),
    "typst": Language(".typ", _SLASHES, aliases="typ", reader="typst:read_typst"),
    "restructuredtext": Language(
        ".rst .rest", ("..", ""), aliases="rst", reader="rst:read_rst", mender="rst:mend_rst"
    ),
    "git-commit": Language(
        "commit_editmsg merge_msg tag_editmsg squash_msg",
        _HASH,
        aliases="gitcommit scminput",
        reader="commit:read_commit_message",
    ),
    "srt": Language(".srt", aliases="subrip subtitles", reader="subtitles:read_subtitles"),
    "vtt": Language(".vtt", aliases="webvtt", reader="subtitles:read_subtitles"),
    "ass": Language(".ass .ssa", (";", ""), aliases="ssa", reader="subtitles:read_substation"),
    "asciidoc": Language(
        ".adoc .asciidoc",
        _SLASHES,
        aliases="adoc asciidoctor",
        reader="asciidoc:read_asciidoc",
        mender="titles:mend_asciidoc",
    ),
    "org": Language(".org", _HASH, reader="org:read_org", mender="titles:mend_org"),
    "bibtex": Language(".bib", _PERCENT, aliases="bib biblatex", reader="bibtex:read_bibtex"),
    "c": Language(".c", _SLASHES, "c"),
    "clojure": Language(".clj .cljs .cljc", _SEMICOLONS, "clojure"),
    "cmake": Language(".cmake cmakelists.txt", _HASH, "cmake"),
    "cpp": Language(
        ".h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh", _SLASHES, "cpp", "c++ cuda cuda-cpp", "c"
    ),
    "csharp": Language(".cs", _SLASHES, "csharp", "cs c-sharp"),
    "css": Language(".css", _BLOCK, "css"),
    "dart": Language(".dart", _SLASHES, "dart"),
    "dockerfile": Language("dockerfile", _HASH, "docker"),
    "elixir": Language(".ex .exs", _HASH, "elixir"),
    "emacs-lisp": Language(".el", _SEMICOLONS, "emacs-lisp", "elisp"),
    "erlang": Language(".erl .hrl", _PERCENT, "erlang"),
    "go": Language(".go", _SLASHES, "go"),
    "groovy": Language(".groovy .gradle", _SLASHES, "groovy"),
    "haskell": Language(".hs", _DASHES, "haskell"),
    "ini": Language(
        ".ini .cfg", (";", ""), "ini", "dosini", "properties", reader="resources:read_ini"
    ),
    "java": Language(".java", _SLASHES, "java"),
    "javascript": Language(
        ".js .mjs .cjs .jsx .wxs",
        _SLASHES,
        "javascript",
        "js jsx javascriptreact",
        "xml",
        reader="script:read_script",
    ),
    "julia": Language(".jl", _HASH, "julia"),
    "kotlin": Language(".kt .kts", _SLASHES, "kotlin"),
    "less": Language(".less", _SLASHES, "less"),
    "lua": Language(".lua", _DASHES, "lua"),
    "makefile": Language(".mk makefile", _HASH, "make", "make"),
    "objective-c": Language(".m .mm", _SLASHES, "objective-c", "objc objcpp objective-cpp"),
    "perl": Language(".pl .pm", _HASH, "perl"),
    "php": Language(".php", _SLASHES, "php"),
    "powershell": Language(".ps1 .psm1", _HASH, "powershell", "ps1"),
    "proto": Language(".proto", _SLASHES, "protobuf", "proto3 protobuf"),
    "python": Language(".py .pyi .pyw", _HASH, "python"),
    "r": Language(".r", _HASH, "r"),
    "ruby": Language(".rb gemfile rakefile", _HASH, "ruby"),
    "rust": Language(".rs", _SLASHES, "rust"),
    "scala": Language(".scala", _SLASHES, "scala"),
    "scss": Language(".scss", _SLASHES, "scss"),
    "shellscript": Language(".sh .bash .zsh", _HASH, "bash", "sh bash zsh shell"),
    "sql": Language(".sql", _DASHES, "sql"),
    "swift": Language(".swift", _SLASHES, "swift"),
    "terraform": Language(".tf", _HASH, "terraform", "hcl"),
    "toml": Language(".toml", _HASH, "toml", "conf-toml", reader="resources:read_toml"),
    "typescript": Language(
        ".ts .mts .cts .tsx",
        _SLASHES,
        "typescript",
        "ts tsx typescriptreact",
        reader="script:read_script",
    ),
    "xml": Language(
        ".xml .xlf .xliff .resx .resw .stringsdict",
        _SGML,
        "xml",
        "nxml xliff",
        reader="xml:read_xml",
    ),
    "yaml": Language(".yaml .yml", _HASH, "yaml", "dockercompose", reader="resources:read_yaml"),
    "zig": Language(".zig", _SLASHES, "zig"),
}
_BY_FILE = {file: name for name, language in LANGUAGES.items() for file in language.files.split()}
_BY_ID = {
    alias: name
    for name, language in LANGUAGES.items()
    for alias in (name, *language.aliases.split())
}


def language_of(file_name: str) -> str | None:
    """The language id for a file's name or path; None if it is of no known kind."""
    path = PureWindowsPath(file_name.lower())  # takes either separator
    return _BY_FILE.get(path.name) or _BY_FILE.get(path.suffix)


def resolve_language(language_id: str, file_name: str = "") -> str:
    """The language of an editor's document. The name decides where the id says too little."""
    by_id = _BY_ID.get(language_id.lower(), PLAIN_TEXT)
    by_name = language_of(file_name)
    if by_name and (by_id == PLAIN_TEXT or by_id in LANGUAGES[by_name].passes_for.split()):
        return by_name
    return by_id


def comment_syntax(language: str) -> tuple[str, str] | None:
    """The opener and closer (perhaps empty) of a one-line comment; None if there is none."""
    return LANGUAGES[resolve_language(language)].comment
