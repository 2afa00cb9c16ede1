;;; csc-lsp.el --- Chinese spelling through Eglot  -*- lexical-binding: t; -*-

;;; Commentary:

;; Load this from your init file.  Eglot runs one server in a buffer, so csc-lsp takes
;; the place of any other in `csc-lsp-modes'.

;;; Code:

(defvar eglot-server-programs)

(defvar csc-lsp-modes
  '((markdown-mode :language-id "markdown")
    (latex-mode :language-id "latex")
    (LaTeX-mode :language-id "latex")
    (typst-ts-mode :language-id "typst")
    (rst-mode :language-id "restructuredtext")
    (html-mode :language-id "html")
    (text-mode :language-id "plaintext"))
  "The modes to check.  `text-mode' comes last, since the others derive from it.")

(defun csc-lsp-ensure ()
  "Start csc-lsp if this buffer visits a file."
  (when buffer-file-name
    (eglot-ensure)))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs (list csc-lsp-modes "csc-lsp" "--stdio")))

(add-hook 'text-mode-hook #'csc-lsp-ensure)

(provide 'csc-lsp)
;;; csc-lsp.el ends here
