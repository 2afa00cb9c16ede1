-- In each file named: waits for a squiggle, types before it, takes the first action and saves.
local function wait(what, condition)
  assert(vim.wait(120000, condition, 20), "no " .. what)
end

local function fix()
  wait("diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local d = vim.diagnostic.get(0)[1]
  local flagged = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  io.stdout:write(flagged, "\t", d.message, "\n")

  local clause = d.col - #"如果遇到"
  vim.api.nvim_buf_set_text(0, d.lnum, clause, d.lnum, clause, { "你" })
  vim.api.nvim_win_set_cursor(0, { d.lnum + 1, d.col + #"你" })
  local first = nil
  vim.ui.select = function(items, _, choose)
    first = items[1].action
    if first.edit then choose(items[1]) end
  end
  vim.lsp.buf.code_action()
  wait("code action", function() return first ~= nil end)
  if first.edit then
    wait("clearing", function() return #vim.diagnostic.get(0) == 0 end)
  end
  vim.cmd("set nofixeol | silent write")
end

for index = 1, vim.fn.argc() do
  vim.cmd("silent argument " .. index)
  fix()
end
assert(#vim.lsp.get_clients() == 1, "more than one server")
