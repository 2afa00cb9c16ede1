# Written by tools/hook.py.
- id: csc-lsp
  name: Chinese typos
  description: Report wrong Chinese characters and confused words in the lines being committed.
  entry: csc-lsp check --pre-commit
  language: python
  require_serial: true  # each process would load the model again
  files: |
    (?ix)(
      \.( adoc | arb | asciidoc | ass | astro | bash | bib | c | cc | cfg | cjs | clj | cljc |
      cljs | cmake | cpp | cs | css | cts | cu | cuh | cxx | dart | docm | docx | dotx | el |
      erl | ex | exs | go | gradle | groovy | h | hh | hpp | hrl | hs | htm | html | hxx | ini |
      ipynb | java | jl | js | json | jsonc | jsx | kt | kts | latex | less | ltx | lua | m |
      markdown | md | mdown | mdx | mjs | mk | mkd | mm | mts | org | php | pl | pm | po |
      properties | proto | ps1 | psm1 | py | pyi | pyw | qmd | r | rb | rest | resw | resx | rmd
      | rs | rst | scala | scss | sh | sql | srt | ssa | strings | stringsdict | svelte | swift
      | tex | text | tf | toml | ts | tsx | txt | typ | vtt | vue | wxml | wxs | xhtml | xlf |
      xliff | xml | yaml | yml | zig | zsh ) | (^|/)( cmakelists\.txt | commit_editmsg |
      dockerfile | gemfile | makefile | merge_msg | rakefile | readme | squash_msg | tag_editmsg
      )
    )$
