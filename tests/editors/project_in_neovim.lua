-- Checks the project of the file named, which starts no server, and prints what is shown when.
local function shows(step, count)
  vim.wait(60000, function() return #vim.diagnostic.get() == count end, 20)
  local names = vim.tbl_map(function(d) return vim.fs.basename(vim.fn.bufname(d.bufnr)) end, vim.diagnostic.get())
  table.sort(names)
  io.stdout:write(step, "\t", table.concat(names, " "), "\n")
end

local folder = vim.fn.expand("%:p:h")
vim.cmd("CscCheckWorkspace")
assert(vim.wait(120000, function() return #vim.fn.getqflist() == 3 end, 20), "no quickfix list")
shows("checked", 3)

vim.cmd("cclose | silent edit " .. vim.fn.fnameescape(folder .. "/说明.md"))
assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end, 20))
vim.api.nvim_buf_set_lines(0, 0, -1, true, { "没有错字。" })
shows("edited", 2)
vim.cmd("bdelete!")
shows("closed", 3)

vim.fn.delete(folder .. "/c.py")
shows("deleted", 2)
vim.cmd("CscPause")
shows("paused", 0)
vim.cmd("CscResume")
shows("resumed", 2)

vim.cmd("silent edit " .. vim.fn.fnameescape(folder .. "/b.txt"))
local dismissed = false
assert(vim.wait(60000, function()
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      local wanted = not dismissed and action.command and action.command.command == "csc.dismiss"
      dismissed = dismissed or wanted
      return wanted
    end,
  })
  return dismissed
end, 500), "no Dismiss")
shows("dismissed", 1)
vim.cmd("CscCancel")
assert(#vim.lsp.get_clients() == 1, "more than one server")
