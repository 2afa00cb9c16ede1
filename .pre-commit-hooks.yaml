- id: csc-lsp
  name: Chinese typos
  description: Report wrong Chinese characters and confused words.
  entry: csc-lsp check --model small  # named, so that every machine gives the same findings
  language: python
  files: '(?i)\.(md|markdown|mdx|txt|rst|tex|typ|html?|srt|vtt)$'
  require_serial: true  # each process would load the model again
