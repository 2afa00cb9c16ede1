-- Neovim 0.11 or later. Save as lsp/csc.lua in your config folder, then add to init.lua:
--   vim.lsp.enable("csc")
return {
  cmd = { "csc-lsp", "--stdio" },
  -- Add any programming language to have its comments checked.
  filetypes = { "markdown", "text", "tex", "typst", "rst", "html", "gitcommit", "srt" },
  -- No root_markers: the server finds each file's project itself, so one model serves them all.
}
