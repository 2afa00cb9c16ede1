-- Neovim 0.11 or later. Save as lsp/csc.lua in your config folder, then add to init.lua:
--   vim.lsp.enable("csc")

-- tools/editor_lists.py writes these two lists: filetypes, and file names by language.
local filetypes = [[
  plaintext text plain txt fundamental markdown md gfm pandoc quarto rmd rmarkdown mdx markdown.mdx
  html xhtml mhtml htmldjango django-html vue svelte astro wxml json jsonc js-json arb properties
  java-properties jproperties conf-javaprop po gettext strings latex tex plaintex plain-tex context
  typst typ restructuredtext rst git-commit gitcommit scminput srt subrip subtitles vtt webvtt ass
  ssa asciidoc adoc asciidoctor org bibtex bib biblatex c clojure cmake cpp c++ cuda cuda-cpp csharp
  cs c-sharp css dart dockerfile elixir emacs-lisp elisp erlang go groovy haskell ini dosini java
  javascript js jsx javascriptreact julia kotlin less lua makefile make objective-c objc objcpp
  objective-cpp perl php powershell ps1 proto proto3 protobuf python r ruby rust scala scss
  shellscript sh bash zsh shell sql swift terraform hcl toml conf-toml typescript ts tsx
  typescriptreact xml nxml xliff yaml dockercompose zig
]]
local files = [[
  plaintext=.txt,.text,readme markdown=.md,.markdown,.mdown,.mkd,.rmd,.qmd mdx=.mdx
  html=.html,.htm,.xhtml vue=.vue svelte=.svelte astro=.astro wxml=.wxml json=.json,.jsonc,.arb
  properties=.properties po=.po strings=.strings latex=.tex,.ltx,.latex typst=.typ
  restructuredtext=.rst,.rest git-commit=commit_editmsg,merge_msg,tag_editmsg,squash_msg srt=.srt
  vtt=.vtt ass=.ass,.ssa asciidoc=.adoc,.asciidoc org=.org bibtex=.bib c=.c clojure=.clj,.cljs,.cljc
  cmake=.cmake,cmakelists.txt cpp=.h,.cc,.cpp,.cxx,.hh,.hpp,.hxx,.cu,.cuh csharp=.cs css=.css
  dart=.dart dockerfile=dockerfile elixir=.ex,.exs emacs-lisp=.el erlang=.erl,.hrl go=.go
  groovy=.groovy,.gradle haskell=.hs ini=.ini,.cfg java=.java javascript=.js,.mjs,.cjs,.jsx,.wxs
  julia=.jl kotlin=.kt,.kts less=.less lua=.lua makefile=.mk,makefile objective-c=.m,.mm
  perl=.pl,.pm php=.php powershell=.ps1,.psm1 proto=.proto python=.py,.pyi,.pyw r=.r
  ruby=.rb,gemfile,rakefile rust=.rs scala=.scala scss=.scss shellscript=.sh,.bash,.zsh sql=.sql
  swift=.swift terraform=.tf toml=.toml typescript=.ts,.mts,.cts,.tsx
  xml=.xml,.xlf,.xliff,.resx,.resw,.stringsdict yaml=.yaml,.yml zig=.zig
]]
-- Neovim gives these filetypes to some files that are read, and to others that are not.
local shared_filetypes = { "cfg", "lisp", "matlab", "nroff", "tf" }

local languages = {}
for language, names in files:gmatch("(%S+)=(%S+)") do
  for name in names:gmatch("[^,]+") do
    languages[name] = language
  end
end

local function language_of(path)
  local name = vim.fs.basename(path):lower()
  return languages[name] or languages[name:match("%.[^.]*$")]
end

-- A file with no filetype would start no server. Any other detection goes first.
vim.filetype.add({ pattern = { [".*[^/]"] = { language_of, { priority = -math.huge } } } })

local function server()
  return vim.lsp.get_clients({ name = "csc" })[1]
end

local function when_running(act)
  local config = vim.deepcopy(vim.lsp.config.csc)
  config.root_dir = nil
  if (server() or vim.lsp.start(config, { attach = false })) and vim.wait(30000, server) then
    act(server())
  end
end

local check_request

vim.api.nvim_create_user_command("CscCheckWorkspace", function(command)
  local folder = command.fargs[1] or vim.fs.root(0, { ".git", ".csc.toml" }) or vim.fn.getcwd()
  local uri = vim.uri_from_fname(vim.fn.fnamemodify(vim.fs.normalize(folder), ":p"))
  local params = { command = "csc.checkWorkspace", arguments = { uri } }
  when_running(function(client)
    local _, request = client:request("workspace/executeCommand", params, function(failure)
      if failure then
        return vim.notify("csc-lsp: " .. failure.message, vim.log.levels.ERROR)
      end
      local namespace = vim.lsp.diagnostic.get_namespace(client.id)
      vim.diagnostic.setqflist({ namespace = namespace, title = "csc-lsp" })
    end)
    check_request = request
  end)
end, { nargs = "?", complete = "dir", desc = "List the typos of a project or a folder" })

vim.api.nvim_create_user_command("CscCancel", function()
  local client = server()
  if client and client.requests[check_request] then
    client:cancel_request(check_request)
  end
end, { desc = "Stop :CscCheckWorkspace" })

for name, paused in pairs({ CscPause = true, CscResume = false }) do
  vim.api.nvim_create_user_command(name, function()
    when_running(function(client)
      client.settings = vim.tbl_deep_extend("force", client.settings, { csc = { paused = paused } })
      client:notify("workspace/didChangeConfiguration", { settings = client.settings })
    end)
  end, { desc = paused and "Check nothing for now" or "End :CscPause" })
end

return {
  cmd = { "csc-lsp", "--stdio" },
  filetypes = vim.list_extend(vim.split(vim.trim(filetypes), "%s+"), shared_filetypes),
  -- No root: the server finds each file's project itself, so one model serves them all.
  root_dir = function(buffer, attach)
    local is_shared = vim.list_contains(shared_filetypes, vim.bo[buffer].filetype)
    if not is_shared or language_of(vim.api.nvim_buf_get_name(buffer)) then
      attach()
    end
  end,
}
