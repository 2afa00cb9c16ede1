-- Prints each file named that the server attaches to, with its filetype.
for index = 1, vim.fn.argc() do
  vim.cmd("silent argument " .. index)
  local patience = index == 1 and 120000 or 2000
  if vim.wait(patience, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end, 5) then
    io.stdout:write(vim.fn.expand("%:t"), "\t", vim.bo.filetype, "\n")
  end
end
assert(#vim.lsp.get_clients() == 1, "more than one server")
