;;; fix_with_eglot.el --- Take the first fix in each file named  -*- lexical-binding: t; -*-

(require 'eglot)

(setq eglot-sync-connect t
      eglot-connect-timeout 300
      jsonrpc-default-request-timeout 300)
(setq-default eglot-workspace-configuration '(:csc (:model "small" :replace (:帐号 "账号"))))

;; Emacs has no Markdown mode of its own.
(define-derived-mode markdown-mode text-mode "Markdown")
(add-to-list 'auto-mode-alist '("\\.md\\'" . markdown-mode))

(defun wait-for-diagnostics (count)
  (while (/= count (length (flymake-diagnostics)))
    (accept-process-output nil 0.2)))

(while command-line-args-left
  (find-file (pop command-line-args-left))
  ;; In batch mode there is no command loop or idle time to do these.
  (run-hooks 'post-command-hook)
  (flymake-start)
  (wait-for-diagnostics 1)
  (let* ((diagnostic (car (flymake-diagnostics)))
         (start (flymake-diagnostic-beg diagnostic))
         (end (flymake-diagnostic-end diagnostic)))
    (princ (format "%s\n" (buffer-substring-no-properties start end)))
    (eglot-execute (eglot-current-server) (car (eglot-code-actions start end))))
  (save-buffer)
  (flymake-start)
  (wait-for-diagnostics 0))

(eglot-shutdown-all)
