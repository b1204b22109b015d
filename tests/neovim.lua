-- A user's first minutes with one shader, which has `strenght` for `strength` on some line.
local api = vim.api
local path, word_to_hover, precision = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function shown(pattern)
  wait_for(pattern, function()
    return vim.iter(api.nvim_list_wins()):any(function(window)
      local lines = api.nvim_buf_get_lines(api.nvim_win_get_buf(window), 0, -1, false)
      return window ~= api.nvim_get_current_win() and table.concat(lines):find(pattern) ~= nil
    end)
  end)
end

local function type_line(text)
  vim.fn.search("// here")
  vim.fn.append(vim.fn.line("."), text)
  api.nvim_exec_autocmds("TextChanged", { buffer = 0 })
end

vim.cmd.edit(path)
wait_for("the server", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) > 0
end)

type_line("/* é */ sum *= strenght;")
wait_for("the error", function()
  return #errors() > 0
end)
local error = errors()[1]
assert(error.message == "'strenght' : undeclared identifier", error.message)
api.nvim_win_set_cursor(0, { error.lnum + 1, error.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:find("strength")
  end,
})
wait_for("the fix", function()
  return #errors() == 0
end)
assert(vim.fn.getline(".") == "/* é */ sum *= strength;")

vim.fn.search(word_to_hover)
vim.lsp.buf.hover()
shown(precision)

vim.cmd.write()
wait_for("the file", function()
  return vim.uv.fs_stat(path .. ".spv")
end)
vim.cmd.ShaderCompile("llvm-bc")
wait_for("the bitcode", function()
  return vim.uv.fs_stat(path .. ".bc")
end)

for form, pattern in pairs({ llvm = "define ", ast = "Function Definition", spirv = "OpLoad" }) do
  vim.cmd.only()
  vim.cmd.ShaderShow(form)
  shown(pattern)
end
vim.cmd.only()
vim.cmd.ShaderShow()
shown("OpLoad")
type_line("sum = sqrt(sum);")
shown("Sqrt")
vim.fn.search("sqrt")
api.nvim_exec_autocmds("CursorMoved", { buffer = 0 })
local view, marked = vim.fn.winbufnr(vim.fn.winnr("l")), ""
for _, mark in ipairs(api.nvim_buf_get_extmarks(view, -1, 0, -1, {})) do
  marked = marked .. vim.fn.getbufoneline(view, mark[2] + 1)
end
assert(marked:find("Sqrt") and not marked:find("ImageSample"), marked)

vim.cmd.only()
vim.cmd.ShaderVariant("broken")
wait_for("the variant's error", function()
  return #errors() > 0
end)

vim.cmd.help("ShaderShow")
vim.cmd.checkhealth("shaderlens")
wait_for("the health report", function()
  return vim.fn.search("OK shaderlens \\d") > 0
end)
