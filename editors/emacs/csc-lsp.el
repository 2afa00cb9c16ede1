;;; csc-lsp.el --- Chinese spelling through Eglot  -*- lexical-binding: t; -*-

;;; Commentary:

;; Load this from your init file.  Eglot runs one server in a buffer, so csc-lsp takes
;; the place of any other in `csc-lsp-modes', and gives way to any in `csc-lsp-code-modes'.

;;; Code:

(defvar eglot-server-programs)
(declare-function eglot--lookup-mode "eglot")

;; tools/editor_lists.py writes these two lists.
(defconst csc-lsp--languages (split-string "
  plaintext plain txt markdown md gfm pandoc quarto rmd rmarkdown mdx markdown.mdx html xhtml mhtml
  htmldjango django-html vue svelte astro wxml json jsonc js-json arb properties java-properties
  jproperties conf-javaprop po gettext strings latex tex plaintex plain-tex context typst typ
  restructuredtext rst git-commit gitcommit scminput srt subrip subtitles vtt webvtt ass ssa
  asciidoc adoc asciidoctor org bibtex bib biblatex c clojure cmake cpp c++ cuda cuda-cpp csharp cs
  c-sharp css dart dockerfile elixir emacs-lisp elisp erlang go groovy haskell ini dosini java
  javascript js jsx javascriptreact julia kotlin less lua makefile make objective-c objc objcpp
  objective-cpp perl php powershell ps1 proto proto3 protobuf python r ruby rust scala scss
  shellscript sh bash zsh shell sql swift terraform hcl toml conf-toml typescript ts tsx
  typescriptreact xml nxml xliff yaml dockercompose zig
"))
(defconst csc-lsp--files (split-string "
  .txt .text readme .md .markdown .mdown .mkd .rmd .qmd .mdx .html .htm .xhtml .vue .svelte .astro
  .wxml .json .jsonc .arb .properties .po .strings .tex .ltx .latex .typ .rst .rest commit_editmsg
  merge_msg tag_editmsg squash_msg .srt .vtt .ass .ssa .adoc .asciidoc .org .bib .c .clj .cljs .cljc
  .cmake cmakelists.txt .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .cs .css .dart dockerfile .ex .exs
  .el .erl .hrl .go .groovy .gradle .hs .ini .cfg .java .js .mjs .cjs .jsx .wxs .jl .kt .kts .less
  .lua .mk makefile .m .mm .pl .pm .php .ps1 .psm1 .proto .py .pyi .pyw .r .rb gemfile rakefile .rs
  .scala .scss .sh .bash .zsh .sql .swift .tf .toml .ts .mts .cts .tsx .xml .xlf .xliff .resx .resw
  .stringsdict .yaml .yml .zig
"))

(defvar csc-lsp-modes
  '((markdown-mode :language-id "markdown")
    (latex-mode :language-id "latex")
    (LaTeX-mode :language-id "latex")
    (typst-ts-mode :language-id "typst")
    (rst-mode :language-id "restructuredtext")
    (html-mode :language-id "html")
    (text-mode :language-id "plaintext"))
  "The modes to check.  `text-mode' comes last, since the others derive from it.")

(defvar csc-lsp-code-modes
  (append
   ;; With "plaintext", the server goes by the file's name.
   (mapcar (lambda (mode) (list mode :language-id "plaintext"))
           '(less-css-mode scss-mode js-json-mode conf-mode srecode-template-mode web-mode))
   (mapcan (lambda (id)
             (list (list (intern (concat id "-mode")) :language-id id)
                   (list (intern (concat id "-ts-mode")) :language-id id)))
           csc-lsp--languages))
  "The modes to check if no other server that Eglot knows for them is installed.")

(defvar csc-lsp--served nil
  "The modes that csc-lsp serves, chosen when the first file is visited.")

(defun csc-lsp--has-server (entry)
  "Whether Eglot could start a server for the mode of ENTRY."
  (let ((contact (cdr (eglot--lookup-mode (car entry)))))
    (when (functionp contact)           ; it picks among several programs, or fails
      (setq contact (ignore-errors
                      (if (eq (cdr (func-arity contact)) 1)
                          (funcall contact nil)
                        (funcall contact nil nil)))))
    (let ((program (seq-find #'stringp contact)))
      (and program (or (integerp (cadr contact)) (executable-find program))))))

(defun csc-lsp--register ()
  "Give Eglot one entry for all our modes, so that a project has one server."
  (unless csc-lsp--served
    (let* ((taken (mapcar #'car (seq-filter #'csc-lsp--has-server csc-lsp-code-modes)))
           (free (seq-remove
                  (lambda (entry)
                    (or (not (fboundp (car entry)))
                        (seq-some (lambda (mode) (provided-mode-derived-p mode (car entry)))
                                  taken)))
                  csc-lsp-code-modes)))
      (setq csc-lsp--served (append (butlast csc-lsp-modes) free (last csc-lsp-modes)))
      (push (list csc-lsp--served "csc-lsp" "--stdio") eglot-server-programs))))

(defun csc-lsp--in-modes (modes)
  "Whether this buffer is in one of MODES."
  (seq-some (lambda (entry) (derived-mode-p (car entry))) modes))

(defun csc-lsp-ensure ()
  "Start csc-lsp if this buffer visits a file in one of its modes."
  (when (and buffer-file-name (csc-lsp--in-modes (append csc-lsp-modes csc-lsp-code-modes)))
    (require 'eglot)
    (csc-lsp--register)
    (when (csc-lsp--in-modes csc-lsp--served)
      (eglot-ensure))))

;; Eglot serves no buffer in `fundamental-mode'.  These come last, after any real mode.
(dolist (name csc-lsp--files)
  (let ((pattern (concat (unless (string-prefix-p "." name) "/") (regexp-quote name) "\\'")))
    (add-to-list 'auto-mode-alist (cons pattern 'text-mode) t)))

(add-hook 'after-change-major-mode-hook #'csc-lsp-ensure)

(provide 'csc-lsp)
;;; csc-lsp.el ends here
