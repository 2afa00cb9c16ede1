-- In each file named: edits at random, and sees the squiggles land on each 帐号 and nowhere else.
local PIECES = { "。帐号。", "。帐号。", "😀", "𠮷", "é", "\u{2028}", "\f", "\22\r", "\r" }
local KEYS = { "dd", "J", "x", "D", "u", "yyP", "ddp", "G", "gg", "j", "k", "$", "0", "3l" }

local function any(list) return list[math.random(#list)] end

local function expected()
  local places = {}
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    for column in line:gmatch("()帐号") do
      places[(row - 1) .. ":" .. (column - 1)] = true
    end
  end
  return places
end

local function shown()
  local places = {}
  for _, d in ipairs(vim.diagnostic.get(0)) do
    if d.end_col - d.col == #"帐号" then places[d.lnum .. ":" .. d.col] = true end
  end
  return places
end

local function settle()
  local agreed = vim.wait(60000, function() return vim.deep_equal(shown(), expected()) end, 10)
  assert(agreed, vim.inspect({ shown(), expected(), vim.api.nvim_buf_get_lines(0, 0, -1, true) }))
  return vim.tbl_count(expected())
end

math.randomseed(1)
for index = 1, vim.fn.argc() do
  vim.cmd("silent argument! " .. index)
  local seen = settle()
  for _ = 1, 10 do
    for _ = 1, 15 do
      vim.cmd("silent! normal! " .. any(KEYS))
      vim.cmd("silent! normal! " .. any({ "i", "a", "A", "o", "O" }) .. any(PIECES) .. any(PIECES))
    end
    seen = seen + settle()
  end
  io.stdout:write(vim.bo.fileformat, "\t", seen, "\n")
end
