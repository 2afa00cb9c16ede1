;;; attach_with_eglot.el --- Print each file that is served, and its id  -*- lexical-binding: t; -*-

(require 'eglot)

(setq eglot-sync-connect t
      eglot-connect-timeout 300)

(while command-line-args-left
  (find-file (pop command-line-args-left))
  (run-hooks 'post-command-hook)
  (when (eglot-managed-p)
    (princ (format "%s %s\n" (file-name-nondirectory buffer-file-name) (eglot--languageId)))))

(eglot-shutdown-all)
